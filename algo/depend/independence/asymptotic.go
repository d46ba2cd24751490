package independence

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"unblend/algo/depend/estimator"
)

const (
	// A statistic that is summed over pairs of samples gets minPairs, which are those of 2,048 samples,
	// or pairsPerSample for each sample if that is more, which keeps its time linear in their number.
	minPairs       = 1 << 21
	pairsPerSample = 32
	// jointPairwiseCorrelation is about the correlation of a joint and a pairwise statistic of the same samples.
	jointPairwiseCorrelation = 0.8
)

// A family is statistics that differ in bandwidth alone, with their null distributions. The central one is first.
type family struct {
	statistics []*Statistic
	nulls      []estimator.Null
	// correlations are those of the others with the central one.
	correlations []float64
}

// familyOf keeps the central statistic, and the others whose null distribution is reliable.
func familyOf(x *estimator.Standardised, statistics []*Statistic) (f family) {
	central := statistics[0]
	for _, s := range statistics {
		null := estimator.NullOf(x.First(s.Count), s.kernel, s.Bandwidth, central.Bandwidth, s.Pairwise)
		if s != central && !null.Reliable {
			continue
		}
		f.statistics, f.nulls = append(f.statistics, s), append(f.nulls, null)
		if s != central {
			f.correlations = append(f.correlations, null.Correlation*sampleOverlap(s, central))
		}
	}
	return f
}

// sampleOverlap is the factor by which two statistics are less correlated for using different numbers of samples.
func sampleOverlap(s, t *Statistic) float64 {
	return float64(min(s.Count, t.Count)) / float64(max(s.Count, t.Count))
}

// Asymptotic is the test by the paper's γχ² approximation of the null distribution, section 2.2.3.
type Asymptotic struct {
	x        *estimator.Standardised
	families []family
	// between holds the correlation of the pairwise family with the joint one, if there are both.
	between []float64
}

// NewAsymptotic prepares the test of x, whose samples it may reorder.
func NewAsymptotic(x *estimator.Standardised, o Settings) *Asymptotic {
	budget := estimator.PairWork(len(x.Z)) * max(minPairs, pairsPerSample*float64(x.Count))
	joint, pairwise := plan(x, o, estimator.FineStep, budget)
	// A statistic that uses only the first samples needs those to be a random choice.
	subsampled := 0
	for _, s := range slices.Concat(joint, pairwise) {
		if s.Count < x.Count {
			subsampled = max(subsampled, s.Count)
		}
	}
	x.Shuffle(subsampled, o.Rand)
	a := &Asymptotic{x: x, families: []family{familyOf(x, joint)}}
	if pairwise != nil {
		a.families = append(a.families, familyOf(x, pairwise))
		a.between = []float64{jointPairwiseCorrelation * sampleOverlap(joint[0], pairwise[0])}
	}
	return a
}

// Reliable reports whether there are enough samples for the approximation.
func (a *Asymptotic) Reliable() bool {
	return !slices.ContainsFunc(a.families, func(f family) bool { return !f.nulls[0].Reliable })
}

// Run computes the statistics.
func (a *Asymptotic) Run() Result {
	var best Result
	var bestPValueOf func(float64) float64
	var bestMean, bestScore float64
	for _, f := range a.families {
		for i, s := range f.statistics {
			null := f.nulls[i]
			tail := null.Tail
			if len(f.statistics) > 1 {
				tail = null.FarTail
			}
			pValueOf := func(value float64) float64 { return adjusted(adjusted(tail(value), f.correlations), a.between) }
			observed := s.value(a.x)
			pValue := pValueOf(observed)
			// Where p-values underflow to zero, the distance from the mean still tells them apart.
			score := (observed - null.Mean) * (observed - null.Mean) / null.Variance
			if best.Statistic == nil || pValue < best.PValue || (pValue == 0 && score > bestScore) {
				best = Result{Statistic: s, Observed: observed, PValue: pValue, nullVariance: null.Variance}
				bestPValueOf, bestMean, bestScore = pValueOf, null.Mean, score
			}
		}
	}
	best.Threshold = criticalValue(bestPValueOf, bestMean)
	return best
}

// criticalValue finds the statistic whose p-value is level, by bisection. mean is that of its null distribution.
func criticalValue(pValueOf func(float64) float64, mean float64) float64 {
	// Even χ²(1), the most skewed case, seldom reaches ten times its mean. Twenty halvings leave five digits.
	const reach, halvings = 10, 20
	low, high := mean, reach*mean
	for range halvings {
		if middle := (low + high) / 2; pValueOf(middle) > level {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// adjusted returns the chance that the least of several p-values is at most p. On a normal scale, the first is
// correlated with each of the others as given, and they are correlated with each other only through it.
func adjusted(p float64, correlations []float64) float64 {
	const (
		// Below this, the integral underflows, and Bonferroni's bound serves.
		tiny = 1e-200
		// The integral has this many steps, and ends this many standard deviations below the mean.
		steps, reach = 64, 5
		// maxCorrelation keeps the conditional variance above zero.
		maxCorrelation = 0.999
	)
	if len(correlations) == 0 || p < tiny || p >= 1 {
		return min(1, p*float64(1+len(correlations)))
	}
	z := -mathext.NormalQuantile(p)
	chance, width := p, max(z, 0)+reach
	for i := range steps {
		// This adds the chance that the first score is t, below z, while another exceeds z.
		t, another := z-width*(float64(i)+0.5)/steps, 0.0
		for _, rho := range correlations {
			rho = min(rho, maxCorrelation)
			another += (1 - another) * estimator.NormalTail((z-rho*t)/math.Sqrt(1-rho*rho))
		}
		chance += another * math.Exp(-t*t/2) / math.Sqrt(2*math.Pi) * width / steps
	}
	return min(1, chance)
}
