// Package linalg joins gonum, which does the small matrices, to kernel, which does the long rows.
package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Rows views m as a slice of rows. It shares m's memory.
func Rows(m *mat.Dense) [][]float64 {
	count, _ := m.Dims()
	rows := make([][]float64, count)
	for r := range rows {
		rows[r] = m.RawRowView(r)
	}
	return rows
}

// Dense returns a copy of rows as a gonum matrix.
func Dense(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

// Mul returns w (r × m) times x (m × N).
func Mul(w mat.Matrix, x samples.Matrix) samples.Matrix {
	return Product(Rows(mat.DenseCopyOf(w)), x)
}

// Moments returns the mean of x·xᵀ over the samples of x (m × N). It is the covariance if x is centred.
func Moments(x samples.Matrix) *mat.SymDense {
	sums := mat.NewDense(len(x), len(x), nil)
	kernel.AddGram(Rows(sums), x)
	data := sums.RawMatrix().Data
	kernel.Affine(data, data, 1/float64(len(x[0])), 0)
	return mat.NewSymDense(len(x), data)
}

// Scaled returns the moments that channels would have if each were multiplied by its gain.
func Scaled(moments *mat.SymDense, gains []float64) *mat.SymDense {
	scaled := mat.NewSymDense(len(gains), nil)
	for c, gain := range gains {
		for other := range c + 1 {
			scaled.SetSym(c, other, moments.At(c, other)*gain*gains[other])
		}
	}
	return scaled
}

// Centre subtracts from each row of x its mean, and returns the means.
func Centre(x samples.Matrix) []float64 {
	means := make([]float64, len(x))
	for c, row := range x {
		means[c] = kernel.Mean(row)
		kernel.Affine(row, row, 1, -means[c])
	}
	return means
}

// rankTolerance is the share of the largest eigenvalue that rounding can explain.
const rankTolerance = 1e-14

// Rank counts the eigenvalues, given largest first, that are more than rounding.
func Rank(eigenvalues []float64) int {
	rank := 0
	for rank < len(eigenvalues) && eigenvalues[rank] > rankTolerance*eigenvalues[0] {
		rank++
	}
	return rank
}

// PseudoInverse returns the left inverse (n × m) of a (m × n, m ≥ n), or an error if its columns are dependent.
func PseudoInverse(a mat.Matrix) (*mat.Dense, error) {
	m, n := a.Dims()
	square := mat.DenseCopyOf(a)
	var basis samples.Matrix
	if m > n {
		// This is a = Qᵀ·R with only the n rows of Q that matter. gonum's QR would form all m.
		columns := Rows(mat.DenseCopyOf(a.T()))
		for _, column := range columns {
			basis = append(basis, OrthogonalTo(basis, column))
		}
		square = mat.NewDense(n, n, nil)
		kernel.AddCross(Rows(square), basis, columns)
	}
	if slices.ContainsFunc(square.RawMatrix().Data, math.IsNaN) || square.Inverse(square) != nil {
		return nil, fault.New(fault.RankDeficient,
			"The mixing columns are linearly dependent, so the sources cannot be told apart. Use fewer sources.")
	}
	if m > n {
		return Dense(Mul(square, basis)), nil
	}
	return square, nil
}

// ScaleRows multiplies each row of m by its factor, and returns m.
func ScaleRows(m *mat.Dense, factors []float64) *mat.Dense {
	for r, row := range Rows(m) {
		kernel.Affine(row, row, factors[r], 0)
	}
	return m
}

// Identity returns the n × n identity matrix.
func Identity(n int) *mat.Dense {
	identity := mat.NewDense(n, n, nil)
	for i := range n {
		identity.Set(i, i, 1)
	}
	return identity
}
