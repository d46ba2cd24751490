package estimator

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Null is the distribution of NQ̂ under independence: the paper's γχ²(β) law, section 2.2.3.
type Null struct {
	Mean, Variance float64
	// Correlation is that of the statistic with the statistic at a second bandwidth.
	Correlation float64
	// CloseShare is Πb, about the share of the pairs of samples that are close in every variable.
	CloseShare float64
	// Reliable is whether there are enough samples for this approximation.
	Reliable bool
}

// Tail returns the chance of a statistic at least so large.
func (n Null) Tail(statistic float64) float64 {
	if !(n.Variance > 0 && n.Mean > 0 && statistic > 0) {
		return 1
	}
	return mathext.GammaIncRegComp(n.Mean*n.Mean/n.Variance, statistic*n.Mean/n.Variance)
}

// skewExponent is the power of one variable's excess skew that FarTail applies. TestStudyLevel holds its level with it.
const skewExponent = 1.25

// FarTail is Tail for the least of several p-values, which must be right well beyond the 5% point.
// There γχ² is too light, as it has less skew than the true sum of weighted χ²(1).
// This uses a shifted gamma distribution with the same mean and variance, and more skew.
func (n Null) FarTail(statistic float64) float64 {
	// If the weights fall geometrically, their sum has 4/(3 + 1/β) times the skew of γχ²(β).
	inverseDegrees := min(1, n.Variance/(2*n.Mean*n.Mean))
	skew := math.Pow(4/(3+inverseDegrees), skewExponent)
	return Null{Mean: n.Mean / skew, Variance: n.Variance}.Tail(statistic - n.Mean + n.Mean/skew)
}

// The approximation is asymptotic. With less than any of these, its level strays from 5%.
const (
	// MinNullSamples is the least number of samples.
	MinNullSamples = 200
	// minEffectiveSamples is the least number that contribute to the statistic in the two most uneven variables.
	minEffectiveSamples = 15
	// MinClosePairs is the least number of pairs of samples that are close in every variable.
	MinClosePairs = 100
)

// NullOf returns the null distribution for x, which is in memory: of NQ̂, or if pairwise of its sum over the pairs
// of variables. other is the second bandwidth, for the correlation.
func NullOf(x *Standardised, k Kernel, bandwidth, other float64, pairwise bool) Null {
	marginals := marginalsOf(x, k, bandwidth, other)
	null := Null{CloseShare: 1}
	var otherVariance, covariance float64
	count := float64(x.Count)
	add := func(group ...marginal) {
		null.Mean += nullMean(group, count)
		null.Variance += nullCovariance(group, func(m marginal) overlap { return m.own })
		otherVariance += nullCovariance(group, func(m marginal) overlap { return m.other })
		covariance += nullCovariance(group, func(m marginal) overlap { return m.cross })
		share := 1.0
		for _, m := range group {
			share *= m.own.constant + 2*m.own.side + m.own.rest
		}
		null.CloseShare = min(null.CloseShare, share)
	}
	if pairwise {
		for v := range marginals {
			for w := range v {
				add(marginals[v], marginals[w])
			}
		}
	} else {
		add(marginals...)
	}
	if covariance > 0 {
		null.Correlation = covariance / math.Sqrt(null.Variance) / math.Sqrt(otherVariance)
	}
	slices.SortFunc(marginals, func(a, b marginal) int { return cmp.Compare(b.kurtosis, a.kurtosis) })
	effectiveSamples := count / (marginals[0].kurtosis * marginals[1].kurtosis)
	closePairs := null.CloseShare * count * count / 2
	null.Reliable = count >= MinNullSamples && effectiveSamples >= minEffectiveSamples && closePairs >= MinClosePairs && null.Variance > 0
	return null
}

// PairNulls returns a function that gives the mean and the variance of the null distribution of NQ̂
// for any two variables of x, which is in memory.
func PairNulls(x *Standardised, k Kernel, bandwidth float64) func(first, second int) Null {
	marginals := marginalsOf(x, k, bandwidth, bandwidth)
	return func(first, second int) Null {
		pair := []marginal{marginals[first], marginals[second]}
		return Null{Mean: nullMean(pair, float64(x.Count)), Variance: nullCovariance(pair, func(m marginal) overlap { return m.own })}
	}
}

// nullMean returns the paper's E: the terms of the expanded product Π(a + (1 − a)) that have two or more factors 1 − a.
// Those with just two are weighted as they are in the exact mean over permutations.
func nullMean(group []marginal, count float64) float64 {
	none, one, two, more := 1.0, 0.0, 0.0, 0.0
	for _, m := range group {
		t := 1 - m.a
		none, one, two, more = none*m.a, one*m.a+none*t, two*m.a+one*t, more+two*t
	}
	return (two*count/(count-1) + more) / 2
}

// nullCovariance returns the paper's V: the terms of the product of the overlaps in which two or more variables
// depend on each of the samples i and j.
func nullCovariance(group []marginal, of func(marginal) overlap) float64 {
	terms := [3][3]float64{{1}}
	for _, m := range group {
		var next [3][3]float64
		o := of(m)
		for i, row := range terms {
			for j, term := range row {
				next[i][j] += term * o.constant
				next[min(i+1, 2)][j] += term * o.side
				next[i][min(j+1, 2)] += term * o.side
				next[min(i+1, 2)][min(j+1, 2)] += term * o.rest
			}
		}
		terms = next
	}
	return terms[2][2] / 2
}

// NormalTail returns the chance that a standard normal variable exceeds z.
func NormalTail(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }
