package depend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"unblend/algo/internal/kernel"
)

// A law is the γχ²(β) law of NQ̂ under independence, section 2.2.3.
type law struct {
	mean, variance float64
	// correlation is with the statistic at a second bandwidth.
	correlation float64
	// closeShare is Πb, about the share of the pairs of samples that are close in every variable.
	closeShare float64
	// holds is whether there are enough samples for it.
	holds bool
}

// tail returns the chance of a statistic at least so large.
func (l law) tail(statistic float64) float64 {
	if !(l.variance > 0 && l.mean > 0 && statistic > 0) {
		return 1
	}
	return mathext.GammaIncRegComp(l.mean*l.mean/l.variance, statistic*l.mean/l.variance)
}

// farTail is tail for the least of several p-values, which must be right well beyond the 5% point. There γχ² is too light,
// as it has less skew than the true sum of weighted χ²(1). This law has the same mean and variance, and more skew.
func (l law) farTail(statistic float64) float64 {
	// Weights that fall geometrically give each variable this factor. The level study sets the exponent.
	skew := math.Pow(4/(3+min(1, l.variance/(2*l.mean*l.mean))), 1.25)
	return law{mean: l.mean / skew, variance: l.variance}.tail(statistic - l.mean + l.mean/skew)
}

// An overlap is the mean product of two kernel matrices of one variable, split as G = a + (m(i) − a) + (m(j) − a) + rest.
// In the paper's terms the parts are d, c − d and b − 2c + d. Built from them, V has no terms that cancel.
type overlap struct{ constant, side, rest float64 }

// marginal is what the law needs of one variable.
type marginal struct {
	a float64
	// kurtosis says how unevenly the samples bear on the statistic: about one in so many counts.
	kurtosis float64
	// own and other are at the two bandwidths, and cross is between them.
	own, other, cross overlap
}

// The law holds with so many samples, so many that count in any two variables, and so many pairs that are close.
const (
	lawSamples = 200
	lawTelling = 15
	lawPairs   = 100
)

// lawOf returns the law for x, which is in memory, of Q̂ or of its sum over the pairs of variables.
func lawOf(x *standardised, k Kernel, bandwidth, other float64, pairwise bool) law {
	var line grid
	var one standardised
	marginals, kurtoses := make([]marginal, len(x.z)), make([]float64, len(x.z))
	for v := range marginals {
		marginals[v] = marginalOf(&line, one.choose(x, v), k, bandwidth, other)
		kurtoses[v] = marginals[v].kurtosis
	}
	l := law{closeShare: 1}
	var otherVariance, covariance float64
	count := float64(x.count)
	add := func(group ...marginal) {
		l.mean += nullMean(group, count)
		l.variance += nullCovariance(group, func(m marginal) overlap { return m.own })
		otherVariance += nullCovariance(group, func(m marginal) overlap { return m.other })
		covariance += nullCovariance(group, func(m marginal) overlap { return m.cross })
		share := 1.0
		for _, m := range group {
			share *= m.own.constant + 2*m.own.side + m.own.rest
		}
		l.closeShare = min(l.closeShare, share)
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
		l.correlation = covariance / math.Sqrt(l.variance) / math.Sqrt(otherVariance)
	}
	slices.Sort(kurtoses)
	telling := count / (kurtoses[len(kurtoses)-1] * kurtoses[len(kurtoses)-2])
	l.holds = count >= lawSamples && telling >= lawTelling && l.closeShare*count*count/2 >= lawPairs && l.variance > 0
	return l
}

// nullMean returns E, the terms of Π(a + (1 − a)) with two or more of the second kind.
// Those with just two are weighted as they are in the exact mean over permutations.
func nullMean(group []marginal, count float64) float64 {
	none, one, two, more := 1.0, 0.0, 0.0, 0.0
	for _, m := range group {
		t := 1 - m.a
		none, one, two, more = none*m.a, one*m.a+none*t, two*m.a+one*t, more+two*t
	}
	return (two*count/(count-1) + more) / 2
}

// nullCovariance returns V, the terms of the product of the overlaps in which two or more variables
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

// marginalOf works on a line of nodes whose weights stand in for the samples of the one variable x.
func marginalOf(line *grid, x *standardised, k Kernel, bandwidth, other float64) marginal {
	spacing := fineStep * min(k.width()*min(bandwidth, other), 1)
	for !line.lay(x, spacing, interpolating.radius()) {
		spacing *= 2
	}
	line.fill(x)
	weights := line.filter(nil, line.mass, interpolating)
	radius := int(min(k.reach()*max(bandwidth, other)/spacing, float64(len(line.axes[0].node))))
	g, h := k.sampled(spacing/bandwidth, radius), k.sampled(spacing/other, radius)
	m, n := line.filter(nil, weights, g), line.filter(nil, weights, h)

	scratch, product := make([]float64, len(weights)), make(taps, len(g))
	meanProduct := func(m, n []float64) float64 {
		kernel.Product(scratch, m, n)
		return kernel.Dot(weights, scratch)
	}
	a, count := kernel.Dot(weights, m), float64(x.count)
	overlapOf := func(g, h taps, m, n []float64) overlap {
		kernel.Product(product, g, h)
		b := kernel.Dot(weights, line.filter(scratch, weights, product))
		am, an, c := kernel.Dot(weights, m), kernel.Dot(weights, n), meanProduct(m, n)
		// A sample paired with itself does not vary under permutations, and centring takes three degrees of freedom.
		return overlap{am * an, c - am*an, (b - 2*c + am*an - (1-am)*(1-an)/count) * count / (count - 3)}
	}
	result := marginal{a: a, own: overlapOf(g, g, m, m)}
	result.other, result.cross = result.own, result.own
	if other != bandwidth {
		result.other, result.cross = overlapOf(h, h, n, n), overlapOf(g, h, m, n)
	}
	// The centred kernel's diagonal is 1 − 2m + a.
	result.kurtosis = math.Inf(1)
	if 1-a > 1e-9 {
		result.kurtosis = 1 + 4*result.own.side/((1-a)*(1-a))
	}
	return result
}

// leastOf returns the chance that the least of several p-values is at most p. The first is correlated with each of
// the others as given, on a normal scale, and they with each other only through it.
func leastOf(p float64, correlations []float64) float64 {
	if len(correlations) == 0 || p < 1e-200 || p >= 1 {
		return min(1, p*float64(1+len(correlations)))
	}
	const steps = 64
	z := -mathext.NormalQuantile(p)
	chance, depth := p, max(z, 0)+5
	for i := range steps {
		// The first score is t, below z, and another exceeds z.
		t, some := z-depth*(float64(i)+0.5)/steps, 0.0
		for _, rho := range correlations {
			rho = min(rho, 0.999)
			some += (1 - some) * normalTail((z-rho*t)/math.Sqrt(1-rho*rho))
		}
		chance += some * math.Exp(-t*t/2) / math.Sqrt(2*math.Pi) * depth / steps
	}
	return min(1, chance)
}

func normalTail(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }
