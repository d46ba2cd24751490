package depend

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// standardised is data whose variables have mean 0 and variance 1, with no sample missing.
// It is either in memory or read afresh, block by block, on every pass.
type standardised struct {
	// z holds the samples, unless source does, in which case units converts them.
	z      samples.Matrix
	source samples.Reader
	units  []units
	count  int
	// low and high bound each variable.
	low, high []float64

	backing []float64
}

// units converts a variable to standard deviations from its mean.
type units struct {
	// prescale is a power of two that keeps squares in range. mean and deviation are of the prescaled values.
	prescale, mean, deviation float64
}

func (u units) convert(dst, y []float64) {
	// Centring before dividing keeps a small spread on a large offset exact.
	kernel.Affine(dst, y, u.prescale, -u.mean)
	kernel.Affine(dst, dst, 1/u.deviation, 0)
}

func (u units) standard(y float64) float64 { return (y*u.prescale - u.mean) * (1 / u.deviation) }

// sigma is the variable's own standard deviation.
func (u units) sigma() float64 { return u.deviation / u.prescale }

// prescaleFor returns a power of two that brings the values in [low, high] near 1.
func prescaleFor(low, high float64) float64 {
	_, exponent := math.Frexp(max(-low, high))
	return math.Ldexp(1, -max(exponent, -1020))
}

// each yields all the samples, in blocks that must not be changed or kept.
func (x *standardised) each(yield func(z samples.Matrix)) {
	if x.source == nil {
		yield(x.z)
		return
	}
	for _, block := range samples.Blocks(x.source) {
		if block = x.convert(block); len(block[0]) > 0 {
			yield(block)
		}
	}
}

// convert standardises samples of the source in place, and returns those that are not missing.
func (x *standardised) convert(block samples.Matrix) samples.Matrix {
	if _, all := x.source.Dims(); x.count < all {
		block = samples.Present(block)
	}
	for k, row := range block {
		x.units[k].convert(row, row)
	}
	return block
}

// set makes x a standardised copy of y, in its own memory. It reports whether every row is finite and varies.
func (x *standardised) set(y [][]float64) bool {
	x.count = len(y[0])
	x.backing = resized(x.backing, len(y)*x.count)
	x.z = rowsOf(x.z, x.backing, len(y))
	x.units, x.low, x.high = resized(x.units, len(y)), resized(x.low, len(y)), resized(x.high, len(y))
	for k, row := range y {
		low, high := kernel.Range(row)
		u, z := units{prescale: prescaleFor(low, high)}, x.z[k]
		kernel.Affine(z, row, u.prescale, 0)
		u.mean = kernel.Sum(z) / float64(x.count)
		kernel.Affine(z, z, 1, -u.mean)
		u.deviation = math.Sqrt(kernel.Dot(z, z) / float64(x.count))
		if !(low < high && u.deviation > 0) {
			return false
		}
		kernel.Affine(z, z, 1/u.deviation, 0)
		x.units[k], x.low[k], x.high[k] = u, u.standard(low), u.standard(high)
	}
	return true
}

// choose makes x a view of some variables of all, which is in memory.
func (x *standardised) choose(all *standardised, variables ...int) *standardised {
	x.z, x.low, x.high, x.count = x.z[:0], x.low[:0], x.high[:0], all.count
	for _, k := range variables {
		x.z, x.low, x.high = append(x.z, all.z[k]), append(x.low, all.low[k]), append(x.high, all.high[k])
	}
	return x
}

// pullBack turns slope, which is N times a function's gradient in variable k of z, into the gradient in y.
// The function may also hold byLogSigma times the logarithm of that variable's standard deviation.
func (x *standardised) pullBack(slope []float64, k int, byLogSigma float64) {
	count := float64(x.count)
	kernel.AddScaled(slope, x.z[k], byLogSigma-kernel.Dot(slope, x.z[k])/count)
	scale := 1 / (count * x.units[k].sigma())
	kernel.Affine(slope, slope, scale, -scale*kernel.Sum(slope)/count)
}
