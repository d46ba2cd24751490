package linalg

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// InverseRoot returns the symmetric matrix whose square is the inverse of moments. Of all the matrices that whiten
// data with these moments, it moves them least. Eigenvalues that are only rounding are raised, so that it is finite.
func InverseRoot(moments mat.Symmetric) (*mat.Dense, error) {
	powers, axes, err := Principal(moments)
	if err != nil {
		return nil, err
	}
	factors := make([]float64, len(powers))
	for i, power := range powers {
		factors[i] = 1 / math.Sqrt(max(power, 1e-15*powers[0]))
	}
	return Dense(Mul(axes.T(), Rows(ScaleRows(mat.DenseCopyOf(axes), factors)))), nil
}
