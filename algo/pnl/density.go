package pnl

import (
	"math"

	"unblend/algo/depend"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// density is a way to estimate one output's density, and so its entropy. No one way suits all sources.
type density interface {
	// entropy returns Ĥ(y) and sets its derivatives. A density may have variables of its own, in shape.
	entropy(room *scratch, y, byY, shape, byShape []float64) float64
	// fit fits shape to y. It returns Ĥ(y), and about how many nats lower N·Ĥ is than it would be on new samples.
	fit(room *scratch, y, shape []float64) (entropy, optimism float64)
}

// scratch is what the densities work in.
type scratch struct {
	estimator depend.Entropy
	rows      samples.Matrix
	gradient  []float64
}

func newScratch(count int) *scratch {
	return &scratch{rows: samples.NewMatrix(4, count), gradient: make([]float64, count)}
}

// kernelDensity is the paper's estimate, equation (3).
type kernelDensity struct {
	// bandwidth is the kernel's, in standard deviations.
	bandwidth float64
}

func (d kernelDensity) entropy(room *scratch, y, byY, _, _ []float64) float64 {
	room.estimator.Bandwidth = d.bandwidth
	return room.estimator.Evaluate(y, byY)
}

// fit counts what each sample gains from meeting its own kernel, and as much again for what a descent makes of that.
func (d kernelDensity) fit(room *scratch, y, _ []float64) (entropy, optimism float64) {
	standardise(room.gradient, y)
	low, high := kernel.Range(room.gradient)
	return d.entropy(room, y, nil, nil, nil), 2 * (high - low) / (math.Sqrt(2*math.Pi) * d.bandwidth)
}

// boundedDensity is a kernel estimate made of u/√(boundWidth² + u²), for the standardised u. That widens the kernel in
// long tails, whose lone samples the curves could otherwise move at no cost.
type boundedDensity struct{ kernelDensity }

// boundWidth leaves the bulk of a source, within about two standard deviations, nearly as it is.
const boundWidth = 2

// bounded fills the rows with u, its bounded values and the factor between them. It also returns H(y) − H(bounded).
func bounded(room *scratch, y []float64) (deviation, lost float64) {
	u, values, shrink := room.rows[0], room.rows[1], room.rows[2]
	deviation = standardise(u, y)
	kernel.InverseHypot(shrink, u, boundWidth)
	kernel.Product(values, u, shrink)
	kernel.Log(room.gradient, shrink)
	// The bounding function has the slope boundWidth²·shrink³.
	return deviation, math.Log(deviation/(boundWidth*boundWidth)) - 3*kernel.Sum(room.gradient)/float64(len(y))
}

func (d boundedDensity) entropy(room *scratch, y, byY, _, _ []float64) float64 {
	deviation, lost := bounded(room, y)
	u, values, shrink := room.rows[0], room.rows[1], room.rows[2]
	entropy := d.kernelDensity.entropy(room, values, byY, nil, nil)
	kernel.Product(byY, byY, shrink)
	kernel.Product(byY, byY, shrink)
	kernel.Affine(byY, byY, boundWidth*boundWidth, 0)
	kernel.AddScaled(byY, values, 3/float64(len(y)))
	kernel.Product(byY, byY, shrink)
	unstandardise(byY, u, deviation)
	return entropy + lost
}

func (d boundedDensity) fit(room *scratch, y, _ []float64) (entropy, optimism float64) {
	_, lost := bounded(room, y)
	entropy, optimism = d.kernelDensity.fit(room, room.rows[1], nil)
	return entropy + lost, optimism
}

// standardise sets dst to y at mean 0 and variance 1, and returns y's standard deviation.
func standardise(dst, y []float64) float64 {
	kernel.Affine(dst, y, 1, -kernel.Sum(y)/float64(len(y)))
	deviation := math.Sqrt(kernel.Dot(dst, dst) / float64(len(y)))
	kernel.Affine(dst, dst, 1/deviation, 0)
	return deviation
}

// unstandardise turns the gradient of H(u), for the standardised u, into that of H(y) = H(u) + log deviation.
func unstandardise(gradient, u []float64, deviation float64) {
	count := float64(len(u))
	kernel.AddScaled(gradient, u, (1-kernel.Dot(gradient, u))/count)
	kernel.Affine(gradient, gradient, 1/deviation, -kernel.Sum(gradient)/(count*deviation))
}

// chooseDensity returns the density that would best predict new samples of y, among those that see no finer than
// the bandwidth, and its optimism in nats a sample.
func chooseDensity(room *scratch, y, shape []float64, bandwidth float64) (best density, optimism float64) {
	least := math.Inf(1)
	try := func(d density) float64 {
		entropy, lower := d.fit(room, y, shape)
		score := entropy + lower/float64(len(y))
		if best == nil || score < least {
			best, optimism, least = d, lower/float64(len(y)), score
		}
		return score
	}
	try(generalisedGaussianFor(room, y, bandwidth))
	// Each kind of kernel narrows for as long as that helps.
	for _, kind := range []func(kernelDensity) density{
		func(d kernelDensity) density { return d },
		func(d kernelDensity) density { return boundedDensity{d} },
	} {
		for width, last := broad, math.Inf(1); width >= bandwidth; width /= 2 {
			score := try(kind(kernelDensity{width}))
			if score > last {
				break
			}
			last = score
		}
	}
	return best, optimism
}
