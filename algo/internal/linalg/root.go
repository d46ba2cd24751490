package linalg

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// InverseRoot returns the symmetric matrix whose square is the inverse of moments. Of all the matrices that whiten
// data with these moments, it moves them least. Eigenvalues that are only rounding are raised, so that it is finite.
func InverseRoot(moments mat.Symmetric) (*mat.Dense, error) {
	eigenvalues, axes, err := Principal(moments)
	if err != nil {
		return nil, err
	}
	const rounding = 1e-15
	factors := make([]float64, len(eigenvalues))
	for i, eigenvalue := range eigenvalues {
		factors[i] = 1 / math.Sqrt(max(eigenvalue, rounding*eigenvalues[0]))
	}
	return Dense(Mul(axes.T(), Rows(ScaleRows(mat.DenseCopyOf(axes), factors)))), nil
}
