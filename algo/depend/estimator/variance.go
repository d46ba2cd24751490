package estimator

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// VarianceSamples is the size of the subsample from which the variance of ψ is estimated, to within about a tenth.
	VarianceSamples = 1 << 11
	// outlierDistance is the distance in standard deviations beyond which samples are too rare for a subsample to represent them.
	outlierDistance = 6
)

func (x *Standardised) hasOutliers() bool {
	return slices.Min(x.Low) < -outlierDistance || slices.Max(x.High) > outlierDistance
}

// weightedSamples represent all of the data. Each weight is the share of the data that its sample represents.
type weightedSamples struct {
	z       samples.Matrix
	weights []float64
}

func evenlyWeighted(z samples.Matrix) weightedSamples {
	return weightedSamples{z, slices.Repeat([]float64{1 / float64(len(z[0]))}, len(z[0]))}
}

// withOutliers returns a random subsample of x, with x's outliers added in their true proportion.
func withOutliers(x *Standardised, subsample samples.Matrix, rng *rand.Rand) weightedSamples {
	if len(subsample[0]) == x.Count || !x.hasOutliers() {
		return evenlyWeighted(subsample)
	}
	isFar := func(z samples.Matrix, i int) bool {
		return slices.ContainsFunc(z, func(row []float64) bool { return math.Abs(row[i]) > outlierDistance })
	}
	far := make(samples.Matrix, len(subsample))
	x.each(func(z samples.Matrix) {
		for k, row := range z.Where(func(i int) bool { return isFar(z, i) }) {
			far[k] = append(far[k], row...)
		}
	})
	share := float64(len(far[0])) / float64(x.Count)
	all := evenlyWeighted(subsample.Where(func(i int) bool { return !isFar(subsample, i) }))
	outliers := evenlyWeighted(samples.Subsample(far, VarianceSamples, rng))
	kernel.Affine(all.weights, all.weights, 1-share, 0)
	kernel.Affine(outliers.weights, outliers.weights, share, 0)
	for k, row := range outliers.z {
		all.z[k] = append(all.z[k], row...)
	}
	return weightedSamples{all.z, append(all.weights, outliers.weights...)}
}

// psi returns the influence function ψ of section 2.2.3 at the samples, up to a constant.
func (p weightedSamples) psi(e Influential) []float64 {
	psi, slope := make([]float64, len(p.weights)), samples.NewMatrix(p.z.Dims())
	e.Influence(psi, slope, p.z)
	for k, row := range slope {
		// A sample also pulls on the standard deviation, by (z² − 1)/2.
		kernel.Product(row, row, p.z[k])
		byLogSigma := -kernel.Dot(row, p.weights)
		kernel.Product(row, p.z[k], p.z[k])
		kernel.AddScaled(psi, row, byLogSigma/2)
	}
	return psi
}

// Influences returns ψ, up to a constant, at each of the samples z of the data that e was given.
func Influences(e Influential, z samples.Matrix) []float64 { return evenlyWeighted(z).psi(e) }

// InfluenceVariance returns the variance of ψ, which is that of √N(Q̂ − Q).
// x is the data that e was given, and subsample is a random part of it.
func InfluenceVariance(e Influential, x *Standardised, subsample samples.Matrix, rng *rand.Rand) float64 {
	p := withOutliers(x, subsample, rng)
	psi := p.psi(e)
	kernel.Affine(psi, psi, 1, -kernel.Dot(psi, p.weights))
	kernel.Product(psi, psi, psi)
	return kernel.Dot(psi, p.weights)
}

// StandardError returns the standard error of Q̂ of count samples. pairVariance is the variance of NQ̂ that comes from pairs of samples and
// not from single ones. It is all that is left when dependence is weak, and the estimate of ψ's variance counts it twice.
func StandardError(psiVariance, pairVariance float64, count int) float64 {
	n := float64(count)
	return math.Sqrt(max(n*psiVariance-pairVariance, pairVariance, 0)) / n
}

// Crowding returns how many times more pairs of x are close than under independence, and so about how many times
// greater their variance is. x is in memory and in random order.
func Crowding(x *Standardised, k Kernel, bandwidth float64, null Null) float64 {
	// Counting stops at this many close pairs, when their share is known to about 6%.
	const enough = 300
	var r ring
	r.set(k, bandwidth, x.Z)
	var sum, pairs float64
	for d := 1; d <= r.offsets() && sum < enough; d++ {
		r.turn(r.u, d, d+1, func(_, _, _ int, values []float64) {
			sum, pairs = sum+kernel.Dot(values, values), pairs+float64(len(values))
		})
	}
	if sum <= pairs*null.CloseShare {
		return 1
	}
	return min(sum/(pairs*null.CloseShare), pairs)
}
