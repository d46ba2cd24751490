package lp_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	reference "gonum.org/v1/gonum/optimize/convex/lp"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/lp"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// simplexOptimum solves the same program by gonum, in the variables z + bound ≥ 0 and their slacks.
func simplexOptimum(objective []float64, normals samples.Matrix, limits []float64, bound float64) (float64, error) {
	d, k := normals.Dims()
	a, b, c := mat.NewDense(k+d, 2*d+k, nil), make([]float64, k+d), make([]float64, 2*d+k)
	for j := range k + d {
		if j < k {
			copy(a.RawRowView(j), normals.Column(j))
			b[j] = limits[j] + bound*floats.Sum(normals.Column(j))
		} else {
			a.Set(j, j-k, 1)
			b[j] = 2 * bound
		}
		a.Set(j, d+j, 1)
	}
	floats.ScaleTo(c[:d], -1, objective)
	least, _, err := reference.Simplex(c, a, b, 1e-10, nil)
	return -least - bound*floats.Sum(objective), err
}

func checkFeasible(t rapid.TB, point []float64, normals samples.Matrix, limits []float64, bound float64) {
	t.Helper()
	for j, limit := range limits {
		if excess := floats.Dot(normals.Column(j), point) - limit; excess > 2*lp.Tolerance {
			t.Fatalf("constraint %d is exceeded by %g", j, excess)
		}
	}
	if floats.Norm(point, math.Inf(1)) > bound*(1+1e-9) {
		t.Fatalf("%v is outside the box", point)
	}
}

func TestAgreesWithSimplexAsConstraintsAreAdded(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		d, k := rapid.IntRange(1, 6).Draw(t, "variables"), rapid.IntRange(2, 24).Draw(t, "constraints")
		bound := rapid.SampledFrom([]float64{0.3, 10}).Draw(t, "bound")
		// A positive least limit makes the origin feasible, and a negative one often leaves no point.
		least := rapid.SampledFrom([]float64{0.1, -0.3}).Draw(t, "least limit")
		objective, normals := synth.Fill(1, d, rng.NormFloat64)[0], synth.Fill(d, k, rng.NormFloat64)
		limits := synth.Fill(1, k, func() float64 { return least + rng.Float64() })[0]
		program := lp.New(objective, bound)
		for _, given := range []int{k / 2, k} {
			err := program.Solve(normals.Slice(0, given), limits[:given])
			want, infeasible := simplexOptimum(objective, normals.Slice(0, given), limits[:given], bound)
			if (err != nil) != (infeasible != nil) {
				t.Fatalf("got %v, and gonum %v", err, infeasible)
			}
			if err != nil {
				if fault.CodeOf(err) != fault.NoSolution {
					t.Fatalf("the code is %s", fault.CodeOf(err))
				}
				return
			}
			checkFeasible(t, program.Point, normals, limits[:given], bound)
			if got := floats.Dot(objective, program.Point); math.Abs(got-want) > 1e-8 {
				t.Fatalf("the optimum is %g, and gonum's %g", got, want)
			}
		}
	})
}

// Hundreds of constraints, many of them alike, meet at a known optimum, and the objective may have zeros.
func TestDegenerateCornerIsFoundToRounding(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		d := rapid.IntRange(2, 30).Draw(t, "variables")
		corner := synth.Fill(1, d, rng.Float64)[0]
		normals := synth.Fill(d, 300, func() float64 { return float64(rng.IntN(3)) / 4 })
		limits := make([]float64, 300)
		for j := range limits {
			if j < d {
				for i := range normals {
					normals[i][j] = 0
				}
				normals[j][j] = 1
			}
			limits[j] = floats.Dot(normals.Column(j), corner)
		}
		objective := slices.Repeat([]float64{1}, d)
		clear(objective[:rapid.IntRange(0, d-1).Draw(t, "zeros")])
		program := lp.New(objective, 5)
		if err := program.Solve(normals, limits); err != nil {
			t.Fatal(err)
		}
		checkFeasible(t, program.Point, normals, limits, 5)
		if miss := floats.Dot(objective, program.Point) - floats.Dot(objective, corner); math.Abs(miss) > 1e-12 {
			t.Fatalf("the optimum is off by %g", miss)
		}
	})
}
