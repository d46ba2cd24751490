package estimator

import (
	"math"

	"unblend/algo/samples"
)

const (
	// maxCells is the most cells of a contingency table: two variables of MaxLevels.
	maxCells = MaxLevels * MaxLevels
	// maxCountingBias is the most bias, in nats, that sparse cells may leave if a table is to count as filled.
	maxCountingBias = 0.05
	eulerGamma      = 0.5772156649015329
)

// DiscreteInformation returns the mutual information of the rows of y, in nats, from the table of all their levels.
// It reports false if a row is not discrete, or if the samples are too few to fill the table.
func DiscreteInformation(y samples.Matrix) (float64, bool) {
	variables, value := make([]coded, len(y)), 0.0
	for k, row := range y {
		c, isDiscrete := byLevels(row)
		if !isDiscrete {
			return 0, false
		}
		variables[k], value = c, value+entropyOfCounts(c.counts)
	}
	var t table
	if !t.fill(variables) {
		return 0, false
	}
	return max(0, value-entropyOfCounts(t.counts)), t.worstBias() <= maxCountingBias
}

// worstBias is about the most by which entropyOfCounts can underestimate the table's entropy.
//
// By Good and Turing, the empty cells together expect as many samples as are alone in their cells. The worst case
// spreads those evenly, z to a cell. Such cells leave a bias of E₁(2z), which is below e⁻²ᶻ·log(1 + 1/2z), for each of
// their samples, and a share e⁻ᶻ of their samples are alone.
func (t *table) worstBias() float64 {
	singles := 0.0
	for _, n := range t.counts {
		if n == 1 {
			singles++
		}
	}
	if singles == 0 {
		return 0
	}
	z := singles / float64(t.size-len(t.counts))
	return singles / float64(len(t.cells)) * math.Exp(-z) * math.Log1p(1/(2*z))
}

// entropyOfCounts is Grassberger's (2003) estimate, log N − Σ n·G(n)/N. Unlike −Σ p log p, it has almost no bias
// once cells hold a few samples. G(0) = −γ − log 2, G(2m + 1) = G(2m), and G(2m + 2) = G(2m) + 2/(2m + 1).
func entropyOfCounts(counts []float64) float64 {
	// Entry m is G(2m).
	g := []float64{-eulerGamma - math.Ln2}
	var sum, total float64
	for _, n := range counts {
		for m := len(g) - 1; m < int(n)/2; m++ {
			g = append(g, g[m]+2/float64(2*m+1))
		}
		sum, total = sum+n*g[int(n)/2], total+n
	}
	return math.Log(total) - sum/total
}

// A table counts the samples in each combination of some variables' codes. It keeps its memory between uses.
type table struct {
	// size is the number of cells.
	size int
	// counts has an entry for each cell that has samples, and members the index of one of those samples.
	counts  []float64
	members []int

	// cells holds each sample's cell. dense has an entry for every cell, and is all zeros between uses.
	cells, dense []int32
	ratios, logs []float64
}

// fill counts the samples. It reports false if there would be more than maxCells.
func (t *table) fill(variables []coded) bool {
	size := 1
	for _, c := range variables {
		size *= len(c.counts)
		if size > maxCells {
			return false
		}
	}
	cells := zeroed(t.cells, len(variables[0].codes))
	for _, c := range variables {
		width := int32(len(c.counts))
		for i, code := range c.codes {
			cells[i] = cells[i]*width + code
		}
	}
	if len(t.dense) < size {
		t.dense = make([]int32, size)
	}
	for _, cell := range cells {
		t.dense[cell]++
	}
	t.size, t.cells, t.counts, t.members = size, cells, t.counts[:0], t.members[:0]
	for i, cell := range cells {
		if n := t.dense[cell]; n > 0 {
			t.counts, t.members = append(t.counts, float64(n)), append(t.members, i)
			t.dense[cell] = 0
		}
	}
	return true
}
