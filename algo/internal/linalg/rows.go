package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Product returns a·b.
func Product(a, b samples.Matrix) samples.Matrix {
	out := samples.NewMatrix(len(a), len(b[0]))
	kernel.Mul(out, a, b)
	return out
}

// Cross returns a·bᵀ.
func Cross(a, b samples.Matrix) samples.Matrix {
	out := samples.NewMatrix(len(a), len(b))
	kernel.AddCross(out, a, b)
	return out
}

// MulVec returns a·v.
func MulVec(a samples.Matrix, v []float64) []float64 { return Cross(samples.Matrix{v}, a)[0] }

// Combine returns vᵀ·a: the sum of a's rows, each times its entry of v.
func Combine(v []float64, a samples.Matrix) []float64 { return Product(samples.Matrix{v}, a)[0] }

// ScaleColumns returns a copy of x with each column times its factor.
func ScaleColumns(x samples.Matrix, factors []float64) samples.Matrix {
	out := samples.NewMatrix(x.Dims())
	for i, row := range x {
		kernel.Product(out[i], row, factors)
	}
	return out
}

// SquaredLengths returns the squared length of each column of x.
func SquaredLengths(x samples.Matrix) []float64 {
	lengths := make([]float64, len(x[0]))
	kernel.WeightedSquares(lengths, Ones(len(x)), x)
	return lengths
}

// Ones returns n ones.
func Ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// Eye returns the rows of the n × n identity matrix.
func Eye(n int) samples.Matrix { return Rows(Identity(n)) }

// Normalise gives v unit length, unless it is zero, and returns the length that it had.
func Normalise(v []float64) float64 {
	length := math.Sqrt(kernel.Dot(v, v))
	if length > 0 {
		kernel.Affine(v, v, 1/length, 0)
	}
	return length
}

// Degrees returns the angle between two vectors.
func Degrees(a, b []float64) float64 {
	cosine := kernel.Dot(a, b) / math.Sqrt(kernel.Dot(a, a)*kernel.Dot(b, b))
	return math.Acos(max(-1, min(cosine, 1))) * 180 / math.Pi
}

// Orthonormalise makes the rows orthonormal in place, by the Gram–Schmidt process.
// It returns the least share of a row's length that lay outside the span of the rows before it.
func Orthonormalise(rows samples.Matrix) (independence float64) {
	independence = 1
	for i, row := range rows {
		independence = min(independence, orthonormalise(row, rows[:i]))
	}
	return independence
}

// orthonormalise makes v a unit vector orthogonal to the orthonormal basis, in place, or zero if it lies in their span.
// It returns the share of v's length that lay outside that span.
func orthonormalise(v []float64, basis [][]float64) (outside float64) {
	outside = 1
	Normalise(v)
	// Gram–Schmidt needs a second round to be orthogonal to rounding.
	for range 2 {
		for _, b := range basis {
			kernel.AddScaled(v, b, -kernel.Dot(v, b))
		}
		outside = min(outside, Normalise(v))
	}
	return outside
}

// ProjectOut subtracts from each column of x its part in the span of the orthonormal rows of basis.
func ProjectOut(x, basis samples.Matrix) {
	if len(basis) == 0 {
		return
	}
	for c, row := range Product(basis.Transposed(), Product(basis, x)) {
		kernel.AddScaled(x[c], row, -1)
	}
}

// LeadingAxes returns up to wanted principal axes of x about zero, as rows, with their eigenvalues.
func LeadingAxes(x samples.Matrix, wanted int) (eigenvalues []float64, axes samples.Matrix, err error) {
	wanted = min(wanted, len(x))
	eigenvalues, all, err := Leading(x, Ones(len(x)), wanted)
	if err != nil {
		return nil, nil, err
	}
	return eigenvalues[:wanted], Rows(all)[:wanted], nil
}

// Inverse returns the inverse of the square a and log|det a|, which is −Inf if a is singular.
func Inverse(a samples.Matrix) (inverse samples.Matrix, logDet float64) {
	var lu mat.LU
	lu.Factorize(Dense(a))
	solved := mat.NewDense(len(a), len(a), nil)
	logDet, _ = lu.LogDet()
	if !(logDet > math.Inf(-1)) {
		return Rows(solved), math.Inf(-1)
	}
	// The error only warns of a poor condition, which callers judge from the determinant.
	_ = lu.SolveTo(solved, false, Identity(len(a)))
	return Rows(solved), logDet
}

// Regress returns the amounts of the rows of design whose sum is nearest to target, by weighted least squares.
// ridge is added to the normal equations' diagonal, which keeps small whatever the rows leave open.
func Regress(design samples.Matrix, target, weights []float64, ridge float64) []float64 {
	weighted := ScaleColumns(design, weights)
	normal := Cross(weighted, design)
	for k := range normal {
		normal[k][k] += ridge
	}
	inverse, _ := Inverse(normal)
	return MulVec(inverse, MulVec(weighted, target))
}
