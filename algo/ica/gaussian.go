package ica

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// clearExcess is an excess that Gaussian sources do not show, however alike their neighbouring samples are.
	// The Laplace distribution has about 0.7, and the uniform 2.
	clearExcess = 0.3
	// A search over n dimensions lifts a Gaussian's excess, times the samples, far above χ² with one degree of freedom.
	// By simulation its 99% point is about chanceExcess + n·chanceExcessPerSource.
	chanceExcess, chanceExcessPerSource = 60, 12
	// testedSamples bounds the samples that a test of a distribution looks at.
	testedSamples = 1 << 14
)

// Gaussians counts the separated sources y that look Gaussian.
func Gaussians(y samples.Matrix) int {
	y = standardised(samples.ReadAll(y))
	return fitScores(y).gaussians(y)
}

// gaussians counts the rows of y, which l was fitted to, that look Gaussian.
func (l fixedScores) gaussians(y samples.Matrix) (count int) {
	for i, s := range l.scores {
		if s.looksGaussian(y[i], len(y)) {
			count++
		}
	}
	return count
}

// looksGaussian reports whether chance could have made y, which s was fitted to, of n Gaussian sources.
func (s score) looksGaussian(y []float64, n int) bool {
	chance := searchGain(n, len(y))
	return s.excess < chance || s.excess < min(chance*Redundancy(samples.Matrix{y}), clearExcess)
}

// searchGain is the excess that a search among n Gaussian sources of count samples can reach by chance.
func searchGain(n, count int) float64 {
	return float64(chanceExcess+chanceExcessPerSource*n) / float64(count)
}

// Redundancy returns about how many samples of x are worth one independent sample, to a statistic of their distribution.
// It takes each row for an autoregression of the first order, and is 1 if neighbours are unrelated.
func Redundancy(x samples.Matrix) float64 {
	total, centred := 0.0, make([]float64, len(x[0]))
	for _, row := range x {
		kernel.Affine(centred, row, 1, -kernel.Sum(row)/float64(len(row)))
		r := autocorrelation(centred, 1)
		total += (1 + r*r) / (1 - r*r)
	}
	return total / float64(len(x))
}

// autocorrelation returns the correlation of the centred y with itself, lag samples later.
func autocorrelation(y []float64, lag int) float64 {
	return kernel.Dot(y[lag:], y[:len(y)-lag]) / (kernel.Dot(y, y) + math.SmallestNonzeroFloat64)
}
