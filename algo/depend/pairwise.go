package depend

import (
	"math"

	"unblend/algo/depend/estimator"
	"unblend/algo/depend/independence"
	"unblend/algo/samples"
)

// Pair is two variables, and how dependent they are.
type Pair struct {
	// First and Second count from 0.
	First, Second int
	// Strength is Q̂ less its mean under independence, as a share of the most that it could be.
	// For normal variables it is about a third of their squared correlation, while that is weak.
	Strength float64
	// PValue is from the asymptotic null distribution, and allows for the number of pairs.
	// It takes the samples as independent draws.
	PValue float64
}

const (
	// clearPValue is far below the usual 5%, because samples are seldom quite independent draws.
	clearPValue = 1e-3
	// slightStrength is that of a correlation of about 0.12. Enough samples prove less than that, but it seldom matters.
	slightStrength = 0.005
	// strongestSamples is the most samples that Strongest uses. They are enough to prove a slightStrength.
	strongestSamples = 1 << 12
)

// Dependent reports whether the pair's dependence is both beyond doubt and more than slight.
func (p Pair) Dependent() bool { return p.PValue < clearPValue && p.Strength > slightStrength }

// Strongest is a quick test of whether the rows of y are still dependent: it returns the most dependent pair.
// Rows that are constant are left out. With no pair left, the strength is 0 and the p-value 1.
func Strongest(y samples.Matrix) Pair {
	best := Pair{PValue: 1}
	if len(y) < 2 {
		return best
	}
	var x, two estimator.Standardised
	var rows samples.Matrix
	var numbers []int
	for k, row := range samples.Subsample(y, strongestSamples, newRand(0)) {
		if len(row) >= MinSamples && x.Set([][]float64{row}) {
			rows, numbers = append(rows, row), append(numbers, k)
		}
	}
	if len(rows) < 2 {
		return best
	}
	x.Set(rows)
	const bandwidth = 1
	var q estimator.GridQuadratic
	nullOf := estimator.PairNulls(&x, Gaussian, bandwidth)
	count, pairs := float64(x.Count), float64(len(rows)*(len(rows)-1)/2)
	for j := range rows {
		for i := range j {
			q.Prepare(two.Choose(&x, i, j), Gaussian, bandwidth, estimator.CriterionStep)
			value, null := q.Value(&two), nullOf(i, j)
			// Q̂ is at most the geometric mean of each variable's Q̂ with itself, which is √(V/2).
			strength := min(1, (value-null.Mean/count)/math.Sqrt(null.Variance/2))
			if strength > best.Strength {
				best = Pair{numbers[i], numbers[j], strength, min(1, pairs*null.Tail(count*value))}
			}
		}
	}
	return best
}

// TestPairs is the quickest test, for use inside a search. It returns NQ̂ summed over the pairs of y's rows with the
// Gaussian kernel, its mean under independence, and the asymptotic p-value. It takes the samples as independent draws.
// All three are NaN if a row is constant or not finite.
func TestPairs(y [][]float64, bandwidth float64) (observed, expected, pValue float64) {
	var x estimator.Standardised
	if !x.Set(y) {
		return math.NaN(), math.NaN(), math.NaN()
	}
	observed = independence.PairwiseStatistic(&x, bandwidth)
	null := estimator.NullOf(&x, Gaussian, bandwidth, bandwidth, true)
	return observed, null.Mean, null.Tail(observed)
}
