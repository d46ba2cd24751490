package cone

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/lp"
	"unblend/algo/metric"
	"unblend/algo/samples"
)

// This file settles what the faces leave open. Columns are rows here.

// standIn returns a column for a source that the noise hides: the mean of the bins that reach farthest along axis.
func standIn(bins samples.Matrix, axis []float64, square bool) []float64 {
	reach := combine(axis, bins)
	low, middle, high := samples.Quantile(reach, 0.01), samples.Quantile(reach, 0.5), samples.Quantile(reach, 0.99)
	up := high-middle > middle-low
	if square {
		// A dye is strongest in a channel of its own.
		up = slices.Max(axis) > -slices.Min(axis)
	}
	for t, v := range reach {
		if reach[t] = 0; (up && v >= high) || (!up && v <= low) {
			reach[t] = 1
		}
	}
	return apply(bins, reach)
}

// purify adds to each free column what its purest bins show off the span. Where spectra vary, the span is a
// compromise, and suits a dark material least.
func (f *fit) purify(columns samples.Matrix, s *shape, shares samples.Matrix) {
	g, sp, c := f.gathered, f.space, f.cloud
	amounts := times(s.faces, c.points)
	for k := f.last.fixed; k < len(shares); k++ {
		weights, amount := make([]float64, len(g.stands)), 0.0
		for t, share := range shares[k] {
			share *= share
			share *= share
			weight := c.weights[t] * share * share
			weights[c.places[t]] += weight / c.lengths[t]
			amount += weight * amounts[k][t]
		}
		mean := apply(g.bins, weights)
		kernel.AddScaled(mean, combine(apply(sp.project, mean), sp.lift), -1)
		if amount > 0 {
			kernel.AddScaled(columns[k], mean, 1/amount)
		}
	}
}

// expectLeaks moves the open columns of a square mixing of dyes, in the caller's units.
//
// Where no pile holds column k toward source j, the data only bound k's leak: it lies between none and the fitted one,
// which would take all co-localisation for bleed-through. It becomes its mean over that range, given that leaks are
// exponential and as large as the held ones, and that the samples stop short of the truth by about doubts[j][k].
// A doubt is 0 for a held leak, and +Inf where the fitted one bounds nothing.
func expectLeaks(columns, doubts samples.Matrix) {
	n := len(columns)
	for k, column := range columns {
		peak := floats.Norm(column, math.Inf(1))
		floats.Scale(1/peak, column)
		for j := range n {
			doubts[k][j] *= peak
			doubts[j][k] /= peak
		}
	}
	// Each dye has a channel of its own. A drowned one takes what the others leave.
	costs := samples.NewMatrix(n, n)
	for k, column := range columns {
		if !math.IsInf(doubts[k][k], 1) {
			kernel.Affine(costs[k], column, -1, 0)
		}
	}
	own, usual, held := metric.Pair(costs), commonLeak, 1.0
	leak := func(j, k int) float64 { return columns[k][own[j]] / columns[k][own[k]] }
	for k := range n {
		if math.IsInf(doubts[k][k], 1) {
			columns[k] = identity(n)[own[k]]
		} else if !(columns[k][own[k]] > 0.5) {
			return
		}
		for j := range n {
			if j != k && doubts[j][k] < commonLeak {
				usual, held = usual+max(leak(j, k), 0), held+1
			}
		}
	}
	usual = max(usual/held, 0.01)
	before := samples.ReadAll(columns)
	for k, column := range columns {
		expected := make([]float64, n)
		for j := range expected {
			if expected[j] = usual; !math.IsInf(doubts[j][k], 1) {
				expected[j] = max(leak(j, k), 0) * (1 - truncatedMean(leak(j, k)*(1/doubts[j][k]-1/(1.4*usual))))
			}
		}
		// Only other columns may be added, or a face that is held would move. Each disturbs the others' leaks a little.
		for range 8 {
			for j, other := range before {
				if j != k && doubts[j][k] > 0.02 {
					kernel.AddScaled(column, other, (expected[j]-leak(j, k))*column[own[k]]/other[own[j]])
				}
			}
		}
	}
}

// commonLeak counts as one more held leak, so that there is always one.
const commonLeak = 0.2

// truncatedMean returns the mean of the density exp(−rate·x) on [0, 1].
func truncatedMean(rate float64) float64 {
	if math.Abs(rate) < 1e-4 {
		return 0.5
	}
	return 1/rate - 1/math.Expm1(rate)
}

// dropNegatives sets a column's negative entries to zero. One that is mostly negative is turned round first.
func dropNegatives(column []float64) {
	if kernel.Sum(column) < 0 {
		floats.Scale(-1, column)
	}
	for c, v := range column {
		column[c] = max(v, 0)
	}
}

// snapToZeros moves each free column outwards to where it would turn negative, if far more channels reach zero there
// than chance would make. They are mixtures that were made without that source. It returns the columns that it moved.
func snapToZeros(columns samples.Matrix, fixed int) (moved []int) {
	const farthest, tolerance = 0.4, 0.01
	n, channels := columns.Dims()
	if n < 2 || channels < 3*n {
		return nil
	}
	for _, column := range columns {
		floats.Scale(1/floats.Norm(column, math.Inf(1)), column)
	}
	before := samples.ReadAll(columns)
	for k := fixed; k < n; k++ {
		others := slices.Delete(slices.Clone(before), k, k+1)
		limits := slices.Clone(before[k])
		floats.AddConst(tolerance, limits)
		program := lp.New(apply(others, slices.Repeat([]float64{1}, channels)), farthest)
		if program.Solve(others, limits) != nil || slices.Max(program.Point) > 0.99*farthest || slices.Min(program.Point) < -5*tolerance {
			continue
		}
		taken, levels := combine(program.Point, others), samples.Totals(others)
		zeros := append(others, before[k]).Where(func(c int) bool { return limits[c]-taken[c] < 2*tolerance && levels[c] > 0.2 })
		// Spectra with a common baseline also reach zero together, but only once most of the column is gone.
		if len(zeros[0]) < max(2*n-1, channels/5) || kernel.Sum(taken) > 0.3*kernel.Sum(before[k]) {
			continue
		}
		precision, logDet := inverse(cross(zeros[:n-1], zeros[:n-1]))
		if logDet > -float64(n-1) {
			kernel.AddScaled(columns[k], combine(apply(precision, apply(zeros[:n-1], zeros[n-1])), others), -1)
			moved = append(moved, k)
		}
	}
	return moved
}

// leaksSure reports whether the doubts on column k come to less than three points of a leak.
func leaksSure(columns, doubts samples.Matrix, k int) bool {
	for j, row := range doubts {
		if row[k]*slices.Max(columns[j]) > 0.03*slices.Max(columns[k]) {
			return false
		}
	}
	return true
}
