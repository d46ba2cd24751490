package kernel_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
)

func narrowed(x samples.Matrix) (rows [][]float32) {
	for i, row := range x {
		rows = append(rows, make([]float32, len(row)))
		kernel.Narrow(rows[i], row, 0)
	}
	return rows
}

func TestSingleProductsMatchGonum(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		r, m, count := rapid.IntRange(1, 9).Draw(t, "r"), rapid.IntRange(1, 9).Draw(t, "m"), rapid.IntRange(1, 1200).Draw(t, "count")
		w, x, y := drawMatrix(t, r, m), drawMatrix(t, m, count), drawMatrix(t, r, count)
		var product, cross mat.Dense
		product.Mul(linalg.Dense(w), linalg.Dense(x))
		cross.Mul(linalg.Dense(y), linalg.Dense(x).T())

		sums, got := samples.NewMatrix(r, m), narrowed(y)
		kernel.AddCross32(sums, got, narrowed(x))
		if !mat.EqualApprox(linalg.Dense(sums), &cross, 1e-3) || math.Abs(kernel.Dot32(got[0], narrowed(x)[0])-floats.Dot(y[0], x[0])) > 1e-3 {
			t.Fatal("AddCross32 or Dot32 differs")
		}
		kernel.Mul32(got, w, narrowed(x))
		for i, row := range got {
			for j, v := range row {
				if !(math.Abs(float64(v)-product.At(i, j)) < 1e-4) {
					t.Fatalf("Mul32[%d][%d] = %v, want %v", i, j, v, product.At(i, j))
				}
			}
		}
	})
}

func TestSingleContrastsMatchTheirFormulas(t *testing.T) {
	// This is u², where u counts cells from the middle of the grid.
	var square kernel.Parabolas
	for k := range square {
		u := float32(k - kernel.GridCells/2)
		square[k].A, square[k].B, square[k].C = u*u, 2*u, 1
	}
	grid := kernel.AsinhGrid{Centre: 0.3, Width: 0.2}
	testkit.Check(t, func(t *rapid.T) {
		x := drawMatrix(t, 1, rapid.IntRange(1, 1200).Draw(t, "count"))
		signs, derivatives := narrowed(x)[0], narrowed(x)[0]
		slopes, total, places := kernel.SoftSign32(signs), grid.Derivative(derivatives, derivatives, &square), 0.0
		for k, sums := range grid.Moments(narrowed(x)[0]) {
			places += float64(k-kernel.GridCells/2)*sums[0] + sums[1]
		}
		for i, v := range x[0] {
			u := math.Asinh((v-grid.Centre)/grid.Width) / kernel.GridStep
			derivative := 2 * u / math.Hypot(v-grid.Centre, grid.Width) / kernel.GridStep
			if math.Abs(float64(signs[i])-v/math.Hypot(1, v)) > 1e-6 || math.Abs(float64(derivatives[i])-derivative) > 0.05 {
				t.Fatalf("at %v: soft sign %v, derivative %v, want %v", v, signs[i], derivatives[i], derivative)
			}
			slopes, total, places = slopes-math.Pow(1+v*v, -1.5), total-u*u, places-u
		}
		if count := float64(len(signs)); math.Abs(slopes) > 1e-5*count || math.Abs(total) > 0.01*count || math.Abs(places) > 1e-4*count {
			t.Fatalf("the sums are out by %g, %g and %g", slopes, total, places)
		}
	})
}

func TestPeak32FindsTheLargestMagnitudeAnywhere(t *testing.T) {
	for place := range 11 {
		x := []float32{1, -2, 3, 0, -4, 5, 0.5, -6, 2, 1, -1}
		x[place] = -7
		if got := kernel.Peak32(x); got != 7 {
			t.Errorf("at %d: got %g", place, got)
		}
		x[place] = float32(math.NaN())
		if got := kernel.Peak32(x); !math.IsNaN(got) {
			t.Errorf("NaN at %d: got %g", place, got)
		}
	}
}
