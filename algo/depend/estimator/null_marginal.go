package estimator

import (
	"math"

	"unblend/algo/internal/kernel"
)

// An overlap is the mean product of two kernel matrices of one variable, split as G = a + (m(i) − a) + (m(j) − a) + rest.
// In the paper's terms the parts are d, c − d and b − 2c + d. Built from them, V has no terms that cancel.
type overlap struct{ constant, side, rest float64 }

// marginal holds the moments of one variable's kernel matrix, from which the null distribution follows.
type marginal struct {
	// a is the mean of the kernel matrix.
	a float64
	// kurtosis says how unevenly the samples contribute to the statistic. About one sample in this many does.
	kurtosis float64
	// own is at the statistic's bandwidth, other is at a second one, and cross is between the two.
	own, other, cross overlap
}

func marginalsOf(x *Standardised, k Kernel, bandwidth, other float64) []marginal {
	var line grid
	var one Standardised
	marginals := make([]marginal, len(x.Z))
	for v := range marginals {
		marginals[v] = marginalOf(&line, one.Choose(x, v), k, bandwidth, other)
	}
	return marginals
}

// marginalOf finds the moments of the one variable x. It sums over the weighted nodes of line instead of over samples.
func marginalOf(line *grid, x *Standardised, k Kernel, bandwidth, other float64) marginal {
	spacing := FineStep * min(k.Width()*min(bandwidth, other), 1)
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
	a, count := kernel.Dot(weights, m), float64(x.Count)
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
	const rounding = 1e-9
	if 1-a > rounding {
		result.kurtosis = 1 + 4*result.own.side/((1-a)*(1-a))
	}
	return result
}
