package depend

import "unblend/algo/internal/kernel"

// An estimator of Q̂ has been given data, and can say how each sample bears on the estimate.
type estimator interface {
	// influence sets value, which may be nil, to the derivative of Q̂ with respect to the weight of a sample at
	// each of the points z, up to a constant. It sets slope to the gradient of that, which at a sample
	// is N times the gradient of Q̂.
	influence(value []float64, slope, z [][]float64)
}

// The spacings of a grid for Q̂, in widths of the kernel.
const (
	fineStep     = 1. / 6
	accurateStep = 1. / 3.5
	coarseStep   = 1. / 2.5
)

// gridQuadratic computes Q̂ = ½ ⟨D, GD⟩, where D is the joint mass less the product of its marginals.
type gridQuadratic struct {
	grid
	spline splineTaps
	taps   taps
	step   float64
	// field is GD, and once centred the influence.
	field   []float64
	centred bool
	average [maxGridVariables][]float64
}

// prepare lays a grid with the given step, and reports whether it is small enough to use.
func (q *gridQuadratic) prepare(x *standardised, k Kernel, bandwidth, step float64) bool {
	// Under a wide kernel, Q̂ is a small difference that needs the data itself resolved.
	spacing := step * min(k.width()*bandwidth, 2)
	if !q.lay(x, spacing, 0) {
		return false
	}
	cells := 0
	for v := range q.axes {
		cells = max(cells, len(q.axes[v].node))
	}
	q.taps, q.step = q.spline.of(k, spacing/bandwidth, 2, cells), step
	return true
}

// fit is prepare with the finest step, from finest on, whose filter is within budget, or else with the coarsest.
func (q *gridQuadratic) fit(x *standardised, k Kernel, bandwidth, finest, budget float64) bool {
	for step := finest; step < coarseStep; step *= 1.25 {
		if q.prepare(x, k, bandwidth, step) && q.filterWork(q.taps) <= budget {
			return true
		}
	}
	return q.prepare(x, k, bandwidth, coarseStep)
}

// spreadWork is about the cost of spreading one sample over a grid, in multiplications.
func spreadWork(variables int) float64 { return float64(int(4) << (2 * variables)) }

// work is about the cost of value for count samples, in multiplications.
func (q *gridQuadratic) work(count int) float64 {
	return q.filterWork(q.taps) + float64(count)*spreadWork(len(q.axes))
}

func (q *gridQuadratic) value(x *standardised) float64 {
	q.fill(x)
	q.subtractProduct(q.mass)
	q.field, q.centred = q.filter(q.field, q.mass, q.taps), false
	return kernel.Dot(q.mass, q.field) / 2
}

func (q *gridQuadratic) influence(value []float64, slope, z [][]float64) {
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
		q.read(value, q.field, z, -1)
	}
	q.slopes(slope, q.field, z)
}
