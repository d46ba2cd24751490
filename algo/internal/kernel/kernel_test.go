package kernel_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func drawMatrix(t *rapid.T, rows, count int) samples.Matrix {
	return synth.Fill(rows, count, synth.Rand(rapid.Uint64().Draw(t, "seed")).NormFloat64)
}

func TestVectorKernelsMatchPlainLoops(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		m := drawMatrix(t, 2, rapid.IntRange(1, 70).Draw(t, "count"))
		x, y := m[0], m[1]
		if math.Abs(kernel.Dot(x, y)-floats.Dot(x, y)) > 1e-12 || math.Abs(kernel.Sum(x)-floats.Sum(x)) > 1e-12 {
			t.Fatal("Dot or Sum differs")
		}
		for name, c := range map[string]struct {
			fast  func(dst []float64)
			plain func(a, b float64) float64
		}{
			"Affine":     {func(d []float64) { kernel.Affine(d, x, 3, -2) }, func(a, _ float64) float64 { return 3*a - 2 }},
			"AddScaled":  {func(d []float64) { kernel.AddScaled(d, x, 3) }, func(a, b float64) float64 { return b + 3*a }},
			"Product":    {func(d []float64) { kernel.Product(d, x, d) }, func(a, b float64) float64 { return a * b }},
			"Reciprocal": {func(d []float64) { kernel.Reciprocal(d, x) }, func(a, _ float64) float64 { return 1 / a }},
		} {
			got := slices.Clone(y)
			c.fast(got)
			for i := range got {
				if want := c.plain(x[i], y[i]); !(math.Abs(got[i]-want) <= 1e-14*(1+math.Abs(want))) {
					t.Fatalf("%s[%d] = %v, want %v", name, i, got[i], want)
				}
			}
		}
	})
}

func TestRangePassesOverNaN(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		x := drawMatrix(t, 1, rapid.IntRange(1, 70).Draw(t, "count"))[0]
		holed := slices.Insert(slices.Clone(x), rapid.IntRange(0, len(x)).Draw(t, "place"), math.NaN())
		if low, high := kernel.Range(holed); low != slices.Min(x) || high != slices.Max(x) {
			t.Fatalf("Range = %v, %v", low, high)
		}
		if !kernel.Finite(x) || kernel.Finite(holed) {
			t.Fatal("Finite is wrong")
		}
	})
}

func TestExpAndLogMatchMath(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.Float64Range(-700, 700), 1, 9).Draw(t, "x")
		powers, logs := make([]float64, len(x)), make([]float64, len(x))
		kernel.Exp(powers, x)
		kernel.Log(logs, powers)
		for i := range x {
			if !(math.Abs(powers[i]/math.Exp(x[i])-1) < 2e-13 && math.Abs(logs[i]-math.Log(powers[i])) < 2e-13) {
				t.Fatalf("at %v: exp %v, and its log %v", x[i], powers[i], logs[i])
			}
		}
	})
}

func TestMatrixKernelsMatchGonum(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		r, m := rapid.IntRange(1, 11).Draw(t, "rows"), rapid.IntRange(1, 11).Draw(t, "inner")
		count := rapid.IntRange(1, 1100).Draw(t, "count")
		w, x, y := drawMatrix(t, r, m), drawMatrix(t, m, count), drawMatrix(t, r, count)
		cross, gram := samples.NewMatrix(r, m), samples.NewMatrix(m, m)
		kernel.Mul(y, w, x)
		kernel.AddCross(cross, y, x)
		kernel.AddGram(gram, x)
		check := func(name string, got samples.Matrix, a, b mat.Matrix) {
			var want mat.Dense
			if want.Mul(a, b); !mat.EqualApprox(linalg.Dense(got), &want, 1e-10) {
				t.Fatalf("%s differs", name)
			}
		}
		check("Mul", y, linalg.Dense(w), linalg.Dense(x))
		check("AddCross", cross, linalg.Dense(y), linalg.Dense(x).T())
		check("AddGram", gram, linalg.Dense(x), linalg.Dense(x).T())
	})
}

func TestScreeningKernelsMatchPlainLoops(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rows, count := rapid.IntRange(1, 9).Draw(t, "rows"), rapid.IntRange(1, 70).Draw(t, "count")
		x, weights := drawMatrix(t, rows, count), drawMatrix(t, 1, rows)[0]
		x[0][0] = math.NaN()
		got := make([]float64, count)
		kernel.WeightedSquares(got, weights, x)
		var below []int
		for i := 1; i < count; i++ {
			column := x.Column(i)
			floats.Mul(column, column)
			if !(math.Abs(got[i]-floats.Dot(column, weights)) < 1e-12) {
				t.Fatalf("WeightedSquares differs at %d", i)
			}
			if x[0][i] < -1 {
				below = append(below, i)
			}
		}
		if places := kernel.AppendBelow(nil, x[0], -1); !slices.Equal(places, below) {
			t.Fatalf("AppendBelow = %v, want %v", places, below)
		}
	})
}
