package cone

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// leadingAxes returns up to wanted principal axes of x about zero, as rows, with the mean power along each.
func leadingAxes(x samples.Matrix, wanted int) (powers []float64, axes samples.Matrix, err error) {
	wanted = min(wanted, len(x))
	powers, all, err := linalg.Leading(x, slices.Repeat([]float64{1}, len(x)), wanted)
	if err != nil {
		return nil, nil, err
	}
	return powers[:wanted], linalg.Rows(all)[:wanted], nil
}

// orthonormalise makes the rows orthonormal in place, by Gram and Schmidt's method, twice over against rounding.
// It returns the least share of a row's length that was new.
func orthonormalise(rows samples.Matrix) (novelty float64) {
	novelty = 1
	for i, row := range rows {
		normalise(row)
		for range 2 {
			for _, earlier := range rows[:i] {
				kernel.AddScaled(row, earlier, -kernel.Dot(row, earlier))
			}
			novelty = min(novelty, normalise(row))
		}
	}
	return novelty
}

// normalise gives v unit length, unless it is zero, and returns the length that it had.
func normalise(v []float64) float64 {
	length := math.Sqrt(kernel.Dot(v, v))
	if length > 0 {
		kernel.Affine(v, v, 1/length, 0)
	}
	return length
}

// times returns a·b.
func times(a, b samples.Matrix) samples.Matrix {
	out := samples.NewMatrix(len(a), len(b[0]))
	kernel.Mul(out, a, b)
	return out
}

// cross returns a·bᵀ.
func cross(a, b samples.Matrix) samples.Matrix {
	out := samples.NewMatrix(len(a), len(b))
	kernel.AddCross(out, a, b)
	return out
}

// apply returns a·v.
func apply(a samples.Matrix, v []float64) []float64 { return cross(samples.Matrix{v}, a)[0] }

// combine returns vᵀ·a: a's rows, each times its entry of v, added up.
func combine(v []float64, a samples.Matrix) []float64 { return times(samples.Matrix{v}, a)[0] }

// scaled returns x with each column times its factor.
func scaled(x samples.Matrix, factors []float64) samples.Matrix {
	out := samples.NewMatrix(x.Dims())
	for i, row := range x {
		kernel.Product(out[i], row, factors)
	}
	return out
}

func identity(n int) samples.Matrix { return linalg.Rows(linalg.Identity(n)) }

// inverse returns the inverse of the square a and log|det a|, which is −Inf if a is singular. It is Gauss and
// Jordan's elimination, which every step of a fit needs, without gonum's estimate of the condition.
func inverse(a samples.Matrix) (inverted samples.Matrix, logDet float64) {
	n := len(a)
	work := samples.NewMatrix(n, 2*n)
	for i, row := range work {
		copy(row, a[i])
		row[n+i] = 1
	}
	for i := range work {
		for r := i + 1; r < n; r++ {
			if math.Abs(work[r][i]) > math.Abs(work[i][i]) {
				work[i], work[r] = work[r], work[i]
			}
		}
		pivot := work[i][i]
		if !(math.Abs(pivot) > 0) {
			return work.Slice(n, 2*n), math.Inf(-1)
		}
		logDet += math.Log(math.Abs(pivot))
		kernel.Affine(work[i], work[i], 1/pivot, 0)
		for r, row := range work {
			if r != i {
				kernel.AddScaled(row, work[i], -row[i])
			}
		}
	}
	return work.Slice(n, 2*n), logDet
}

func symmetric(a samples.Matrix) *mat.SymDense { return mat.NewSymDense(len(a), slices.Concat(a...)) }
