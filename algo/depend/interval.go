package depend

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// influences is ψ of section 2.2.3 at some samples: √N(Q̂ − Q) has the variance of ψ.
type influences struct {
	psi []float64
	// byLogSigma holds the derivatives of Q̂ in the logarithms of the standard deviations.
	byLogSigma []float64
}

// influencesAt takes points that are samples of the data that e was given.
func influencesAt(e estimator, points samples.Matrix) influences {
	count := len(points[0])
	f, slope := influences{make([]float64, count), make([]float64, len(points))}, samples.NewMatrix(points.Dims())
	e.influence(f.psi, slope, points)
	for k, row := range slope {
		f.byLogSigma[k] = -kernel.Dot(row, points[k]) / float64(count)
	}
	kernel.AddScaled(f.psi, f.throughSigmas(points), 1)
	return f
}

// throughSigmas returns the part of ψ that comes from a sample's pull on the standard deviations.
func (f influences) throughSigmas(z samples.Matrix) []float64 {
	part, squares := make([]float64, len(z[0])), make([]float64, len(z[0]))
	for k, row := range z {
		kernel.Product(squares, row, row)
		kernel.Affine(squares, squares, 0.5, -0.5)
		kernel.AddScaled(part, squares, f.byLogSigma[k])
	}
	return part
}

func variance(x []float64) float64 {
	x = slices.Clone(x)
	centre(x)
	return kernel.Dot(x, x) / float64(len(x))
}

// farOut is the distance in standard deviations beyond which samples are too rare for a random few to stand for them.
const farOut = 6

func (x *standardised) hasOutliers() bool {
	return slices.Min(x.low) < -farOut || slices.Max(x.high) > farOut
}

// over returns the variance of ψ over all of x, of which f was found at the probes.
func (f influences) over(x *standardised, probes samples.Matrix) float64 {
	if len(probes[0]) == x.count || !x.hasOutliers() {
		return variance(f.psi)
	}
	// Only the part through the standard deviations grows with distance.
	missed := -variance(f.throughSigmas(probes))
	x.each(func(z samples.Matrix) {
		part := f.throughSigmas(z)
		missed += kernel.Dot(part, part) / float64(x.count)
	})
	return max(variance(f.psi)+missed, variance(f.psi)/2)
}

// inflationOn returns how many times alike neighbours in l raise the variance of Q̂ of its samples.
func inflationOn(e estimator, l *lattice) float64 {
	places := l.present()
	f := field{l.shape, slices.Repeat([]float64{math.NaN()}, len(l.z[0]))}
	for i, psi := range influencesAt(e, l.z.Gather(places)).psi {
		f.values[places[i]] = psi
	}
	return f.inflation()
}

// standardError returns that of Q̂ of count samples, from the variance of ψ and that of NQ̂ under independence.
// The second is all that is left when dependence is weak, and the estimate of the first counts it twice.
func standardError(psiVariance, nullVariance float64, count int) float64 {
	n := float64(count)
	return math.Sqrt(max(n*psiVariance-nullVariance, nullVariance, 0)) / n
}

// intervalOf returns the 95% interval of Q. It allows for the bias of Q̂, and always holds Q̂ itself.
func intervalOf(value, bias, standardError float64) [2]float64 {
	const quantile = 1.96
	return [2]float64{max(0, value-bias-quantile*standardError), max(value, max(0, value-bias)+quantile*standardError)}
}
