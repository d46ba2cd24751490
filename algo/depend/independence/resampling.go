package independence

import (
	"cmp"
	"math"
	"slices"

	"unblend/algo/depend/estimator"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// resampleBudget is about the most multiplications that one statistic of one resample takes: under a millisecond.
	resampleBudget = 1 << 20
	// MaxPermuted is the most samples that are permuted. With more, the asymptotic test is as good and far quicker.
	MaxPermuted = 1 << 17
	// The usual number of resamples gives p-values down to 0.001, and the number for slow ones down to 0.005.
	usualResamples, slowResamples = 999, 199
	// rounding is the relative difference below which two statistics count as equal.
	rounding = 1e-6
)

// planResampled returns the statistics of x that are quick enough to repeat.
func planResampled(x *estimator.Standardised, o Settings) []*Statistic {
	joint, pairwise := plan(x, o, estimator.CoarseStep, resampleBudget)
	if pairwise != nil {
		joint = joint[:1]
	} else if joint[0].Count < x.Count {
		joint, _ = plan(x, o, estimator.CoarseStep, overspend*resampleBudget)
	}
	return slices.Concat(joint, pairwise)
}

// Permutation tests x against random permutations of each variable's samples. It reorders the samples of x.
func Permutation(x *estimator.Standardised, o Settings) Result {
	x = x.Shuffle(MaxPermuted, o.Rand).First(MaxPermuted)
	if x.Count > gramLimit || len(x.Z)*x.Count*x.Count > estimator.MaxHeld/2 {
		return Resampled(x, o, func(z samples.Matrix) {
			// The first variable moves too, so that a statistic on the first samples has the same distribution each time.
			for k := range z {
				x.WithSamples(z[k:k+1]).Shuffle(x.Count, o.Rand)
			}
		})
	}
	statistics := slices.DeleteFunc(planResampled(x, o), func(s *Statistic) bool { return s.Pairwise })
	for _, s := range statistics {
		s.Count = x.Count
	}
	g := newGrams(x, statistics)
	return rank(x, statistics, o, g.work(), func(dst []float64) {
		g.values(dst)
		g.permute(o.Rand)
	})
}

// Resampled tests x against copies in which the variables are independent.
// resample overwrites z, which holds x or the last such copy, with a new one.
func Resampled(x *estimator.Standardised, o Settings, resample func(z samples.Matrix)) Result {
	statistics := planResampled(x, o)
	work := 0.0
	for _, s := range statistics {
		work += s.work
	}
	current := x.WithSamples(samples.ReadAll(x.Z))
	return rank(x, statistics, o, work, func(dst []float64) {
		for i, s := range statistics {
			dst[i] = s.value(current)
		}
		resample(current.Z)
	})
}

// rank finds p = (1 + b)/(1 + B), where b of the B resamples look at least as dependent as x.
//
// next takes about work multiplications. It sets the statistics of x on its first call, and those of a new resample
// on each later one. The data and every resample are each scored by their highest statistic, so the level is exact.
func rank(x *estimator.Standardised, statistics []*Statistic, o Settings, work float64, next func(dst []float64)) Result {
	resamples := cmp.Or(o.Resamples, usualResamples)
	if work > 2*resampleBudget {
		resamples = cmp.Or(o.Resamples, slowResamples)
	}
	// Each row is a statistic. Its first value is that of the data.
	values, current := samples.NewMatrix(len(statistics), 1+resamples), make([]float64, len(statistics))
	for b := range 1 + resamples {
		next(current)
		for i, value := range current {
			values[i][b] = value
		}
		if o.OnProgress != nil {
			o.OnProgress(float64(b) / float64(resamples))
		}
	}

	scales := make([]scoreScale, len(values))
	scores, best := slices.Repeat([]float64{math.Inf(-1)}, 1+resamples), 0
	for i, row := range values {
		scales[i] = scoreScaleOf(row)
		if scales[i].score(row[0]) > scores[0] {
			best = i
		}
		for b, value := range row {
			scores[b] = max(scores[b], scales[i].score(value))
		}
	}
	observedScore, nullScores := scores[0], scores[1:]
	slices.Sort(nullScores)
	lower, _ := slices.BinarySearch(nullScores, observedScore-rounding)
	rejected := max(1, int(level*float64(1+resamples)))
	r := Result{
		Statistic: statistics[best], Resamples: resamples, nullVariance: kernel.Variance(values[best][1:]),
		PValue:    float64(1+resamples-lower) / float64(1+resamples),
		Threshold: scales[best].value(nullScores[resamples-rejected] + rounding),
	}
	for _, s := range statistics {
		r.MostSamples = max(r.MostSamples, s.Count)
	}
	// The statistic is reported from a finer grid than the resamples needed, and the threshold is scaled to match.
	r.Observed = r.fineValue(x)
	if coarse := values[best][0]; coarse > 0 {
		r.Threshold *= r.Observed / coarse
	}
	return r
}

// A scoreScale makes statistics comparable, by standardising their cube roots. The cube root of γχ² is nearly normal.
type scoreScale struct{ mean, deviation float64 }

func scoreScaleOf(values []float64) scoreScale {
	roots := make([]float64, len(values))
	for b, value := range values {
		roots[b] = math.Cbrt(value)
	}
	mean := kernel.Mean(roots)
	// The floors keep rounding from counting, and zero from dividing, where no resample changes the statistic.
	const leastDeviation = 1e-100
	return scoreScale{mean, max(math.Sqrt(kernel.Variance(roots)), rounding*mean, leastDeviation)}
}

func (s scoreScale) score(value float64) float64 { return (math.Cbrt(value) - s.mean) / s.deviation }

func (s scoreScale) value(score float64) float64 {
	root := s.mean + s.deviation*score
	return root * root * root
}
