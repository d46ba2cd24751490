package depend

import (
	"math"

	"unblend/algo/internal/kernel"
)

// The kernels' integrals and the standard deviations cancel between the entropies in Î, so both estimators omit them.

// gridInformation computes Î on a grid. The marginals use the same nodes, which cancels most of the grid's error.
type gridInformation struct {
	gridEntropy
	lines [maxGridVariables]gridEntropy
}

// fit lays a fine grid, or a coarser one where that is too slow, and reports whether it is small enough to use.
func (e *gridInformation) fit(x *standardised, bandwidth float64) bool {
	for step := fineDensityStep; step < coarseDensityStep; step *= 1.25 {
		if e.prepare(x, bandwidth, step) && e.nodes() <= maxNodes/8 {
			return true
		}
	}
	return e.prepare(x, bandwidth, coarseDensityStep)
}

// value returns Î of x, for which the grid was prepared. It sets slope, unless that is nil, to N times the gradient.
func (e *gridInformation) value(x *standardised, slope [][]float64) float64 {
	e.fill(x)
	value := -e.entropy(x.count)
	for k := range e.axes {
		l := &e.lines[k]
		l.axes, l.mass, l.taps = e.axes[k:k+1], e.marginals[k], e.taps
		value += l.entropy(x.count)
	}
	if slope != nil {
		e.differentiate(-1)
		for k := range e.axes {
			e.lines[k].differentiate(-1)
			e.subtractAlong(e.field, e.lines[k].field, k)
		}
		e.slopes(slope, e.field, x.z)
	}
	return value
}

// pairInformation computes Î for any number of variables, with the joint density summed over pairs of samples.
type pairInformation struct {
	ring
	line          gridEntropy
	one           standardised
	density, logs []float64
}

// meanLog returns the mean logarithm of e.density.
func (e *pairInformation) meanLog() float64 {
	e.logs = resized(e.logs, len(e.density))
	kernel.Log(e.logs, e.density)
	return mean(e.logs)
}

// exact returns Î of x, which is in memory, with every density summed over all pairs.
func (e *pairInformation) exact(x *standardised, bandwidth float64) float64 {
	e.set(Gaussian, math.Sqrt2*bandwidth, x.z)
	e.density = resized(e.density, x.count)
	e.rowMeans(e.density, e.u)
	value := e.meanLog()
	for k := range e.u {
		e.rowMeans(e.density, e.u[k:k+1])
		value -= e.meanLog()
	}
	return value
}

// value is as exact, with the marginals on lines. It sets slope, unless that is nil, to N times the gradient.
func (e *pairInformation) value(x *standardised, bandwidth float64, slope [][]float64) float64 {
	e.set(Gaussian, math.Sqrt2*bandwidth, x.z)
	e.density = resized(e.density, x.count)
	e.rowMeans(e.density, e.u)
	value := e.meanLog()
	if slope == nil {
		for k := range x.z {
			value += e.line.ofOne(e.one.choose(x, k), bandwidth, nil)
		}
		return value
	}
	// A sample moves the density at itself, and at every other.
	kernel.Reciprocal(e.density, e.density)
	for _, row := range slope {
		clear(row)
	}
	e.field(nil, slope, x.z, nil, x.count)
	for k, row := range slope {
		kernel.Product(row, row, e.density)
		value += e.line.ofOne(e.one.choose(x, k), bandwidth, e.logs)
		kernel.AddScaled(row, e.logs, 1)
	}
	e.field(nil, slope, x.z, e.density, x.count)
	return value
}
