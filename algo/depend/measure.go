package depend

import (
	"cmp"
	"math"
	"slices"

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
	if o.Exact && in.count > min(MaxExactSamples, maxHeld/len(in.units)) {
		return result, fault.New(fault.TooLarge, "An exact sum takes at most %d samples, and there are %d. Leave out the option 'exact'.",
			min(MaxExactSamples, maxHeld/len(in.units)), in.count)
	}
	if o.Measure == MutualInformation {
		result, err = in.information(o)
	} else {
		result = in.quadratic(o)
	}
	result.Warnings = in.warnings
	return result, err
}

func (in *input) quadratic(o Options) Dependence {
	bandwidth, drawn := cmp.Or(o.Bandwidth, 1), in.draw(probeLimit)
	bulks := drawn.bulks()
	bulk := slices.Min(bulks)
	if bulk < 0.1*min(bandwidth, 1) {
		in.warn("heavy-tails", "Outliers make up most of the variance of channel %d, so the value says little about its other samples. "+
			"Mask them, or use mutual information or the test, which allow for them.", slices.Index(bulks, bulk)+1)
	}
	e := in.estimate(o.Kernel, bandwidth, bulk)
	if o.Exact {
		exact := pairQuadratic{ring: ring{onProgress: passes(o.OnProgress, len(in.units)+1)}}
		exact.prepare(in.hold(), o.Kernel, bandwidth, true)
		e.value, e.samplingError = exact.value(), 0
	}
	e.value = max(0, e.value)
	if e.samplingError > 0.01*e.value {
		in.warn("imprecise", "The dependence is so weak at this bandwidth that the value is known only to ±%.2g. "+
			"Use a wider bandwidth, or the option 'exact'.", 2*e.samplingError*o.Kernel.peak(len(in.units)))
	}

	null, inflation := lawOf(drawn, o.Kernel, bandwidth, bandwidth, false), 1.0
	if n := in.neighbourhood(); n.near {
		// Skipping samples can only widen the variance, so the lattice's is safe for all of them.
		inflation = inflationOn(e, n.patch) * n.patch.thinning
	}
	psiVariance := probesOf(&in.standardised, drawn.z, in.rng).psiVariance(e)
	pairVariance := null.variance * crowding(drawn.shuffle(drawn.count, in.rng), o.Kernel, bandwidth, null)
	spread := math.Hypot(standardError(inflation*psiVariance, pairVariance, e.count), e.samplingError)
	interval := intervalOf(e.value, inflation*null.mean/float64(e.count), spread)

	peak := o.Kernel.peak(len(in.units))
	return Dependence{
		Value: peak * e.value, Interval: &[2]float64{peak * interval[0], peak * interval[1]}, StandardError: peak * spread,
		Bandwidth: bandwidth, Samples: e.count,
	}
}

// An estimate is Q̂ of count samples, with the estimator that found it.
type estimate struct {
	estimator
	count int
	// samplingError is the standard error from leaving out pairs of samples.
	value, samplingError float64
}

// estimate finds Q̂ the quickest way that is accurate. bulk is the least of the variables' bulks.
func (in *input) estimate(k Kernel, bandwidth, bulk float64) estimate {
	variables, count := len(in.units), float64(in.count)
	// Where outliers have squeezed the other samples together, the grid must still tell those apart.
	finest := fineStep * min(1, max(2*bulk/min(k.width()*bandwidth, 2), 1./8))
	allPairs, onGrid := count*count/2*pairWork(variables), &gridQuadratic{}
	if onGrid.fit(&in.standardised, k, bandwidth, finest, min(allPairs, 1<<29)) && onGrid.work(in.count) < allPairs {
		// A coarse grid still beats a sample of many pairs, unless it blurs the bulk.
		if onGrid.step < 4*finest && (onGrid.step < accurateStep || allPairs > 1<<31) {
			return estimate{estimator: onGrid, count: in.count, value: onGrid.value(&in.standardised)}
		}
	}
	x, byPairs, tolerance := in.hold(), &pairQuadratic{precise: true, partnerBudget: partnerBudget}, 0.004
	if variables <= maxGridVariables {
		tolerance = 0.0002
	}
	byPairs.prepare(x.shuffle(x.count, in.rng), k, bandwidth, x.count <= 512)
	value, samplingError := byPairs.sampled(tolerance)
	return estimate{byPairs, x.count, value, samplingError}
}

// passes turns the progress of each of so many equal passes into that of all.
func passes(onProgress func(float64), count int) func(float64) {
	if onProgress == nil {
		return nil
	}
	done := 0
	return func(fraction float64) {
		onProgress((float64(done) + fraction) / float64(count))
		if fraction == 1 {
			done++
		}
	}
}
