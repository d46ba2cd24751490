package estimator

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// BinnedInformation returns a lower bound on the mutual information of the standardised rows of z, in nats.
//
// It is the higher of two bounds. One comes from a contingency table of all the variables. With many variables
// that table has to be very coarse, so the other adds up the bounds for pairs of them along a tree.
func BinnedInformation(z samples.Matrix) float64 {
	// With √N bins a side, a table of two variables has a sample for each cell.
	bins := min(MaxLevels, int(math.Sqrt(float64(len(z[0])))))
	variables := make([][]coded, len(z))
	for k, row := range z {
		c, isDiscrete := byLevels(row)
		if !isDiscrete {
			c = byBins(row, bins)
		}
		variables[k] = c.coarsened()
	}
	var t table
	joint := t.bestBound(variables...)
	if len(variables) == 2 {
		return joint
	}
	return max(joint, t.treeBound(variables))
}

// treeBound returns the greatest sum of the pairs' bounds along a tree that joins the variables, by Prim's algorithm.
// By Chow and Liu (1968), no such sum exceeds the mutual information of them all.
func (t *table) treeBound(variables [][]coded) (sum float64) {
	// strongest holds each variable's strongest link to the tree so far.
	strongest, joined := make([]float64, len(variables)), make([]bool, len(variables))
	for newest := 0; newest >= 0; {
		joined[newest], sum = true, sum+strongest[newest]
		next := -1
		for k := range variables {
			if joined[k] {
				continue
			}
			strongest[k] = max(strongest[k], t.bestBound(variables[newest], variables[k]))
			if next < 0 || strongest[k] > strongest[next] {
				next = k
			}
		}
		newest = next
	}
	return sum
}

// bestBound returns the highest bound at any resolution. Each variable is given at all its resolutions.
func (t *table) bestBound(variables ...[]coded) (best float64) {
	chosen := make([]coded, len(variables))
	for resolution := range variables[0] {
		isNew := false
		for k, resolutions := range variables {
			isNew = isNew || len(resolutions[resolution].counts) != len(chosen[k].counts)
			chosen[k] = resolutions[resolution]
		}
		if isNew && t.fill(chosen) {
			best = max(best, t.heldOutBound(chosen))
		}
	}
	return best
}

// independentShares are the values of λ that heldOutBound tries. The bound changes little between neighbouring ones.
var independentShares = [...]float64{0.001, 0.03, 0.2, 0.5, 0.85}

// heldOutBound returns a lower bound on the information of the variables that filled the table.
//
// For any distribution q of the cells, the information is at least mean log(q/Πpₖ), where pₖ are the marginals.
// Here q is (1 − λ) times the cell's share of the other samples, plus λ·Πpₖ. As no sample is counted in its own q,
// sparse cells lower the bound, where they would inflate an estimate from entropies.
func (t *table) heldOutBound(variables []coded) (best float64) {
	count := float64(len(t.cells))
	t.ratios, t.logs = resized(t.ratios, len(t.counts)), resized(t.logs, len(t.counts))
	for cell, member := range t.members {
		ratio := (t.counts[cell] - 1) / (count - 1)
		for _, c := range variables {
			ratio *= count / c.counts[c.codes[member]]
		}
		t.ratios[cell] = ratio
	}
	for _, lambda := range independentShares {
		kernel.Affine(t.logs, t.ratios, 1-lambda, lambda)
		kernel.Log(t.logs, t.logs)
		best = max(best, kernel.Dot(t.counts, t.logs)/count)
	}
	return best
}
