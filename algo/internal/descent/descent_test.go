package descent

import (
	"math"
	"testing"
)

func rosenbrock(x, gradient []float64) float64 {
	a, b := 1-x[0], x[1]-x[0]*x[0]
	gradient[0], gradient[1] = -2*a-400*x[0]*b, 200*b
	return a*a + 100*b*b
}

func TestFollowsACurvedValleyDownhill(t *testing.T) {
	x, last := []float64{-1.2, 1}, math.Inf(1)
	result := Minimise(rosenbrock, x, Settings{Steps: 80, Tolerance: 1e-14, Visit: func(_ []float64, value float64) {
		if value > last {
			t.Errorf("rose from %g to %g", last, value)
		}
		last = value
	}})
	if !result.Converged || math.Hypot(x[0]-1, x[1]-1) > 1e-5 {
		t.Errorf("ended at %v: %+v", x, result)
	}
}

func TestSaysWhenTheStepsRanOut(t *testing.T) {
	if result := Minimise(rosenbrock, []float64{-1.2, 1}, Settings{Steps: 3}); result.Converged || result.Steps != 3 {
		t.Errorf("%+v", result)
	}
}

func TestStaysInsideTheDomain(t *testing.T) {
	barrier := func(x, gradient []float64) float64 {
		gradient[0] = 100 - 1/x[0]
		return 100*x[0] - math.Log(x[0])
	}
	x := []float64{0.5}
	if result := Minimise(barrier, x, Settings{Steps: 50, Tolerance: 1e-12}); !result.Converged || math.Abs(x[0]-0.01) > 1e-6 {
		t.Errorf("ended at %v: %+v", x, result)
	}
	if result := Minimise(barrier, []float64{-1}, Settings{Steps: 50}); result.Converged {
		t.Errorf("from outside: %+v", result)
	}
}

func TestAnExactPreconditionerNeedsOneStep(t *testing.T) {
	bowl := func(x, gradient []float64) float64 {
		gradient[0], gradient[1] = x[0], 1e6*x[1]
		return (x[0]*x[0] + 1e6*x[1]*x[1]) / 2
	}
	result := Minimise(bowl, []float64{1, 1}, Settings{Steps: 9, Tolerance: 1e-12, Precondition: func(v []float64) { v[1] /= 1e6 }})
	if result.Steps != 1 || result.Value > 1e-20 {
		t.Errorf("%+v", result)
	}
}
