package ica

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// fixedPointSteps bounds the iteration, which never settles among Gaussian components.
	fixedPointSteps = 60
	// dampedAfter is the step from which the iteration goes only half way, which ends its cycles.
	dampedAfter = 25
	// settledTurn is 1 − cos of the angle that no row may turn through in the last step.
	settledTurn = 5e-4
)

// fixedPoint runs Hyvärinen's symmetric fixed-point iteration on x, from a random start, and centres x in place.
// It returns n white components that are as far from Gaussian as they can be.
func fixedPoint(x samples.Matrix, n, steps int, rng *rand.Rand) (Basis, error) {
	white, err := whiten(x, n)
	if err != nil {
		return white, err
	}
	n = white.sources()
	z, y := narrowed(linalg.Mul(white.Unmixing, x)), newSingles(n, len(x[0]))
	next := gaussianMatrix(n, n, rng)
	w, err := orthogonalise(next)
	for step := 0; step < steps && err == nil; step++ {
		// w⁺ = E[g(wᵀz)·z] − E[g′(wᵀz)]·w
		from, to := linalg.Rows(w), linalg.Rows(next)
		kernel.Mul32(y, from, z)
		for i, row := range y {
			kernel.Affine(to[i], from[i], -kernel.SoftSign32(row), 0)
		}
		kernel.AddCross32(to, y, z)
		if step >= dampedAfter {
			for i, row := range to {
				kernel.AddScaled(row, from[i], kernel.Dot(row, from[i]))
			}
		}
		w, err = orthogonalise(next)
		if err == nil && step > 1 && largestTurn(from, linalg.Rows(w)) < settledTurn {
			break
		}
	}
	if err != nil {
		return white, err
	}
	return white.then(w)
}

func gaussianMatrix(rows, columns int, rng *rand.Rand) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

// orthogonalise returns (w·wᵀ)^−½·w, the orthogonal matrix nearest to w.
func orthogonalise(w *mat.Dense) (*mat.Dense, error) {
	n, _ := w.Dims()
	root, err := linalg.InverseRoot(linalg.Moments(linalg.Rows(w)))
	if err != nil {
		return nil, err
	}
	root.Scale(1/math.Sqrt(float64(n)), root)
	return product(root, w), nil
}

func largestTurn(from, to [][]float64) (turn float64) {
	for i, row := range from {
		turn = max(turn, 1-math.Abs(kernel.Dot(row, to[i])))
	}
	return turn
}
