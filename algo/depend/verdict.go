package depend

import (
	"unblend/algo/depend/estimator"
	"unblend/algo/depend/independence"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// Test asks whether the channels of x are mutually independent. shape is how the samples are laid out,
// slowest axis first; nil means one row. Missing samples are left out.
func Test(x samples.Reader, shape []int, o TestOptions) (verdict Verdict, err error) {
	defer fault.Recover(&err)
	if err := o.check(); err != nil {
		return verdict, err
	}
	in, err := newInput(x, shape, o.Seed)
	if err != nil {
		return verdict, err
	}
	if o.Bandwidth == 0 {
		in.compressTails()
	}
	return in.test(o)
}

var errScattered = fault.New(fault.TooFewSamples, "Neighbouring samples are correlated, and too few are left between the missing ones "+
	"to allow for that. Crop the data, or use the method 'permutation'.")

// test chooses the method, if the options leave it open, and runs it.
func (in *input) test(o TestOptions) (Verdict, error) {
	settings := independence.Settings{Kernel: o.Kernel, Bandwidth: o.Bandwidth, Resamples: o.Permutations, Rand: in.rng, OnProgress: o.OnProgress}
	automatic := o.Method == "" || o.Method == Automatic
	var a autocorrelation
	if automatic || o.Method == Shift {
		a = in.autocorrelation(o.Series || o.Method == Shift)
	}
	if automatic && a.atLongRange {
		in.warn("alike-neighbours", "Neighbouring samples are correlated, so the p-value comes from shifting the channels against each other. "+
			"If the samples are independent draws that were only grouped or sorted, use the method 'permutation'.")
	}
	if a.atLongRange || o.Method == Shift {
		return in.testByShifts(a.whole, settings)
	}

	var x *estimator.Standardised
	if a.atShortRange {
		x = in.WithSamples(a.whole.z.Gather(a.whole.present()))
		in.warn("alike-neighbours", "Neighbouring samples are correlated, so the test used %d that lie far enough apart not to be.", x.Count)
	} else {
		x = in.InMemory(in.rng)
	}
	if x.Count < MinSamples {
		return Verdict{}, errScattered
	}
	if o.Method == Law || (automatic && o.Permutations == 0 && x.Count >= estimator.MinNullSamples) {
		asymptotic := independence.NewAsymptotic(x, settings)
		if o.Method == Law && !asymptotic.Reliable() {
			in.warn("law-doubtful", "There are too few informative samples for the γχ² approximation, so the p-value may be wrong. "+
				"Use the method 'permutation'.")
		}
		if o.Method == Law || asymptotic.Reliable() {
			return in.verdict(Law, asymptotic.Run(), 1), nil
		}
	}
	result := independence.Permutation(x, settings)
	in.warnIfSubsampled(result, min(x.Count, independence.MaxPermuted))
	return in.verdict(Permutation, result, 1), nil
}

// warnIfSubsampled warns if no resampled statistic used even half of the available samples.
func (in *input) warnIfSubsampled(r independence.Result, available int) {
	if r.MostSamples < available/2 {
		in.warn("subsampled", "Only %d random samples could be resampled in a reasonable time, so weak dependence may be missed. "+
			"Use fewer channels or a wider bandwidth.", r.MostSamples)
	}
}

// verdict reports a result. inflation is how many times autocorrelation raises the variance of its statistic.
func (in *input) verdict(method TestMethod, r independence.Result, inflation float64) Verdict {
	return Verdict{
		Statistic: r.Peak() * r.Observed, PValue: r.PValue, Threshold: r.Peak() * r.Threshold, Power: r.Power(inflation, in.rng),
		Method: method, Permutations: r.Resamples, Bandwidth: r.Bandwidth, Samples: r.Count, Pairwise: r.Pairwise, Warnings: in.warnings,
	}
}
