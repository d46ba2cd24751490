package edges

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	mostRounds = 60
	// No round adds more than longestStep of one source to another, and one that adds less than settled is the last.
	longestStep = 0.25
	settled     = 2e-3
	// damping shortens the steps each time that they turn back.
	damping = 0.7
	// For differences of unit power, w² is squaredWidth plus their noise's power, so that ψ is nearly linear across the noise.
	squaredWidth = 0.07
	// leastCurvature keeps the steps downhill where ψ′ is negative.
	leastCurvature = 1.3
)

// solve returns the unmixing that solves the equations, by Newton's method on each pair of sources, and whether it
// settled. The first known columns stay as they are. It returns nil if noise swamps a source.
func (d differences) solve(start samples.Matrix, known int) (unmixing samples.Matrix, converged bool) {
	n, count := d.even.Dims()
	unmixing = samples.ReadAll(start)
	// The equations hold with d and d′ either way round, so each row has both, and partners has them the other way.
	both, rows := make(samples.Matrix, n), samples.NewMatrix(4*n, 2*count)
	for j := range both {
		both[j] = slices.Concat(d.even[j], d.odd[j])
	}
	values, partners, scores, slopes := rows[:n], rows[n:2*n], rows[2*n:3*n], rows[3*n:]
	pace, previous := 1.0, make([]float64, n*n)
	for range mostRounds {
		kernel.Mul(values, unmixing, both)
		for j, row := range values {
			scale := math.Sqrt(float64(len(row)) / kernel.Dot(row, row))
			kernel.Affine(row, row, scale, 0)
			kernel.Affine(unmixing[j], unmixing[j], scale, 0)
			copy(partners[j], row[count:])
			copy(partners[j][count:], row)
			noise := 1 - kernel.Dot(row, partners[j])/float64(len(row))
			cauchyScore(scores[j], slopes[j], row, squaredWidth+noise)
		}
		step := newtonStep(values, partners, scores, slopes, known)
		if step == nil {
			return nil, false
		}
		entries := slices.Concat(step...)
		if kernel.Dot(entries, previous) < 0 {
			pace *= damping
		}
		previous = entries
		longest := max(slices.Max(entries), -slices.Min(entries))
		for j, row := range linalg.Product(step, unmixing) {
			kernel.AddScaled(unmixing[j], row, min(1, longestStep/longest)*pace)
		}
		if longest < settled {
			return unmixing, true
		}
	}
	return unmixing, false
}

// newtonStep returns how much of each source k to add to each source j, or nil. It overwrites values.
func newtonStep(values, partners, scores, slopes samples.Matrix, known int) samples.Matrix {
	n, moments := len(values), linalg.Cross(scores, partners)
	for j, row := range values {
		kernel.Product(row, row, partners[j])
	}
	curvatures := linalg.Cross(slopes, values)
	for j, row := range moments {
		power := row[j]
		if !(power > 0) {
			return nil
		}
		for k := range row {
			row[k] /= power
			curvatures[j][k] = max(curvatures[j][k]/power, leastCurvature)
		}
	}
	step := samples.NewMatrix(n, n)
	for j := range n {
		for k := known; k < n; k++ {
			own, other := curvatures[j][k], curvatures[k][j]
			switch {
			case j < known:
				step[j][k] = -moments[j][k] / own
			case j != k:
				step[j][k] = (moments[k][j] - other*moments[j][k]) / (own*other - 1)
			}
		}
	}
	return step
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
