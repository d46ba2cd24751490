// Package linalg joins gonum, which does the small matrices, to kernel, which does the long rows.
package linalg

import (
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
	weights := Rows(mat.DenseCopyOf(w))
	y := samples.NewMatrix(len(weights), len(x[0]))
	kernel.Mul(y, weights, x)
	return y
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
		means[c] = kernel.Sum(row) / float64(len(row))
		kernel.Affine(row, row, 1, -means[c])
	}
	return means
}

// rankTolerance is the share of the largest eigenvalue that rounding can explain.
const rankTolerance = 1e-14

// Rank counts the eigenvalues, given largest first, that are more than rounding.
func Rank(powers []float64) int {
	rank := 0
	for rank < len(powers) && powers[rank] > rankTolerance*powers[0] {
		rank++
	}
	return rank
}

// PseudoInverse returns the left inverse (n × m) of a (m × n, m ≥ n), or an error if its columns are dependent.
func PseudoInverse(a mat.Matrix) (*mat.Dense, error) {
	m, n := a.Dims()
	inverse := mat.NewDense(n, m, nil)
	var err error
	if m == n {
		err = inverse.Inverse(a)
	} else {
		// The least-norm solution of aᵀ·y = I is the transpose of the left inverse.
		var transposed mat.Dense
		if err = transposed.Solve(a.T(), Identity(n)); err == nil {
			inverse.Copy(transposed.T())
		}
	}
	if err != nil {
		return nil, fault.New(fault.RankDeficient,
			"The mixing columns are linearly dependent, so the sources cannot be told apart. Use fewer sources.")
	}
	return inverse, nil
}

// Identity returns the n × n identity matrix.
func Identity(n int) *mat.Dense {
	identity := mat.NewDense(n, n, nil)
	for i := range n {
		identity.Set(i, i, 1)
	}
	return identity
}
