package ica

import (
	"math"

	"gonum.org/v1/gonum/lapack/gonum"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	cells, cellWidth = kernel.GridCells, kernel.GridStep
	// The grid's width is so many median absolute deviations: two standard deviations of a Gaussian.
	widthInDeviations = 3
	// A source that mostly rests has no median deviation, so that is at least this share of its mean deviation.
	leastDeviation = 0.05
	// A source of a few values lies where its score is zero, so that score is made no more than twice as strong.
	leastProduct = 0.5
	// smoothing keeps the noise of a score function to a few percent.
	smoothing = 0.5
	// quantileSamples are enough to place and scale the grid.
	quantileSamples = 511
)

// density is an estimate of a source's density p. Its grid is even in the bulk of the source, and logarithmic in its tails.
type density struct {
	grid kernel.AsinhGrid
	// negativeLog is −log p, up to a constant. Its derivative is the score function ψ.
	negativeLog kernel.Parabolas
	// meanSlope is E[ψ′]. For a true score that is E[ψ²], but it is more where smoothing has rounded off a sharp edge.
	meanSlope float64
}

// fit estimates the density of y by Cox's penalised score matching. The score of the grid's variable u is the polyline that
// minimises E[ψ² − 2ψ′] + smoothing·∫ψ′²/√N, which is its squared distance from the true score, up to a constant, plus a penalty.
// Where samples run out the polyline is level, so the tails fall as a power and no outlier can rule a fit.
func (d *density) fit(y []float32) {
	d.grid = gridFor(y)
	moments := d.grid.Moments(y)

	// The normal equations for the polyline's values at the edges of the cells are tridiagonal.
	penalty := smoothing * math.Sqrt(float64(len(y))) / cellWidth
	var diagonal, beside, score [cells + 1]float64
	for k, sums := range moments {
		diagonal[k] += sums[0] - 2*sums[1] + sums[2] + penalty
		diagonal[k+1] += sums[2] + penalty
		beside[k] = sums[1] - sums[2] - penalty
		score[k] -= sums[0] / cellWidth
		score[k+1] += sums[0] / cellWidth
	}
	gonum.Implementation{}.Dptsv(len(score), 1, diagonal[:], beside[:], score[:], 1)

	// The change of variable from u to y adds tanh u to the score.
	kernel.AddScaled(score[:], edgeTanh[:], 1)
	// A true score has E[ψ·(y − median)] = 1. The penalty shrinks that, and too weak a score would push the sources together.
	product := 0.0
	for k, sums := range moments {
		product += (sums[0]-sums[1])*score[k]*edgeTanh[k] + sums[1]*score[k+1]*edgeTanh[k+1]
	}
	kernel.Affine(score[:], score[:], cellWidth/max(product/float64(len(y)), leastProduct), 0)

	// The constant makes −log p about zero at the median, where float32 then keeps most of its digits.
	level := -kernel.Sum(score[:cells/2])
	d.meanSlope = 0
	for k := range d.negativeLog {
		terms, bend := &d.negativeLog[k], (score[k+1]-score[k])/2
		terms.A, terms.B, terms.C = float32(level), float32(score[k]), float32(bend)
		level += score[k] + bend
		// ψ = s/(width·cosh u), where s is the polyline. This is its derivative in the middle of the cell.
		tanh := (edgeTanh[k] + edgeTanh[k+1]) / 2
		slope := (2*bend/cellWidth - (score[k]+bend)*tanh) / cellWidth * (1 - tanh*tanh) / (d.grid.Width * d.grid.Width)
		d.meanSlope += slope * moments[k][0] / float64(len(y))
	}
}

// edgeTanh is tanh u at the edges of the cells.
var edgeTanh = func() (values [cells + 1]float64) {
	for k := range values {
		values[k] = math.Tanh(float64(k-cells/2) * cellWidth)
	}
	return values
}()

// score sets dst = ψ(y), and returns the sum of −log p(y). dst may be y.
func (d *density) score(dst, y []float32) float64 { return d.grid.Derivative(dst, y, &d.negativeLog) }

func gridFor(y []float32) kernel.AsinhGrid {
	// leastWidth keeps the grid of a constant row finite in float32.
	const leastWidth = 1e-15
	deviations := evenly(y, quantileSamples)
	median := samples.Quantile(deviations, 0.5)
	for i, v := range deviations {
		deviations[i] = math.Abs(v - median)
	}
	// The subsample may miss all of a rare source, which the root mean square does not.
	mean := max(kernel.Mean(deviations), leastDeviation*math.Sqrt(kernel.Dot32(y, y)/float64(len(y))))
	return kernel.AsinhGrid{Centre: median, Width: widthInDeviations * max(samples.Quantile(deviations, 0.5), leastDeviation*mean, leastWidth)}
}
