package estimator

import (
	"math"

	"unblend/algo/internal/kernel"
)

// The spacings of a grid for a density, in bandwidths.
const (
	fineDensityStep   = 1. / 3
	coarseDensityStep = 1. / 1.5
)

// interpolating turns values at the nodes into the coefficients of a spline that very nearly passes through them.
var interpolating = taps{-1. / 6, 4. / 3, -1. / 6}

// gridEntropy computes −mean log p̂ on a grid, with p̂ not yet divided by the kernel's integral.
// It takes logarithms at the nodes and interpolates them, so the samples are met only once.
type gridEntropy struct {
	grid
	spline splineTaps
	taps   taps
	// field is the derivative of the entropy with respect to the mass, once differentiate has run.
	field, density, weights []float64
}

// prepare lays a grid with the given step, and reports whether it is small enough to use.
func (e *gridEntropy) prepare(x *Standardised, bandwidth, step float64) bool {
	// A normal density of deviation h is the Gaussian kernel at the bandwidth √2·h.
	e.taps = e.spline.of(Gaussian, step/math.Sqrt2, 1, maxLattice)
	return e.lay(x, step*bandwidth, interpolating.radius())
}

// entropy works on e.mass, which is the mass of count samples.
func (e *gridEntropy) entropy(count int) float64 {
	e.density = e.filter(e.density, e.mass, e.taps)
	// Near any sample, its own kernel keeps the density far above this floor, which only avoids the logarithm of zero.
	const shareOfOneSample = 1e-6
	floor := shareOfOneSample / float64(count)
	for n, p := range e.density {
		if p < floor {
			e.density[n] = floor
		}
	}
	e.field = resized(e.field, len(e.mass))
	kernel.Log(e.field, e.density)
	e.weights = e.filter(e.weights, e.mass, interpolating)
	return -kernel.Dot(e.weights, e.field)
}

// differentiate sets field to sign times the derivative of the last entropy.
func (e *gridEntropy) differentiate(sign float64) {
	kernel.Reciprocal(e.density, e.density)
	kernel.Product(e.weights, e.weights, e.density)
	kernel.AddScaled(e.filter(e.field, e.field, interpolating), e.filter(e.weights, e.weights, e.taps), 1)
	kernel.Affine(e.field, e.field, -sign, 0)
}

// ofOne returns the entropy of the one variable x. It sets slope, unless that is nil, to N times the gradient.
func (e *gridEntropy) ofOne(x *Standardised, bandwidth float64, slope []float64) float64 {
	for step := fineDensityStep; !e.prepare(x, bandwidth, step); {
		step *= 2
	}
	e.fill(x)
	value := e.entropy(x.Count)
	if slope != nil {
		e.differentiate(1)
		e.slopes([][]float64{slope}, e.field, x.Z)
	}
	return value
}

// Entropy is the estimate Ĥ of one variable's entropy, equation (3). It keeps its buffers between calls.
type Entropy struct {
	// Bandwidth is the standard deviation of the density's Gaussian kernel, as a share of the variable's.
	Bandwidth float64

	x    Standardised
	grid gridEntropy
}

// Evaluate returns Ĥ(y) in nats, and sets gradient, unless it is nil, to the derivatives in y.
// It returns NaN if y is constant or not finite.
func (e *Entropy) Evaluate(y, gradient []float64) float64 {
	if !(e.Bandwidth > 0) || !e.x.Set([][]float64{y}) {
		return math.NaN()
	}
	value := e.grid.ofOne(&e.x, e.Bandwidth, gradient)
	if gradient != nil {
		e.x.chainRule(gradient, 0, 1)
	}
	return value + math.Log(math.Sqrt(2*math.Pi)*e.Bandwidth*e.x.Units[0].Sigma())
}
