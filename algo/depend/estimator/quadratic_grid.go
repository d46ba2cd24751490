package estimator

import (
	"math"

	"unblend/algo/internal/kernel"
)

// Influential is an estimator of Q̂ that has been given data, and has an influence function.
type Influential interface {
	// Influence sets value, which may be nil, to the derivative of Q̂ with respect to the weight of a sample at
	// each of the points z, up to a constant. It sets slope to the gradient of that, which at a sample
	// is N times the gradient of Q̂.
	Influence(value []float64, slope, z [][]float64)
}

// The spacings of a grid for Q̂, in widths of the kernel. The error grows as the fourth power of the spacing.
const (
	FineStep     = 1. / 6
	accurateStep = 1. / 3.5
	CoarseStep   = 1. / 2.5
)

// coarsening is the ratio between the spacings that are tried in turn. It about halves the nodes of three variables.
const coarsening = 1.25

// maxResolved is the widest kernel, in standard deviations, that a grid's spacing follows. Under a wider one, Q̂ is
// a small difference of large terms, which needs the data's own spread to be resolved.
const maxResolved = 2

// GridQuadratic computes Q̂ = ½ ⟨D, GD⟩, where D is the joint mass less the product of its marginals.
type GridQuadratic struct {
	grid
	spline splineTaps
	taps   taps
	// Step is the spacing of the grid that was last laid.
	Step float64
	// field is GD, and once centred the influence.
	field   []float64
	centred bool
	average [MaxGridVariables][]float64
}

// Prepare lays a grid with the given step, and reports whether it is small enough to use.
func (q *GridQuadratic) Prepare(x *Standardised, k Kernel, bandwidth, step float64) bool {
	spacing := step * min(k.Width()*bandwidth, maxResolved)
	if !q.lay(x, spacing, 0) {
		return false
	}
	cells := 0
	for v := range q.axes {
		cells = max(cells, len(q.axes[v].node))
	}
	q.taps, q.Step = q.spline.of(k, spacing/bandwidth, 2, cells), step
	return true
}

// Fit is Prepare with the finest step, from finest on, whose filter is within budget, or else with the coarsest.
func (q *GridQuadratic) Fit(x *Standardised, k Kernel, bandwidth, finest, budget float64) bool {
	for step := finest; step < CoarseStep; step *= coarsening {
		if q.Prepare(x, k, bandwidth, step) && q.filterWork(q.taps) <= budget {
			return true
		}
	}
	return q.Prepare(x, k, bandwidth, CoarseStep)
}

// SpreadWork is about the cost of spreading one sample over a grid, in multiplications.
func SpreadWork(variables int) float64 {
	const workPerNode = 4
	return workPerNode * math.Pow(stencilLen, float64(variables))
}

// Work is about the cost of Value for count samples, in multiplications.
func (q *GridQuadratic) Work(count int) float64 {
	return q.filterWork(q.taps) + float64(count)*SpreadWork(len(q.axes))
}

// Value returns Q̂ of x, for which the grid was prepared.
func (q *GridQuadratic) Value(x *Standardised) float64 {
	q.fill(x)
	q.subtractProduct(q.mass)
	q.field, q.centred = q.filter(q.field, q.mass, q.taps), false
	return kernel.Dot(q.mass, q.field) / 2
}

// Influence implements [Influential] for the data of the last Value.
func (q *GridQuadratic) Influence(value []float64, slope, z [][]float64) {
	if !q.centred {
		// A sample moves the marginals too.
		for k := range q.axes {
			q.average[k] = q.averageOnto(q.average[k], q.field, k)
		}
		for k := range q.axes {
			q.subtractAlong(q.field, q.average[k], k)
		}
		q.centred = true
	}
	if value != nil {
		clear(value)
		q.read(value, q.field, z, noAxis)
	}
	q.slopes(slope, q.field, z)
}
