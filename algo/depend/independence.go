package depend

import (
	"slices"

	"unblend/algo/fault"
	"unblend/algo/samples"
)

// level is that of a Verdict's threshold and power.
const level = 0.05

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
	found, err := in.test(o)
	if err != nil {
		return verdict, err
	}
	return in.verdict(found), nil
}

// A finding is the most telling of the statistics that were tried. Its p-value and threshold allow for that choice.
type finding struct {
	*statistic
	method                            TestMethod
	resamples                         int
	observed, pValue, threshold, null float64
	// inflation is how many times alike neighbours raise the variance.
	inflation float64
}

func (in *input) test(o TestOptions) (finding, error) {
	automatic := o.Method == "" || o.Method == Automatic
	var n neighbourhood
	if automatic || o.Method == Shift {
		n = in.neighbourhood()
	}
	if n.far || o.Method == Shift {
		if automatic {
			in.warn("alike-neighbours", "Neighbouring samples are alike, so the p-value comes from shifting the channels against each other. "+
				"If the samples are independent draws that were only grouped, use the method 'permutation'.")
		}
		return in.byShifts(n.whole, o)
	}
	var x *standardised
	if n.near {
		x = in.holding(n.whole.z.Gather(n.whole.present()))
		in.warn("alike-neighbours", "Neighbouring samples are alike, so the test used %d that lie far enough apart not to be.", x.count)
	} else {
		x = in.hold()
	}
	if x.count < MinSamples {
		return finding{}, errScattered
	}
	if o.Method == Law || (automatic && o.Permutations == 0 && x.count >= lawSamples) {
		if found, ok := in.byLaw(x, o); ok {
			return found, nil
		}
	}
	return in.byPermutations(x, o), nil
}

var errScattered = fault.New(fault.TooFewSamples,
	"The samples that are present are too scattered to allow for alike neighbours. Crop the data, or use the method 'permutation'.")

// A family is statistics that differ in bandwidth alone, with their laws. The central one is first.
type family struct {
	statistics []*statistic
	laws       []law
	// correlations are those of the others with the central one.
	correlations []float64
}

// familyOf keeps the central statistic, and the others for which the law holds.
func familyOf(x *standardised, statistics []*statistic) (f family) {
	for i, s := range statistics {
		central := statistics[0]
		l := lawOf(x.first(s.count), s.kernel, s.bandwidth, central.bandwidth, s.pairwise)
		if i > 0 && !l.holds {
			continue
		}
		f.statistics, f.laws = append(f.statistics, s), append(f.laws, l)
		if i > 0 {
			f.correlations = append(f.correlations, l.correlation*shared(s, central))
		}
	}
	return f
}

// shared is the factor by which two statistics are less correlated for using different numbers of samples.
func shared(s, t *statistic) float64 {
	return float64(min(s.count, t.count)) / float64(max(s.count, t.count))
}

// pairShare is about the correlation of a joint and a pairwise statistic of the same samples.
const pairShare = 0.8

// byLaw reports false, unless the law was asked for, if there are too few samples for it.
func (in *input) byLaw(x *standardised, o TestOptions) (finding, bool) {
	// The sum over pairs of samples has 2,048 of them, or as many as keep its time linear.
	joint, pairwise := planStatistics(x, o, fineStep, pairWork(len(x.z))*max(1<<21, 32*float64(x.count)))
	drawn := 0
	for _, s := range slices.Concat(joint, pairwise) {
		if s.count < x.count {
			drawn = max(drawn, s.count)
		}
	}
	x.shuffle(drawn, in.rng)
	families := []family{familyOf(x, joint)}
	var between []float64
	if pairwise != nil {
		families, between = append(families, familyOf(x, pairwise)), []float64{pairShare * shared(joint[0], pairwise[0])}
	}
	if slices.ContainsFunc(families, func(f family) bool { return !f.laws[0].holds }) {
		if o.Method != Law {
			return finding{}, false
		}
		in.warn("law-doubtful", "Too few samples count for the law to hold, so the p-value may be wrong. Use the method 'permutation'.")
	}

	var best finding
	var bestChance func(float64) float64
	var bestScore float64
	for _, f := range families {
		for i, s := range f.statistics {
			l, observed := f.laws[i], s.value(x)
			tail := l.tail
			if len(f.statistics) > 1 {
				tail = l.farTail
			}
			chance := func(value float64) float64 { return leastOf(leastOf(tail(value), f.correlations), between) }
			// Where p-values vanish, the excess over the mean still tells them apart.
			p, score := chance(observed), (observed-l.mean)*(observed-l.mean)/l.variance
			if best.statistic == nil || p < best.pValue || (p == 0 && score > bestScore) {
				best = finding{statistic: s, method: Law, observed: observed, pValue: p, null: l.variance, inflation: 1}
				best.threshold, bestChance, bestScore = l.mean, chance, score
			}
		}
	}
	best.threshold = solveLevel(bestChance, best.threshold)
	return best, true
}

// solveLevel returns the statistic whose chance is level. mean is that of its law.
func solveLevel(chance func(float64) float64, mean float64) float64 {
	// Even χ²(1) seldom reaches ten times its mean.
	low, high := mean, 10*mean
	for range 20 {
		if middle := (low + high) / 2; chance(middle) > level {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// verdict adds the power, 1 − Φ(√N(q − Q)/σ).
func (in *input) verdict(f finding) Verdict {
	psiVariance, power := probesOf(f.x, samples.Subsample(f.x.z, probeLimit, in.rng), in.rng).psiVariance(f), 0.0
	spread := float64(f.count) * standardError(f.inflation*psiVariance, f.null, f.count)
	if spread > 0 {
		power = normalTail((f.threshold - f.observed) / spread)
	}
	return Verdict{
		Statistic: f.peak() * f.observed, PValue: f.pValue, Threshold: f.peak() * f.threshold, Power: power, Method: f.method,
		Permutations: f.resamples, Bandwidth: f.bandwidth, Samples: f.count, Pairwise: f.pairwise, Warnings: in.warnings,
	}
}
