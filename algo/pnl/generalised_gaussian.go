package pnl

import (
	"math"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
)

// shapeLen is the number of variables that a generalised Gaussian density has: its centre, in standard deviations from the mean;
// about 1/√β, in which the entropy has much the same curvature at every β; and the inverse tanh of its skew.
const shapeLen = 3

// The shares of the bandwidth over which a generalised Gaussian density rounds its cusp, and at which it bounds 1/β.
// The normalising constant ignores the rounding, so more of it would bias the fit.
const cuspShare, edgeShare = 0.1, 0.4

// gaussianShape is near β = 2.
var gaussianShape = [shapeLen]float64{0, 0.6, 0}

// generalisedGaussian is the generalised Gaussian, exp(−|y − centre|ᵝ) at the scale that fits best. It spans peaked distributions,
// Laplace's, the Gaussian and the uniform. Where it fits it makes the curves about twice as precise as a kernel
// estimate does, for it knows the tails and keeps a cusp or an edge sharp.
type generalisedGaussian struct {
	// bandwidth is about the width, in standard deviations, of the sharpest edge that it can have.
	bandwidth float64
	// skewed lets the two sides differ in width, as far as the exponential distribution.
	skewed bool
}

// generalisedGaussianFor returns the generalised Gaussian density for y. It is skewed only if y clearly is, for on a flat distribution the skew and the
// centre do the same, which slows a descent.
func generalisedGaussianFor(room *scratch, y []float64, bandwidth float64) generalisedGaussian {
	u := room.rows[0]
	standardise(u, y)
	kernel.SoftSign(u, u, 0, 1)
	// The mean is −0.1 for the exponential distribution, and chance gives about 0.25/√N.
	// So a skew counts from a tenth of the first, plus three times the second.
	const slightSkew, chanceSkew = 0.01, 0.75
	count := float64(len(u))
	mean := kernel.Sum(u) / count
	return generalisedGaussian{bandwidth: bandwidth, skewed: math.Abs(mean) > slightSkew+chanceSkew/math.Sqrt(count)}
}

func (d generalisedGaussian) entropy(room *scratch, y, byY, shape, byShape []float64) float64 {
	u, logs, bySkew, powers := room.rows[0], room.rows[1], room.rows[2], room.rows[3]
	mostSkew, lean := 0.0, math.Tanh(shape[2])
	if d.skewed {
		mostSkew = 1 - d.bandwidth
	}
	inverse, skew := shape[1]*shape[1]+edgeShare*d.bandwidth, mostSkew*lean
	deviation := standardise(u, y)
	kernel.Lopsided(logs, byY, bySkew, u, shape[0], skew, cuspShare*d.bandwidth)
	kernel.Log(logs, logs)
	kernel.Affine(powers, logs, 1/inverse, 0)
	kernel.Exp(powers, powers)
	total := kernel.Sum(powers)
	logMoment := math.Log(total / float64(len(y)))

	kernel.Product(byY, byY, powers)
	kernel.Affine(byY, byY, 1/total, 0)
	const nudge = 1e-5
	byInverse := logMoment - kernel.Dot(powers, logs)/(total*inverse) + (logWidth(inverse+nudge)-logWidth(inverse-nudge))/(2*nudge)
	byShape[0], byShape[1] = -kernel.Sum(byY), 2*shape[1]*byInverse
	byShape[2] = (kernel.Dot(powers, bySkew)/total + 2*skew/(1-skew*skew)) * mostSkew * (1 - lean*lean)
	unstandardise(byY, u, deviation)
	return inverse*logMoment + logWidth(inverse) + math.Log(deviation/(1-skew*skew))
}

// logWidth is the entropy of the generalised Gaussian with β = 1/inverse and E|y|ᵝ = 1.
func logWidth(inverse float64) float64 {
	logGamma, _ := math.Lgamma(1 + inverse)
	return math.Ln2 + logGamma + inverse*(1-math.Log(inverse))
}

func (d generalisedGaussian) fit(room *scratch, y, shape []float64) (entropy, optimism float64) {
	// The shape starts near where it last was, so a few short steps are enough.
	settings := descent.Settings{Steps: 4, Tolerance: closeFitTolerance, Reach: longestStep / 2}
	fitted := descent.Minimise(func(shape, byShape []float64) float64 {
		return d.entropy(room, y, room.gradient, shape, byShape)
	}, shape, settings)
	return fitted.Value, shapeLen
}
