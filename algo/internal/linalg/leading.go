package linalg

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Leading is Principal for the moments of x (m × N) with each channel times its gain, where only the first wanted
// components matter. It returns more than that many, or all m.
//
// With many channels it works in a random subspace, turned twice by the moments (Halko, Martinsson and Tropp's
// range finder), in time that is linear in m. That is exact where the rank is no more than wanted.
func Leading(x samples.Matrix, gains []float64, wanted int) (powers []float64, axes *mat.Dense, err error) {
	width := wanted + 8
	if len(x) <= 5*width {
		return Principal(Scaled(Moments(x), gains))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	basis, along := samples.NewMatrix(width, len(x)), samples.NewMatrix(width, len(x[0]))
	for round := 0; ; round++ {
		weights := make([][]float64, width)
		for i, row := range basis {
			// The first round starts from this alone. Later it keeps a direction that holds nothing from being zero.
			size := 1e-15*math.Sqrt(kernel.Dot(row, row)/float64(len(row))) + 1e-100
			for c := range row {
				row[c] += size * (rng.Float64() - 0.5)
			}
			basis[i] = OrthogonalTo(basis[:i], row)
			weights[i] = slices.Clone(basis[i])
			kernel.Product(weights[i], weights[i], gains)
		}
		kernel.Mul(along, weights, x)
		if round == 2 {
			break
		}
		basis = samples.NewMatrix(width, len(x))
		kernel.AddCross(basis, along, x)
		for _, row := range basis {
			kernel.Product(row, row, gains)
		}
	}
	if powers, axes, err = Principal(Moments(along)); err != nil {
		return nil, nil, err
	}
	return powers, Dense(Mul(axes, basis)), nil
}

// OrthogonalTo returns the unit vector along the part of v that is orthogonal to the orthonormal basis.
func OrthogonalTo(basis [][]float64, v []float64) []float64 {
	v = slices.Clone(v)
	// Bringing v to a size near 1 keeps its squares from overflowing.
	low, high := kernel.Range(v)
	_, exponent := math.Frexp(max(-low, high))
	kernel.Affine(v, v, math.Ldexp(1, min(-exponent, 1000)), 0)
	// Gram–Schmidt needs a second round to be orthogonal to rounding.
	for range 2 {
		for _, b := range basis {
			kernel.AddScaled(v, b, -kernel.Dot(v, b))
		}
	}
	kernel.Affine(v, v, 1/math.Sqrt(kernel.Dot(v, v)), 0)
	return v
}
