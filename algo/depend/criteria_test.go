package depend_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/depend"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

type criterionCase struct {
	name      string
	variables int
	evaluate  func(y, gradient [][]float64) float64
	naive     func(y samples.Matrix) float64
}

func overPairs(naive func(samples.Matrix) float64) func(samples.Matrix) float64 {
	return func(y samples.Matrix) (sum float64) {
		for k := range y {
			for l := range k {
				sum += naive(samples.Matrix{y[k], y[l]})
			}
		}
		return sum
	}
}

func criterionCases() []criterionCase {
	entropy := &depend.Entropy{Bandwidth: 0.2}
	cases := []criterionCase{{"entropy", 1, func(y, gradient [][]float64) float64 {
		if gradient == nil {
			return entropy.Evaluate(y[0], nil)
		}
		return entropy.Evaluate(y[0], gradient[0])
	}, func(y samples.Matrix) float64 { return naiveEntropy(y, 0.2) }}}
	add := func(name string, joint, pairwise func(y, gradient [][]float64) float64, naive func(samples.Matrix) float64) {
		for _, variables := range []int{2, 3, 5, 2} {
			cases = append(cases, criterionCase{fmt.Sprint(name, " of ", variables), variables, joint, naive})
		}
		cases = append(cases, criterionCase{name + " over pairs", 4, pairwise, overPairs(naive)})
	}
	for _, k := range kernels {
		add(string(k), (&depend.Quadratic{Kernel: k, Bandwidth: 1.5}).Evaluate,
			(&depend.Quadratic{Kernel: k, Bandwidth: 1.5, Pairwise: true}).Evaluate,
			func(y samples.Matrix) float64 { return naiveQuadratic(y, k, 1.5) })
	}
	add("information", (&depend.Information{Bandwidth: 0.4}).Evaluate,
		(&depend.Information{Bandwidth: 0.4, Pairwise: true}).Evaluate,
		func(y samples.Matrix) float64 { return naiveInformation(y, 0.4) })
	return cases
}

// checkGradient compares gradient with the slope of f along a random direction in x.
func checkGradient(t *testing.T, f func() float64, x, gradient [][]float64) {
	t.Helper()
	const step = 1e-5
	direction := synth.Fill(len(x), len(x[0]), synth.Rand(9).NormFloat64)
	move := func(by float64) float64 {
		for k := range x {
			kernel.AddScaled(x[k], direction[k], by)
		}
		return f()
	}
	want := (move(step) - move(-2*step)) / (2 * step)
	move(step)
	var got, size float64
	for k := range x {
		got, size = got+kernel.Dot(gradient[k], direction[k]), size+kernel.Dot(gradient[k], gradient[k])
	}
	if !(math.Abs(got-want) <= 1e-3*math.Sqrt(size)) {
		t.Errorf("the gradient gives the slope %g, and differences give %g", got, want)
	}
}

func TestCriteriaMatchTheirSumsAndSlopes(t *testing.T) {
	for i, c := range criterionCases() {
		t.Run(c.name, func(t *testing.T) {
			y := laws[i%4].sample(c.variables, 301+i, 0.5, synth.Rand(1))
			kernel.Affine(y[0], y[0], 7, -3)
			gradient := samples.NewMatrix(y.Dims())
			if got, want := c.evaluate(y, gradient), c.naive(y); !(math.Abs(got-want) <= 2e-3*want) {
				t.Errorf("got %g, want %g", got, want)
			}
			checkGradient(t, func() float64 { return c.evaluate(y, nil) }, y, gradient)
		})
	}
}

func TestCriteriaGiveNaNForUnusableVariables(t *testing.T) {
	for _, c := range criterionCases() {
		for _, bad := range []float64{math.NaN(), math.Inf(1), 0.1} {
			y := normal.sample(c.variables, 40, 0.5, synth.Rand(1))
			kernel.Affine(y[0], y[0], 0, 0.1)
			y[0][5] = bad
			if got := c.evaluate(y, samples.NewMatrix(y.Dims())); !math.IsNaN(got) {
				t.Errorf("%s with %g among constants: got %g", c.name, bad, got)
			}
		}
	}
}

func TestCriteriaReuseTheirBuffers(t *testing.T) {
	for _, c := range criterionCases() {
		y := normal.sample(c.variables, 200, 0.5, synth.Rand(1))
		gradient := samples.NewMatrix(y.Dims())
		if allocations := testing.AllocsPerRun(2, func() { c.evaluate(y, gradient) }); allocations > 0 {
			t.Errorf("%s allocates %g times a call", c.name, allocations)
		}
	}
}

func TestReducedMatchesItsSumsAndSlopes(t *testing.T) {
	rng := synth.Rand(2)
	z, b := laws[2].sample(3, 400, 0.3, rng), synth.GaussianMixing(3, 3, rng)
	want := -math.Log(math.Abs(mat.Det(b)))
	for k, row := range synth.Mix(b, z) {
		want += naiveEntropy(samples.Matrix{row}, 0.3) - naiveEntropy(z[k:k+1], 0.3)
	}
	reduced := depend.Reduced{Bandwidth: 0.3}
	byB, byZ := mat.NewDense(3, 3, nil), samples.NewMatrix(z.Dims())
	if got := reduced.Evaluate(b, z, byB, byZ); !(math.Abs(got-want) <= 1e-4) {
		t.Errorf("got %g, want %g", got, want)
	}
	value := func() float64 { return reduced.Evaluate(b, z, nil, nil) }
	checkGradient(t, value, z, byZ)
	checkGradient(t, value, linalg.Rows(b), linalg.Rows(byB))
	if b.Zero(); !math.IsNaN(value()) {
		t.Error("a singular matrix has a criterion")
	}
}
