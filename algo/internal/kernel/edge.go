package kernel

import (
	"math"

	"unblend/algo/internal/vec"
)

// EdgeLen is the most samples that Edge takes at a time.
const EdgeLen = 256

// EdgeStrays is the share of the samples that Edge lets stray far from where the noise would leave them.
const EdgeStrays = 2e-4

// Edge scores noisy amounts of a source that is zero with probability mass, and otherwise exponential with mean 1.
// The noise is Gaussian with variance |variances[t]| > 0, but for a few strays with Student's tails.
//
// It returns Σ weights·(−log density) and its derivative by mass, and replaces each amount and variance by the
// derivative by it. The length must be even, and at most EdgeLen.
func Edge(amounts, variances, weights []float64, mass float64) (cost, byMass float64) {
	var scratch [3][EdgeLen]float64
	bell, decay, density := scratch[0][:len(amounts)], scratch[1][:len(amounts)], scratch[2][:len(amounts)]
	s, v := vec.Pairs(amounts), vec.Pairs(variances)
	edgeExponents(vec.Pairs(bell), vec.Pairs(decay), vec.Pairs(density), s, v)
	Exp(bell, bell)
	Exp(decay, decay)
	edgeSlab(vec.Pairs(bell), vec.Pairs(decay), vec.Pairs(density), s)
	byMass = edgeSlopes(vec.Pairs(bell), vec.Pairs(decay), vec.Pairs(density), s, v, vec.Pairs(weights), mass)
	Log(density, density)
	return -Dot(density, weights), byMass
}

// edgeExponents sets bell = −s²/2v, decay = v/2 − s and precision = 1/√v. The limits keep products from underflowing.
func edgeExponents(bell, decay, precision, s, v [][2]float64) {
	one, half, low, high := vec.Splat(1), vec.Splat(0.5), vec.Splat(-200), vec.Splat(1)
	bell, decay, precision, v = bell[:len(s)], decay[:len(s)], precision[:len(s)], v[:len(s)]
	for i := range s {
		amount, variance := vec.Load(&s[i]), vec.Load(&v[i]).Abs()
		inverse := one.Div(variance.Sqrt())
		z := amount.Mul(inverse)
		inverse.StoreArray(&precision[i])
		greater(z.Mul(z).Mul(half).Neg(), low).StoreArray(&bell[i])
		lesser(greater(variance.Mul(half).Sub(amount), low), high).StoreArray(&decay[i])
	}
}

// edgeSlab turns decay into the exponential's density after the noise, exp(v/2 − s)·Φ(u) with u = s/σ − σ.
// Φ's tail is formula 26.2.17 of Abramowitz and Stegun.
func edgeSlab(bell, decay, precision, s [][2]float64) {
	const scale = 1 / (math.Sqrt2 * math.SqrtPi)
	p, zero := vec.Splat(0.2316419), vec.Splat(0)
	b1, b2, b3 := vec.Splat(0.319381530*scale), vec.Splat(-0.356563782*scale), vec.Splat(1.781477937*scale)
	b4, b5 := vec.Splat(-1.821255978*scale), vec.Splat(1.330274429*scale)
	one := vec.Splat(1)
	bell, decay, precision = bell[:len(s)], decay[:len(s)], precision[:len(s)]
	for i := range s {
		inverse := vec.Load(&precision[i])
		// This is u/σ, which has u's sign and saves a division.
		scaled := vec.Load(&s[i]).Mul(inverse).Mul(inverse).Sub(one)
		t := inverse.Div(scaled.Abs().Mul(p).Add(inverse))
		tail := b5.Mul(t).Add(b4).Mul(t).Add(b3).Mul(t).Add(b2).Mul(t).Add(b1).Mul(t).Mul(vec.Load(&bell[i]))
		vec.Select(scaled.Greater(zero), vec.Load(&decay[i]).Sub(tail), tail).StoreArray(&decay[i])
	}
}

// edgeSlopes turns precision into the density. Noise spreads as heat does, so a derivative by the variance is half
// the second derivative by the amount.
func edgeSlopes(bell, slabs, precision, s, v, weights [][2]float64, mass float64) (byMass float64) {
	one, half, four, zero := vec.Splat(1), vec.Splat(0.5), vec.Splat(4), vec.Splat(0)
	gauss, student := vec.Splat(1/(math.Sqrt2*math.SqrtPi)), vec.Splat(EdgeStrays*2/math.Pi)
	absent, present := vec.Splat(mass), vec.Splat(1-mass)
	var sum vec.F64
	bell, slabs, precision, v, weights = bell[:len(s)], slabs[:len(s)], precision[:len(s)], v[:len(s)], weights[:len(s)]
	for i := range s {
		amount, inverse, slab := vec.Load(&s[i]), vec.Load(&precision[i]), vec.Load(&slabs[i])
		perVariance := inverse.Mul(inverse)
		pull := amount.Mul(perVariance)
		squared := pull.Mul(amount)
		spike := vec.Load(&bell[i]).Mul(inverse).Mul(gauss)
		fall := one.Div(squared.Add(one))
		stray := fall.Mul(fall).Mul(inverse).Mul(student)
		atZero := spike.Mul(absent)
		density := slab.Mul(present).Add(atZero).Add(stray)
		density.StoreArray(&precision[i])
		share, gap := vec.Load(&weights[i]).Div(density), slab.Sub(spike)
		sum = sum.Add(share.Mul(gap))
		steep := stray.Mul(fall).Mul(four).Add(atZero)
		gap.Mul(present).Add(steep.Mul(pull)).Mul(share).StoreArray(&s[i])
		widening := atZero.Add(stray).Sub(steep.Mul(squared)).Mul(perVariance)
		byVariance := spike.Mul(pull).Sub(gap).Mul(present).Add(widening).Mul(share).Mul(half)
		vec.Select(vec.Load(&v[i]).Less(zero), byVariance.Neg(), byVariance).StoreArray(&v[i])
	}
	return vec.Total(sum)
}
