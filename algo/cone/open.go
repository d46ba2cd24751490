package cone

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/lp"
	"unblend/algo/samples"
)

// This file settles what the faces leave open. Columns are rows here, in the gained channels.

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
func purify(columns samples.Matrix, fixed int, g gathered, sp *space, c *cloud, fit *shape, shares samples.Matrix) {
	amounts := times(fit.faces, c.points)
	for k := fixed; k < len(shares); k++ {
		weights, amount := make([]float64, len(g.stands)), 0.0
		for t, share := range shares[k] {
			weight := c.weights[t] * math.Pow(share, 8)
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

// expectLeaks moves the open columns of a square mixing of dyes. open[j][k] says that no pile holds column k toward
// source j. The data then only bound k's leak: it lies between none and the fitted one, which would take all
// co-localisation for bleed-through. It becomes the mean over that range, if leaks are exponential and as large as
// the held ones. The fitted leak of a drowned column bounds nothing.
func expectLeaks(columns samples.Matrix, open [][]bool, drowned int) {
	n := len(columns)
	for _, column := range columns {
		floats.Scale(1/floats.Norm(column, math.Inf(1)), column)
	}
	faces, logDet := inverse(transposed(columns))
	if math.IsInf(logDet, -1) {
		return
	}
	// Column k, less leaks[j][k] of every other column j, would lie in its own channel alone.
	leaks, usual, held := samples.NewMatrix(n, n), 0.0, 0.0
	for k, face := range faces {
		own := floats.MaxIdx(face)
		for j, row := range leaks {
			if row[k] = -faces[j][own] / face[own]; j != k && !open[j][k] && k < n-drowned {
				usual, held = usual+max(columns[k][floats.MaxIdx(faces[j])], 0), held+1
			}
		}
	}
	usual = (usual + 0.1) / (held + 1)
	before := samples.ReadAll(columns)
	for k, column := range columns {
		height := 1 / slices.Max(faces[k])
		for j, row := range leaks {
			if j == k || !open[j][k] {
				continue
			}
			expected := usual * 1.2
			if room := row[k] / height; k < n-drowned {
				if !(room > 1e-6) {
					continue
				}
				expected -= room / math.Expm1(room/expected)
			}
			kernel.AddScaled(column, before[j], expected*height-row[k])
		}
	}
}

// dropNegatives sets a column's negative entries to zero, unless they are too large to be an error of the fit.
func dropNegatives(column []float64, tolerance float64) {
	if peak := slices.Max(column); peak > 0 && slices.Min(column) > -tolerance*peak {
		for c, v := range column {
			column[c] = max(v, 0)
		}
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
		if len(zeros[0]) < max(2*n-1, channels/5) {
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
