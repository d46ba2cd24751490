// Package descent minimises smooth functions by L-BFGS.
//
// gonum's optimize does too, but it adds 41 KB to the module's download, hands every evaluation from one goroutine
// to another, and takes no preconditioner.
package descent

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
)

// Objective returns the value at x and overwrites gradient. Outside its domain it returns +Inf or NaN.
type Objective func(x, gradient []float64) float64

// Settings bound a descent.
type Settings struct {
	// Steps is the most steps to take.
	Steps int
	// Tolerance is the fall in value that is not worth another step.
	Tolerance float64
	// Reach is the most that any variable moves in one step. It is 1 by default.
	Reach float64
	// Precondition, if not nil, multiplies a vector in place by a positive definite guess at the inverse Hessian.
	// The guess is trusted: the descent stops as soon as it promises less than Tolerance.
	Precondition func(v []float64)
	// Visit, if not nil, sees the start and each point stepped to. It must not keep or change x.
	Visit func(x []float64, value float64)
}

// Result is how a descent ended.
type Result struct {
	// Value is the objective at the last point. It is +Inf if the start was outside the domain.
	Value float64
	// Steps counts the steps taken.
	Steps int
	// Converged is false if the steps ran out, or the start was outside the domain.
	Converged bool
}

const (
	memory     = 24   // steps remembered
	patience   = 3    // steps in a row that must each gain less than the tolerance
	backtracks = 12   // trials along one direction
	sufficient = 1e-4 // Armijo's constant

	// A failed trial shortens the step by the factor that a parabola suggests, kept within the usual safeguards.
	// Outside the domain there is no parabola.
	minShrink, maxShrink, outsideShrink = 0.1, 0.5, 0.25
)

// point is a place with the objective's value and gradient there.
type point struct {
	x, gradient []float64
	value       float64
}

// Minimise moves x downhill to a local minimum of f. The last call of f need not be at the final x.
func Minimise(f Objective, x []float64, s Settings) Result {
	here := point{x: x, gradient: make([]float64, len(x))}
	next := point{x: make([]float64, len(x)), gradient: make([]float64, len(x))}
	here.value = f(x, here.gradient)
	if !(here.value < math.Inf(1)) {
		return Result{Value: math.Inf(1)}
	}
	var past history
	for steps, idle := 0, 0; ; steps++ {
		if s.Visit != nil {
			s.Visit(x, here.value)
		}
		direction := past.direction(here.gradient, s)
		slope := kernel.Dot(direction, here.gradient)
		settled := !(slope < 0) || idle == patience || (s.Precondition != nil && -slope/2 < s.Tolerance)
		if settled || steps == s.Steps {
			return Result{here.value, steps, settled}
		}
		if !search(f, here, &next, direction, cmp.Or(s.Reach, 1)) {
			if past == nil {
				return Result{here.value, steps, true}
			}
			past = nil
			continue
		}
		if here.value-next.value > s.Tolerance {
			idle = 0
		} else {
			idle++
		}
		past.remember(here, next)
		copy(x, next.x)
		here.gradient, next.gradient, here.value = next.gradient, here.gradient, next.value
	}
}

// search backtracks along direction, by parabolas, until next is enough lower than here.
func search(f Objective, here point, next *point, direction []float64, reach float64) bool {
	slope := kernel.Dot(direction, here.gradient)
	length := min(1, reach/floats.Norm(direction, math.Inf(1)))
	for range backtracks {
		copy(next.x, here.x)
		kernel.AddScaled(next.x, direction, length)
		next.value = f(next.x, next.gradient)
		rise := next.value - here.value
		if rise <= sufficient*length*slope {
			return true
		}
		shrink := outsideShrink
		if rise < math.Inf(1) {
			shrink = min(max(-slope*length/(2*(rise-slope*length)), minShrink), maxShrink)
		}
		length *= shrink
	}
	return false
}

// secant is a step, the change of gradient over it, and their product.
type secant struct {
	step, change []float64
	curvature    float64
}

// history holds the latest secants, oldest first.
type history []secant

func (h *history) remember(from, to point) {
	s := secant{step: slices.Clone(to.x), change: slices.Clone(to.gradient)}
	kernel.AddScaled(s.step, from.x, -1)
	kernel.AddScaled(s.change, from.gradient, -1)
	s.curvature = kernel.Dot(s.step, s.change)
	if !(s.curvature > 0) {
		// The function is concave here, and the remembered curvature would keep the steps short.
		*h = nil
		return
	}
	*h = append((*h)[max(len(*h)+1-memory, 0):], s)
}

// direction is the quasi-Newton step, by the two-loop recursion.
func (h history) direction(gradient []float64, s Settings) []float64 {
	d := make([]float64, len(gradient))
	kernel.Affine(d, gradient, -1, 0)
	var shares [memory]float64
	for i, past := range slices.Backward(h) {
		shares[i] = kernel.Dot(past.step, d) / past.curvature
		kernel.AddScaled(d, past.change, -shares[i])
	}
	switch {
	case s.Precondition != nil:
		s.Precondition(d)
	case len(h) > 0:
		last := h[len(h)-1]
		kernel.Affine(d, d, last.curvature/kernel.Dot(last.change, last.change), 0)
	default:
		// Nothing is known of the scale, so the step starts long and the search shortens it.
		kernel.Affine(d, d, cmp.Or(s.Reach, 1)/floats.Norm(d, math.Inf(1)), 0)
	}
	for i, past := range h {
		kernel.AddScaled(d, past.step, shares[i]-kernel.Dot(past.change, d)/past.curvature)
	}
	return d
}
