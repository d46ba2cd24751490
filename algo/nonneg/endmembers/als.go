package endmembers

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// ALS returns the columns that alternating least squares settles on. Its solution is seldom unique, so the variants
// include the start, and the solution from the purest channels in place of the purest samples.
func ALS(p nonneg.Problem) (*nonneg.Estimate, error) {
	x, free := p.Bins.Values, p.Sources-len(p.Known)
	start := slices.Concat(p.Known, nonneg.Project(x.Gather(purestSamples(x, p.Known, free)).Transposed(), 0))
	e := &nonneg.Estimate{Holds: true, Variants: []samples.Matrix{start}}
	e.Columns, e.Converged = alternate(x, start, len(p.Known))
	if len(p.Known) == 0 {
		table := x.Transposed()
		other := nonneg.OtherFactor(table.Gather(purestSamples(table, nil, free)).Transposed(), table, true)
		if kernel.Finite(other[0]) {
			other, _ = alternate(x, other, 0)
			e.Variants = append(e.Variants, nonneg.Paired(e.Columns, other))
		}
	}
	return e, nil
}

// purestSamples is successive projection on samples of equal sum. As in SIMPLISMA (Windig and Guilment 1991), a share of
// the greatest sum is added to each, which holds back the dark and noisy ones.
func purestSamples(x, given samples.Matrix, n int) []int {
	const offset = 0.05
	sums := samples.Totals(x)
	_, greatest := kernel.Range(sums)
	for t, sum := range sums {
		sums[t] = 1 / (math.Abs(sum) + offset*math.Abs(greatest))
	}
	return nonneg.SuccessiveProjection(linalg.ScaleColumns(x, sums), given, n)
}

// alternate returns the columns that it ends on, and whether the misfit had stopped falling.
func alternate(x, columns samples.Matrix, known int) (samples.Matrix, bool) {
	// These are the defaults of the MCR-ALS toolbox, but with more rounds allowed.
	const mostRounds, tolerance = 200, 1e-3
	previous := math.Inf(1)
	for range mostRounds {
		amounts := nonneg.OtherFactor(columns, x, true)
		if !kernel.Finite(amounts[0]) {
			return columns, false
		}
		misfit := math.Sqrt(kernel.Sum(linalg.SquaredLengths(less(x, columns, amounts))))
		if misfit >= (1-tolerance)*previous {
			return columns, true
		}
		previous = misfit
		fitted := nonneg.OtherFactor(amounts[known:], less(x, columns[:known], amounts[:known]).Transposed(), true)
		if !kernel.Finite(fitted[0]) || nonneg.Unmixing(slices.Concat(columns[:known], fitted)) == nil {
			return columns, false
		}
		columns = slices.Concat(columns[:known], fitted)
	}
	return columns, false
}

// less returns x less the mixture of the columns in these amounts.
func less(x, columns, amounts samples.Matrix) samples.Matrix {
	if len(columns) == 0 {
		return x
	}
	rest := linalg.Product(columns.Transposed(), amounts)
	for c, row := range rest {
		kernel.Affine(row, row, -1, 0)
		kernel.AddScaled(row, x[c], 1)
	}
	return rest
}
