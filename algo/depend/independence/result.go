package independence

import (
	"math/rand/v2"

	"unblend/algo/depend/estimator"
	"unblend/algo/samples"
)

// level is the significance level of a result's threshold and power.
const level = 0.05

// Settings are those of a test.
type Settings struct {
	Kernel estimator.Kernel
	// Bandwidth is 0 to try several.
	Bandwidth float64
	// Resamples is 0 for the default.
	Resamples int
	Rand      *rand.Rand
	// OnProgress, unless nil, hears what share of the resamples is done.
	OnProgress func(fraction float64)
}

// Result is the statistic that was least likely under independence.
type Result struct {
	*Statistic
	// Observed is the statistic's value, and Threshold is the value above which the test rejects at the 5% level.
	Observed, Threshold float64
	PValue              float64
	// Resamples is the number that were made, if any.
	Resamples int
	// MostSamples is the largest number of samples that any of the resampled statistics used.
	MostSamples int

	nullVariance float64
}

// Power returns the paper's 1 − Φ(√N(q − Q)/σ), with Q̂ in place of Q.
// inflation is how many times autocorrelation raises the variance of Q̂.
func (r Result) Power(inflation float64, rng *rand.Rand) float64 {
	subsample := samples.Subsample(r.x.Z, estimator.VarianceSamples, rng)
	influenceVariance := inflation * estimator.InfluenceVariance(r, r.x, subsample, rng)
	spread := float64(r.Count) * estimator.StandardError(influenceVariance, r.nullVariance, r.Count)
	if !(spread > 0) {
		return 0
	}
	return estimator.NormalTail((r.Threshold - r.Observed) / spread)
}
