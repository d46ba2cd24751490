package depend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"unblend/algo/depend/estimator"
)

const (
	// missRate is the chance that the interval misses Q.
	missRate = 0.05
	// normalQuantile leaves half of missRate in each tail of a normal distribution.
	normalQuantile = 1.96
)

// intervalOf returns the 95% confidence interval of Q. It allows for the bias of Q̂, yet always holds Q̂ itself.
// Where that lengthens the upper side, which then misses less often, the lower side is shortened to keep the 95%.
func intervalOf(value, bias, standardError float64) [2]float64 {
	if standardError*standardError == 0 {
		return [2]float64{max(0, value-bias), value}
	}
	// Once Q is well above its standard error, that error grows as √Q. So each end uses the error that it would have:
	// standardError + slope·(end − unbiased).
	unbiased := value - bias
	slope := standardError * max(0, unbiased) / (2 * (unbiased*unbiased + 4*standardError*standardError))
	above := max(normalQuantile*standardError/(1-normalQuantile*slope), bias)
	missAbove := estimator.NormalTail(above / (standardError + slope*above))
	lowerQuantile := -mathext.NormalQuantile(missRate - missAbove)
	below := lowerQuantile * standardError / (1 + lowerQuantile*slope)
	return [2]float64{max(0, unbiased-below), max(value, unbiased+above)}
}

// varianceInflation returns how many times autocorrelation in l raises the variance of Q̂ of its samples.
func varianceInflation(e estimator.Influential, l *lattice) float64 {
	places := l.present()
	if len(places) == 0 {
		return 1
	}
	f := field{l.shape, slices.Repeat([]float64{math.NaN()}, len(l.z[0]))}
	for i, psi := range estimator.Influences(e, l.z.Gather(places)) {
		f.values[places[i]] = psi
	}
	return f.varianceInflation()
}
