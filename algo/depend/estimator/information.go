package estimator

import (
	"math"

	"unblend/algo/internal/kernel"
)

// The kernels' integrals and the standard deviations cancel between the entropies in Î, so both estimators omit them.

// maxFineNodes is the most nodes of a grid that is finer than it has to be. A density needs several arrays of that size.
const maxFineNodes = maxNodes / 8

// InformationOnGrid returns Î of x. It reports false if no grid holds x, or if summing over all pairs is quicker.
func InformationOnGrid(x *Standardised, bandwidth float64) (float64, bool) {
	var e gridInformation
	count := float64(x.Count)
	if !e.fit(x, bandwidth) || e.filterWork(e.taps) >= count*count*PairWork(len(x.Low)) {
		return 0, false
	}
	return e.value(x, nil), true
}

// InformationByPairs returns Î of x, which is in memory, with the joint density summed over all pairs.
// onProgress, unless nil, hears what share is done.
func InformationByPairs(x *Standardised, bandwidth float64, onProgress func(float64)) float64 {
	e := pairInformation{ring: ring{onProgress: onProgress}}
	return e.value(x, bandwidth, nil)
}

// ExactInformation is InformationByPairs with the marginal densities summed over all pairs too.
func ExactInformation(x *Standardised, bandwidth float64, onProgress func(float64)) float64 {
	e := pairInformation{ring: ring{onProgress: overPasses(onProgress, len(x.Z)+1)}}
	return e.exact(x, bandwidth)
}

// gridInformation computes Î on a grid. The marginals use the same nodes, which cancels most of the grid's error.
type gridInformation struct {
	gridEntropy
	lines [MaxGridVariables]gridEntropy
}

// fit lays a fine grid, or a coarser one where that is too slow, and reports whether it is small enough to use.
func (e *gridInformation) fit(x *Standardised, bandwidth float64) bool {
	for step := fineDensityStep; step < coarseDensityStep; step *= coarsening {
		if e.prepare(x, bandwidth, step) && e.nodes() <= maxFineNodes {
			return true
		}
	}
	return e.prepare(x, bandwidth, coarseDensityStep)
}

// value returns Î of x, for which the grid was prepared. It sets slope, unless that is nil, to N times the gradient.
func (e *gridInformation) value(x *Standardised, slope [][]float64) float64 {
	e.fill(x)
	value := -e.entropy(x.Count)
	for k := range e.axes {
		l := &e.lines[k]
		l.axes, l.mass, l.taps = e.axes[k:k+1], e.marginals[k], e.taps
		value += l.entropy(x.Count)
	}
	if slope != nil {
		e.differentiate(-1)
		for k := range e.axes {
			e.lines[k].differentiate(-1)
			e.subtractAlong(e.field, e.lines[k].field, k)
		}
		e.slopes(slope, e.field, x.Z)
	}
	return value
}

// pairInformation computes Î for any number of variables, with the joint density summed over pairs of samples.
type pairInformation struct {
	ring
	line          gridEntropy
	one           Standardised
	density, logs []float64
}

// meanLog returns the mean logarithm of e.density.
func (e *pairInformation) meanLog() float64 {
	e.logs = resized(e.logs, len(e.density))
	kernel.Log(e.logs, e.density)
	return kernel.Mean(e.logs)
}

// exact returns Î of x, which is in memory, with every density summed over all pairs.
func (e *pairInformation) exact(x *Standardised, bandwidth float64) float64 {
	e.set(Gaussian, math.Sqrt2*bandwidth, x.Z)
	e.density = resized(e.density, x.Count)
	e.rowMeans(e.density, e.u)
	value := e.meanLog()
	for k := range e.u {
		e.rowMeans(e.density, e.u[k:k+1])
		value -= e.meanLog()
	}
	return value
}

// value is as exact, with the marginals on lines. It sets slope, unless that is nil, to N times the gradient.
func (e *pairInformation) value(x *Standardised, bandwidth float64, slope [][]float64) float64 {
	e.set(Gaussian, math.Sqrt2*bandwidth, x.Z)
	e.density = resized(e.density, x.Count)
	e.rowMeans(e.density, e.u)
	value := e.meanLog()
	if slope == nil {
		for k := range x.Z {
			value += e.line.ofOne(e.one.Choose(x, k), bandwidth, nil)
		}
		return value
	}
	// A sample moves the density at itself, and at every other.
	kernel.Reciprocal(e.density, e.density)
	for _, row := range slope {
		clear(row)
	}
	e.field(nil, slope, x.Z, nil, x.Count)
	for k, row := range slope {
		kernel.Product(row, row, e.density)
		value += e.line.ofOne(e.one.Choose(x, k), bandwidth, e.logs)
		kernel.AddScaled(row, e.logs, 1)
	}
	e.field(nil, slope, x.Z, e.density, x.Count)
	return value
}
