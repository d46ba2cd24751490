package depend

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// probeLimit is the number of samples from which the variance of ψ is estimated.
	probeLimit = 1 << 11
	// farOut is the distance in standard deviations beyond which samples are too rare for a random few to stand for them.
	farOut = 6
)

func (x *standardised) hasOutliers() bool {
	return slices.Min(x.low) < -farOut || slices.Max(x.high) > farOut
}

// probes are samples that stand for all of the data, each for the share that is its weight.
type probes struct {
	z       samples.Matrix
	weights []float64
}

func evenProbes(z samples.Matrix) probes {
	return probes{z, slices.Repeat([]float64{1 / float64(len(z[0]))}, len(z[0]))}
}

// probesOf returns drawn, which are random samples of x, with x's outliers in their true proportion.
func probesOf(x *standardised, drawn samples.Matrix, rng *rand.Rand) probes {
	if len(drawn[0]) == x.count || !x.hasOutliers() {
		return evenProbes(drawn)
	}
	isFar := func(z samples.Matrix, i int) bool {
		return slices.ContainsFunc(z, func(row []float64) bool { return math.Abs(row[i]) > farOut })
	}
	far := make(samples.Matrix, len(drawn))
	x.each(func(z samples.Matrix) {
		for k, row := range z.Where(func(i int) bool { return isFar(z, i) }) {
			far[k] = append(far[k], row...)
		}
	})
	share := float64(len(far[0])) / float64(x.count)
	all := evenProbes(drawn.Where(func(i int) bool { return !isFar(drawn, i) }))
	outliers := evenProbes(samples.Subsample(far, probeLimit, rng))
	kernel.Affine(all.weights, all.weights, 1-share, 0)
	kernel.Affine(outliers.weights, outliers.weights, share, 0)
	for k, row := range outliers.z {
		all.z[k] = append(all.z[k], row...)
	}
	return probes{all.z, append(all.weights, outliers.weights...)}
}

// psi returns ψ of section 2.2.3, up to a constant, at probes of the data that e was given.
func (p probes) psi(e estimator) []float64 {
	psi, slope := make([]float64, len(p.weights)), samples.NewMatrix(p.z.Dims())
	e.influence(psi, slope, p.z)
	for k, row := range slope {
		// A sample also pulls on the standard deviation, by (z² − 1)/2.
		kernel.Product(row, row, p.z[k])
		byLogSigma := -kernel.Dot(row, p.weights)
		kernel.Product(row, p.z[k], p.z[k])
		kernel.AddScaled(psi, row, byLogSigma/2)
	}
	return psi
}

// psiVariance returns the variance of ψ, which is that of √N(Q̂ − Q).
func (p probes) psiVariance(e estimator) float64 {
	psi := p.psi(e)
	kernel.Affine(psi, psi, 1, -kernel.Dot(psi, p.weights))
	kernel.Product(psi, psi, psi)
	return kernel.Dot(psi, p.weights)
}

// inflationOn returns how many times alike neighbours in l raise the variance of Q̂ of its samples.
func inflationOn(e estimator, l *lattice) float64 {
	places := l.present()
	if len(places) == 0 {
		return 1
	}
	f := field{l.shape, slices.Repeat([]float64{math.NaN()}, len(l.z[0]))}
	for i, psi := range evenProbes(l.z.Gather(places)).psi(e) {
		f.values[places[i]] = psi
	}
	return f.inflation()
}

// standardError returns that of Q̂ of count samples. pairVariance is the variance of NQ̂ that comes from pairs of samples and
// not from single ones. It is all that is left when dependence is weak, and the estimate of ψ's variance counts it twice.
func standardError(psiVariance, pairVariance float64, count int) float64 {
	n := float64(count)
	return math.Sqrt(max(n*psiVariance-pairVariance, pairVariance, 0)) / n
}

// crowding returns how many times more pairs of x are close than under the law null, and so about how many times
// greater their variance is. x is in memory and in random order.
func crowding(x *standardised, k Kernel, bandwidth float64, null law) float64 {
	const enough = 300
	var r ring
	r.set(k, bandwidth, x.z)
	var sum, pairs float64
	for d := 1; d <= r.offsets() && sum < enough; d++ {
		r.turn(r.u, d, d+1, func(_, _, _ int, values []float64) {
			sum, pairs = sum+kernel.Dot(values, values), pairs+float64(len(values))
		})
	}
	if sum <= pairs*null.closeShare {
		return 1
	}
	return min(sum/(pairs*null.closeShare), pairs)
}

// intervalOf returns the 95% interval of Q. It allows for the bias of Q̂, yet always holds Q̂ itself:
// where that lengthens its upper side, the lower side takes the chance of a miss that is saved.
func intervalOf(value, bias, standardError float64) [2]float64 {
	const quantile = 1.96
	if standardError*standardError == 0 {
		return [2]float64{max(0, value-bias), value}
	}
	// The standard error grows as the root of Q, once Q stands clear of it, so each end uses its own.
	unbiased := value - bias
	slope := standardError * max(0, unbiased) / (2 * (unbiased*unbiased + 4*standardError*standardError))
	above := max(quantile*standardError/(1-quantile*slope), bias)
	lower := -mathext.NormalQuantile(0.05 - normalTail(above/(standardError+slope*above)))
	return [2]float64{max(0, unbiased-lower*standardError/(1+lower*slope)), max(value, unbiased+above)}
}
