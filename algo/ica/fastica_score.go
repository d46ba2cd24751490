package ica

import (
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// shape is a nonlinearity g: a soft sign, or the cube if it has no width.
type shape struct{ centre, width float64 }

// cubeLimit is where the cube turns straight, in standard deviations, so that an outlier cannot rule a fit.
const cubeLimit = 3

// apply sets dst = g(y), and returns the sums of g's integral and of its slope.
func (g shape) apply(dst, y []float64) (integral, slope float64) {
	if g.width == 0 {
		return kernel.Cube(dst, y, cubeLimit)
	}
	return kernel.SoftSign(dst, y, g.centre, g.width)
}

// score stands for a source's score function −p′/p, as ψ(y) = linear·y + weight·g(y) + constant.
type score struct {
	shape
	linear, weight, constant float64
	// excess estimates the source's Fisher information less a Gaussian's.
	excess float64
	// slope is E[ψ′(y)].
	slope float64
}

// fitScore returns the score that fits the standardised y best, of several shapes. room is as long as y.
func fitScore(y, room []float64) score {
	peak := roughMedian(y)
	// In turn they suit long tails, short tails, a sharp peak, and skew either way.
	shapes := []shape{{0, 1}, {}, {peak, 0.25}, {-1, 0.5}, {1, 0.5}}
	var best score
	for i, g := range shapes {
		s := projectScore(g, y, room)
		if i == 0 || s.excess > best.excess {
			best = s
		}
	}
	return best
}

// projectScore is Pham and Garat's least-squares fit to the true score ψ*, which needs no density
// because E[ψ*·g] = E[g′].
func projectScore(g shape, y, room []float64) score {
	count := float64(len(y))
	_, slope := g.apply(room, y)
	mean, along := kernel.Sum(room)/count, kernel.Dot(room, y)/count
	variance := kernel.Dot(room, room)/count - mean*mean
	// On a source of two values g is a line, and nothing of it would be left.
	const leastUnexplained = 1e-3
	unexplained := max(variance-along*along, leastUnexplained*variance)
	surplus := slope/count - along
	// A negative linear term under a bounded g would leave the likelihood without a maximum.
	weight := surplus / unexplained
	if g.width > 0 {
		weight = min(weight, 1/along)
	}
	return score{
		shape: g, linear: 1 - weight*along, weight: weight, constant: -weight * mean,
		excess: surplus * surplus / unexplained, slope: 1 + weight*surplus,
	}
}

// apply sets dst = ψ(y), and returns the sum of its integral: the negative log-likelihood, up to a constant.
func (s score) apply(dst, y []float64) float64 {
	integral, _ := s.shape.apply(dst, y)
	kernel.Affine(dst, dst, s.weight, s.constant)
	kernel.AddScaled(dst, y, s.linear)
	return s.weight*integral + s.constant*kernel.Sum(y) + s.linear*kernel.Dot(y, y)/2
}

// scaleCurvature returns E[ψ′(y)·y²], by a difference: under the fitted score E[ψ(y)·y] is 1.
func (s score) scaleCurvature(y, room []float64) float64 {
	const stretch = 0.01
	kernel.Affine(room, y, 1+stretch, 0)
	stretched := slices.Clone(room)
	s.apply(room, stretched)
	return max((kernel.Dot(room, y)/float64(len(y))-1)/stretch, 0)
}

// roughMedian is good to a tenth of a standard deviation, which is enough to place a soft sign.
func roughMedian(y []float64) float64 {
	const enough = 127
	return samples.Quantile(samples.EvenSubsample(samples.Matrix{y}, enough)[0], 0.5)
}
