package linalg

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// oversampling and powerIterations are the range finder's usual settings.
	oversampling    = 8
	powerIterations = 2
	// With no more than this many channels for each direction of the subspace, the full decomposition is as quick.
	channelsPerDirection = 5
	// Each direction is perturbed by this share of its size, which is only rounding, plus leastPerturbation.
	relativePerturbation, leastPerturbation = 1e-15, 1e-100
)

// Leading is Principal for the moments of x (m × N) with each channel times its gain, where only the first wanted
// components matter. It returns more than that many, or all m.
//
// With many channels it works in a random subspace, refined by power iteration (Halko, Martinsson and Tropp's
// range finder), in time that is linear in m. That is exact where the rank is no more than wanted.
func Leading(x samples.Matrix, gains []float64, wanted int) (eigenvalues []float64, axes *mat.Dense, err error) {
	width := wanted + oversampling
	if len(x) <= channelsPerDirection*width {
		return Principal(Scaled(Moments(x), gains))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	basis, along := samples.NewMatrix(width, len(x)), samples.NewMatrix(width, len(x[0]))
	for round := 0; ; round++ {
		weights := make([][]float64, width)
		for i, row := range basis {
			// In the first round this perturbation is the random start. Later it keeps a direction with no variance from being zero.
			size := relativePerturbation*math.Sqrt(kernel.Dot(row, row)/float64(len(row))) + leastPerturbation
			for c := range row {
				row[c] += size * (rng.Float64() - 0.5)
			}
			basis[i] = OrthogonalTo(basis[:i], row)
			weights[i] = slices.Clone(basis[i])
			kernel.Product(weights[i], weights[i], gains)
		}
		kernel.Mul(along, weights, x)
		if round == powerIterations {
			break
		}
		basis = samples.NewMatrix(width, len(x))
		kernel.AddCross(basis, along, x)
		for _, row := range basis {
			kernel.Product(row, row, gains)
		}
	}
	eigenvalues, axes, err = Principal(Moments(along))
	if err != nil {
		return nil, nil, err
	}
	return eigenvalues, Dense(Mul(axes, basis)), nil
}

// OrthogonalTo returns the unit vector along the part of v that is orthogonal to the orthonormal basis.
// It is zero if there is no such part.
func OrthogonalTo(basis [][]float64, v []float64) []float64 {
	v = slices.Clone(v)
	// Bringing v to a size near 1 keeps its squares from overflowing.
	low, high := kernel.Range(v)
	_, exponent := math.Frexp(max(-low, high))
	kernel.Affine(v, v, min(math.Ldexp(1, -exponent), 1/leastScale), 0)
	orthonormalise(v, basis)
	return v
}
