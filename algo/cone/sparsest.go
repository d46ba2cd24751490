package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// chiSquaredMedian is the median square of a standard normal variable.
const chiSquaredMedian = 0.455

// sparsest solves E[ψ(dⱼ)·dₖ] = 0 for the steps d of all sources j ≠ k, by Newton's method on each pair.
// The score ψ(d) = d/(w² + d²) ignores large steps, so edges that two sources share do not count. Noise that the
// sources share adds its covariance times E[ψ′] to the left side (Stein's lemma), and that is taken off.
func (d detail) sparsest(faces samples.Matrix, fixed int) samples.Matrix {
	const rounds, reach, settled = 40, 0.25, 2e-3
	n, count := d.values.Dims()
	faces = samples.ReadAll(faces)
	values, scores, slopes := samples.NewMatrix(n, count), samples.NewMatrix(n, count), samples.NewMatrix(n, count)
	believed, damping, before := 1.0, 1.0, samples.NewMatrix(n, n)
	for round := range rounds {
		kernel.Mul(values, faces, d.values)
		for j, row := range values {
			scale := math.Sqrt(float64(count) / kernel.Dot(row, row))
			kernel.Affine(row, row, scale, 0)
			kernel.Affine(faces[j], faces[j], scale, 0)
		}
		noise, meanSlopes := cross(times(faces, d.noise), faces), make([]float64, n)
		if round < 3 {
			// The measured noise may be texture. True noise is no larger than the usual step.
			believed = 1
			for j, row := range values {
				kernel.Product(scores[j], row, row)
				believed = min(believed, samples.Quantile(scores[j], 0.5)/chiSquaredMedian/noise[j][j])
			}
		}
		for _, row := range noise {
			kernel.Affine(row, row, believed, 0)
		}
		for j, row := range values {
			squared := 0.07 + 5*min(noise[j][j], 1)
			cauchyScore(scores[j], slopes[j], row, squared)
			meanSlopes[j] = kernel.Sum(slopes[j])
		}
		moments := cross(scores, values)
		for _, row := range values {
			kernel.Product(row, row, row)
		}
		// A floor under the curvatures keeps the steps downhill where ψ′ is negative.
		curvatures, powers := cross(slopes, values), make([]float64, n)
		for j, row := range moments {
			kernel.AddScaled(row, noise[j], -meanSlopes[j])
			for k := range row {
				curvatures[j][k] -= meanSlopes[j] * noise[k][k]
			}
			powers[j] = row[j]
		}
		if !(slices.Min(powers) > 0) {
			return nil
		}
		move, longest := samples.NewMatrix(n, n), 0.0
		for j := range n {
			for k := fixed; k < n; k++ {
				if j == k {
					continue
				}
				own, other := max(curvatures[j][k]/powers[j], 1.3), max(curvatures[k][j]/powers[k], 1.3)
				move[j][k] = -moments[j][k] / powers[j] / own
				if j >= fixed {
					move[j][k] = (moments[k][j]/powers[k] - other*moments[j][k]/powers[j]) / (own*other - 1)
				}
				longest = max(longest, math.Abs(move[j][k]))
			}
		}
		if kernel.Dot(slices.Concat(move...), slices.Concat(before...)) < 0 {
			damping *= 0.7
		}
		before = move
		for j, row := range times(move, faces) {
			kernel.AddScaled(faces[j], row, min(1, reach/longest)*damping)
		}
		if longest < settled || (round == rounds-1 && longest < 10*settled) {
			return faces
		}
	}
	return nil
}

// cauchyScore sets scores to x/(squared + x²), and slopes to its derivative.
func cauchyScore(scores, slopes, x []float64, squared float64) {
	kernel.Product(slopes, x, x)
	kernel.Affine(slopes, slopes, 1, squared)
	kernel.Reciprocal(slopes, slopes)
	kernel.Product(scores, x, slopes)
	for t, score := range scores {
		slopes[t] -= 2 * score * score
	}
}
