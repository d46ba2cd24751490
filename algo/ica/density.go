package ica

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// A density is tabulated in u = asinh((y − median)/width), which is linear in the bulk of a source and logarithmic in its tails.
	// The cells are narrower than the smoothing, and reach 1,500 widths either way.
	cellWidth = 1.0 / 16
	cells     = 256
	// The width is so many median absolute deviations: two standard deviations of a Gaussian.
	widthInDeviations = 3
	// A source that mostly rests has no median deviation, so that is at least this share of its mean deviation.
	leastDeviation = 0.05
	// roughnessPenalty, over the root of the number of samples, weighs E[ψ′²]. It keeps the noise of a score to a few percent.
	roughnessPenalty = 0.5
	// A source of a few values lies where its score is zero, so that score is made no more than twice as strong.
	leastProduct = 0.5
	// quantileSamples are enough to place and scale the table.
	quantileSamples = 511
)

// density is an estimate of a source's density p, as −log p and the score function ψ = −p′/p.
type density struct {
	median, width float64
	// table holds, for each cell, −log p at its left edge, and the linear and quadratic terms across it.
	table [cells][3]float64
}

// fit estimates the density of y by Cox's penalised score matching. The score of u is the polyline that minimises
// E[ψ² − 2ψ′] + λ∫ψ′², which is its squared distance from the true score, up to a constant, plus a penalty.
// Where samples run out the polyline is level, so the tails fall as a power and no outlier can rule a fit.
func (d *density) fit(y []float64, scratch samples.Matrix) {
	d.median, d.width = medianAndWidth(y)
	u := scratch[0][:len(y)]
	kernel.Asinh(u, scratch[1], y, d.median, d.width)
	var moments [cells][3]float64
	for _, v := range u {
		cell, t := locate(v)
		sums := &moments[cell&(cells-1)]
		sums[0]++
		sums[1] += t
		sums[2] += t * t
	}

	// The normal equations for the polyline's values at the edges of the cells are tridiagonal.
	penalty := roughnessPenalty * math.Sqrt(float64(len(y))) / cellWidth
	var diagonal, beside, score [cells + 1]float64
	for k, sums := range moments {
		diagonal[k] += sums[0] - 2*sums[1] + sums[2] + penalty
		diagonal[k+1] += sums[2] + penalty
		beside[k] = sums[1] - sums[2] - penalty
		score[k] -= sums[0] / cellWidth
		score[k+1] += sums[0] / cellWidth
	}
	solveTridiagonal(diagonal[:], beside[:], score[:])

	// The change of variable from u to y adds tanh u to the score.
	for k := range score {
		score[k] += edgeTanh[k]
	}
	// A true score has E[ψ·(y − median)] = 1. The penalty shrinks that, and too weak a score would push the sources together.
	product := 0.0
	for k, sums := range moments {
		product += (sums[0]-sums[1])*score[k]*edgeTanh[k] + sums[1]*score[k+1]*edgeTanh[k+1]
	}
	kernel.Affine(score[:], score[:], 1/max(product/float64(len(y)), leastProduct), 0)

	level := 0.0
	for k := range d.table {
		linear, quadratic := cellWidth*score[k], cellWidth*(score[k+1]-score[k])/2
		d.table[k] = [3]float64{level, linear, quadratic}
		level += linear + quadratic
	}
}

// edgeTanh is tanh u at the edges of the cells.
var edgeTanh = func() (values [cells + 1]float64) {
	for k := range values {
		values[k] = math.Tanh(float64(k-cells/2) * cellWidth)
	}
	return values
}()

// apply sets dst = ψ(y), and returns the sum of −log p(y), up to a constant. dst may be y. slope is scratch space.
func (d *density) apply(dst, y, slope []float64) (total float64) {
	dst, slope = dst[:len(y)], slope[:len(y)]
	kernel.Asinh(dst, slope, y, d.median, d.width)
	for i, u := range dst {
		cell, t := locate(u)
		terms := &d.table[cell&(cells-1)]
		bend := terms[2] * t
		total += terms[0] + (terms[1]+bend)*t
		dst[i] = (terms[1] + bend + bend) * slope[i] * (1 / cellWidth)
	}
	return total
}

// locate returns the cell of u, and its place from 0 to 1 within that. The outermost cells go on beyond the table.
func locate(u float64) (cell int, t float64) {
	place := u*(1/cellWidth) + cells/2
	cell = int(place)
	if uint(cell) >= cells {
		cell = min(max(cell, 0), cells-1)
	}
	return cell, place - float64(cell)
}

func medianAndWidth(y []float64) (median, width float64) {
	deviations := samples.EvenSubsample(samples.Matrix{y}, quantileSamples)[0]
	median = samples.Quantile(deviations, 0.5)
	for i, v := range deviations {
		deviations[i] = math.Abs(v - median)
	}
	// The subsample may miss all of a rare source, which the root mean square does not.
	mean := max(kernel.Sum(deviations)/float64(len(deviations)), leastDeviation*math.Sqrt(kernel.Dot(y, y)/float64(len(y))))
	return median, widthInDeviations * max(samples.Quantile(deviations, 0.5), leastDeviation*mean, 1e-100)
}

// solveTridiagonal overwrites b with the solution of a positive definite system, by Thomas's algorithm. It spoils diagonal.
func solveTridiagonal(diagonal, beside, b []float64) {
	last := len(b) - 1
	for k := range last {
		factor := beside[k] / diagonal[k]
		diagonal[k+1] -= factor * beside[k]
		b[k+1] -= factor * b[k]
	}
	b[last] /= diagonal[last]
	for k := last - 1; k >= 0; k-- {
		b[k] = (b[k] - beside[k]*b[k+1]) / diagonal[k]
	}
}
