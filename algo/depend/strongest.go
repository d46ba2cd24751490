package depend

import (
	"math"

	"unblend/algo/samples"
)

// Pair is two variables, and how dependent they are.
type Pair struct {
	// First and Second count from 0.
	First, Second int
	// Strength is Q̂ less its mean under independence, as a share of the most that it could be.
	// For normal variables it is about a third of their squared correlation, while that is weak.
	Strength float64
	// PValue is from the law, and allows for the number of pairs. It takes the samples as independent draws.
	PValue float64
}

// Dependent reports whether the pair's dependence is both beyond doubt and more than slight.
func (p Pair) Dependent() bool { return p.PValue < 1e-3 && p.Strength > 0.005 }

// strongestLimit is the most samples that Strongest looks at.
const strongestLimit = 1 << 12

// Strongest is a quick look at whether the rows of y are still dependent: it returns the most dependent pair.
// Rows that are constant are passed over. With no pair left, the strength is 0 and the p-value 1.
func Strongest(y samples.Matrix) Pair {
	best := Pair{PValue: 1}
	if len(y) < 2 {
		return best
	}
	z := samples.Subsample(y, strongestLimit, newRand(0))
	var line grid
	var kept []int
	var rows []*standardised
	var marginals []marginal
	for k := range z {
		if x := new(standardised); len(z[k]) >= MinSamples && x.set(z[k:k+1]) {
			kept, rows, marginals = append(kept, k), append(rows, x), append(marginals, marginalOf(&line, x, Gaussian, 1, 1))
		}
	}
	var q gridQuadratic
	count, pairs := float64(len(z[0])), float64(len(kept)*(len(kept)-1)/2)
	for j, b := range rows {
		for i, a := range rows[:j] {
			two := &standardised{
				z: samples.Matrix{a.z[0], b.z[0]}, count: a.count,
				low: []float64{a.low[0], b.low[0]}, high: []float64{a.high[0], b.high[0]},
			}
			q.prepare(two, Gaussian, 1, criterionStep)
			group := []marginal{marginals[i], marginals[j]}
			null := law{mean: nullMean(group, count), variance: nullCovariance(group, func(m marginal) overlap { return m.own })}
			value := q.value(two)
			// Q̂ is at most the geometric mean of each variable's with itself, which is √(V/2).
			if strength := min(1, (value-null.mean/count)/math.Sqrt(null.variance/2)); strength > best.Strength {
				best = Pair{kept[i], kept[j], strength, min(1, pairs*null.tail(count*value))}
			}
		}
	}
	return best
}

// TestPairs is the quickest test, for use inside a search. It returns NQ̂ summed over the pairs of y's rows with the
// Gaussian kernel, its mean under independence, and the law's p-value. It takes the samples as independent draws.
// All three are NaN if a row is constant or not finite.
func TestPairs(y [][]float64, bandwidth float64) (observed, expected, pValue float64) {
	var x standardised
	if !x.set(y) {
		return math.NaN(), math.NaN(), math.NaN()
	}
	s := statistic{bandwidth: bandwidth, count: x.count, pairwise: true, step: criterionStep}
	observed, null := s.value(&x), lawOf(&x, Gaussian, bandwidth, bandwidth, true)
	return observed, null.mean, null.tail(observed)
}
