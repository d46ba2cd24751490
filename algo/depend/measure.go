package depend

import (
	"cmp"
	"math"
	"slices"

	"unblend/algo/depend/estimator"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// Measure returns the dependence between the channels of x. shape is how the samples are laid out,
// slowest axis first; nil means one row. Missing samples are left out.
func Measure(x samples.Reader, shape []int, o Options) (result Dependence, err error) {
	defer fault.Recover(&err)
	if err := o.check(); err != nil {
		return result, err
	}
	in, err := newInput(x, shape, o.Seed)
	if err != nil {
		return result, err
	}
	exactLimit := min(MaxExactSamples, estimator.MaxHeld/len(in.Units))
	if o.Exact && in.Count > exactLimit {
		return result, fault.New(fault.TooLarge,
			"An exact sum takes at most %d samples, and there are %d. Leave out the option 'exact'.", exactLimit, in.Count)
	}
	if o.Measure == MutualInformation {
		result, err = in.information(o)
	} else {
		result = in.quadratic(o)
	}
	result.Warnings = in.warnings
	return result, err
}

const (
	// hiddenScale is the spread of a channel's ordinary samples, as a share of the kernel's width or of the channel's
	// standard deviation, below which the kernel can hardly tell them apart.
	hiddenScale = 0.1
	// impreciseError is the relative error, from summing only some pairs of samples, that is worth a warning.
	impreciseError = 0.01
)

// defaultBandwidth is 1 for a few variables. The squared distance between two samples grows as the number of variables,
// so with more of them no two samples would be close at that bandwidth, and Q̂ would be 1/2N whatever the data.
// The bandwidth then grows as the root of their number, which keeps the same share of the pairs close.
func defaultBandwidth(k Kernel, variables int) float64 {
	// With this many variables, about one pair in a thousand is still close at a bandwidth of 1.
	few := 6
	if k == Cauchy {
		few = 3
	}
	if variables <= few {
		return 1
	}
	return math.Sqrt(float64(variables)) / k.Width()
}

func (in *input) quadratic(o Options) Dependence {
	bandwidth := cmp.Or(o.Bandwidth, defaultBandwidth(o.Kernel, len(in.Units)))
	peak := o.Kernel.Peak(len(in.Units))
	subsample := in.Subsample(estimator.VarianceSamples, in.rng)
	scales := robustScales(subsample.Z)
	leastScale := slices.Min(scales)
	if leastScale < hiddenScale*min(bandwidth, 1) {
		in.warn("heavy-tails", "Outliers make up most of the variance of channel %d, so the value says little about its other samples. "+
			"Mask them, or use mutual information or the test, which allow for them.", slices.Index(scales, leastScale)+1)
	}

	e := estimator.EstimateQuadratic(&in.Standardised, o.Kernel, bandwidth, leastScale, in.rng)
	if o.Exact {
		e.Value, e.SamplingError = estimator.ExactQuadratic(in.InMemory(in.rng), o.Kernel, bandwidth, o.OnProgress), 0
	}
	e.Value = max(0, e.Value)
	if e.SamplingError > impreciseError*e.Value {
		in.warn("imprecise", "The dependence is so weak at this bandwidth that the value is known only to ±%.2g. "+
			"Use a wider bandwidth, or the option 'exact'.", 2*e.SamplingError*peak)
	}

	null := estimator.NullOf(subsample, o.Kernel, bandwidth, bandwidth, false)
	inflation := 1.0
	if a := in.autocorrelation(o.Series); a.atShortRange {
		// Skipping samples can only widen the variance, so the patch's variance is safe for all the samples.
		inflation = varianceInflation(e, a.patch) * a.patch.subsampling
	}
	influenceVariance := estimator.InfluenceVariance(e, &in.Standardised, subsample.Z, in.rng)
	crowding := estimator.Crowding(subsample.Shuffle(subsample.Count, in.rng), o.Kernel, bandwidth, null)
	standardError := math.Hypot(estimator.StandardError(inflation*influenceVariance, crowding*null.Variance, e.Count), e.SamplingError)
	interval := intervalOf(e.Value, inflation*null.Mean/float64(e.Count), standardError)

	closePerSample := crowding * null.CloseShare * float64(e.Count)
	if closePerSample < 1 && closePerSample*float64(e.Count)/2 < estimator.MinClosePairs {
		in.warn("unresolved", "At the bandwidth %.3g, hardly any two samples are close in every channel, "+
			"so the value would be about the same for any data. Use a wider bandwidth, or more samples.", bandwidth)
	}
	return Dependence{
		Value: peak * e.Value, Interval: &[2]float64{peak * interval[0], peak * interval[1]}, StandardError: peak * standardError,
		Bandwidth: bandwidth, Samples: e.Count,
	}
}
