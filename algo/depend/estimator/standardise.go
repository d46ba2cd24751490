package estimator

import (
	"math"
	"math/rand/v2"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Standardised is data whose variables have mean 0 and variance 1, with no sample missing.
// It is either in memory or read afresh, block by block, on every pass.
type Standardised struct {
	// Z holds the samples if they are in memory. Otherwise they are read from source, and Units converts them.
	Z      samples.Matrix
	source samples.Reader
	Units  []Units
	Count  int
	// Low and High bound each variable.
	Low, High []float64

	backing []float64
}

// Units converts a variable to standard deviations from its mean.
type Units struct {
	// prescale is a power of two that keeps squares in range. mean and deviation are of the prescaled values.
	prescale, mean, deviation float64
}

// Convert sets dst to y, standardised. dst may be y.
func (u Units) Convert(dst, y []float64) {
	// Centring before dividing keeps a small spread on a large offset exact.
	kernel.Affine(dst, y, u.prescale, -u.mean)
	kernel.Affine(dst, dst, 1/u.deviation, 0)
}

func (u Units) standard(y float64) float64 { return (y*u.prescale - u.mean) * (1 / u.deviation) }

// Sigma is the variable's own standard deviation.
func (u Units) Sigma() float64 { return u.deviation / u.prescale }

// prescaleFor returns a power of two that brings the values in [low, high] near 1.
func prescaleFor(low, high float64) float64 {
	_, exponent := math.Frexp(max(-low, high))
	// Below this exponent, the power of two that undoes it would be infinite.
	const leastExponent = -1020
	return math.Ldexp(1, -max(exponent, leastExponent))
}

// each yields all the samples, in blocks that must not be changed or kept.
func (x *Standardised) each(yield func(z samples.Matrix)) {
	if x.source == nil {
		yield(x.Z)
		return
	}
	for _, block := range samples.Blocks(x.source) {
		block = x.convert(block)
		if len(block[0]) > 0 {
			yield(block)
		}
	}
}

// convert standardises samples of the source in place, and returns those that are not missing.
func (x *Standardised) convert(block samples.Matrix) samples.Matrix {
	if _, all := x.source.Dims(); x.Count < all {
		block = samples.Present(block)
	}
	for k, row := range block {
		x.Units[k].Convert(row, row)
	}
	return block
}

// Set makes x a standardised copy of y, in its own memory. It reports whether every row is finite and varies.
func (x *Standardised) Set(y [][]float64) bool {
	x.Count = len(y[0])
	x.backing = resized(x.backing, len(y)*x.Count)
	x.Z = rowsOf(x.Z, x.backing, len(y))
	x.Units, x.Low, x.High = resized(x.Units, len(y)), resized(x.Low, len(y)), resized(x.High, len(y))
	for k, row := range y {
		low, high := kernel.Range(row)
		u, z := Units{prescale: prescaleFor(low, high)}, x.Z[k]
		kernel.Affine(z, row, u.prescale, 0)
		u.mean = kernel.Mean(z)
		kernel.Affine(z, z, 1, -u.mean)
		u.deviation = math.Sqrt(kernel.Dot(z, z) / float64(x.Count))
		if !(low < high && u.deviation > 0) {
			return false
		}
		kernel.Affine(z, z, 1/u.deviation, 0)
		x.Units[k], x.Low[k], x.High[k] = u, u.standard(low), u.standard(high)
	}
	return true
}

// Choose makes x a view of some variables of all, which is in memory.
func (x *Standardised) Choose(all *Standardised, variables ...int) *Standardised {
	x.Z, x.Low, x.High, x.Count = x.Z[:0], x.Low[:0], x.High[:0], all.Count
	for _, k := range variables {
		x.Z, x.Low, x.High = append(x.Z, all.Z[k]), append(x.Low, all.Low[k]), append(x.High, all.High[k])
	}
	return x
}

// chainRule turns slope, which is N times a function's gradient in variable k of z,
// into the gradient in y. The function may also hold byLogSigma times the log of that variable's standard deviation.
func (x *Standardised) chainRule(slope []float64, k int, byLogSigma float64) {
	count := float64(x.Count)
	kernel.AddScaled(slope, x.Z[k], byLogSigma-kernel.Dot(slope, x.Z[k])/count)
	scale := 1 / (count * x.Units[k].Sigma())
	kernel.Affine(slope, slope, scale, -scale*kernel.Sum(slope)/count)
}

// WithSamples returns z, which are samples of x, as data in memory.
func (x *Standardised) WithSamples(z samples.Matrix) *Standardised {
	return &Standardised{Z: z, Count: len(z[0]), Low: x.Low, High: x.High}
}

// First returns up to count samples from the front of x, which is in memory.
func (x *Standardised) First(count int) *Standardised {
	return x.WithSamples(x.Z.Slice(0, min(count, x.Count)))
}

// Shuffle puts a random choice of count samples, in random order, at the front of x, which is in memory.
func (x *Standardised) Shuffle(count int, rng *rand.Rand) *Standardised {
	for i := range min(count, x.Count) {
		j := i + rng.IntN(x.Count-i)
		for _, row := range x.Z {
			row[i], row[j] = row[j], row[i]
		}
	}
	return x
}
