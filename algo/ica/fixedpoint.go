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

// fixedPointRotation runs Hyvärinen's symmetric fixed-point iteration on the white z (n × N), from a random start.
// It returns the orthogonal matrix that makes the rows of z least Gaussian.
func fixedPointRotation(z samples.Matrix, steps int, rng *rand.Rand) (*mat.Dense, error) {
	n, count := z.Dims()
	next := mat.NewDense(n, n, nil)
	next.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, next)
	w, err := orthogonalise(next)
	room := samples.NewMatrix(n, samples.BlockLen(z))
	for step := 0; step < steps && err == nil; step++ {
		// w⁺ = E[g(wᵀz)·z] − E[g′(wᵀz)]·w
		next.Zero()
		from, to := linalg.Rows(w), linalg.Rows(next)
		for start := 0; start < count; start += len(room[0]) {
			block := z.Slice(start, min(start+len(room[0]), count))
			y := room.Slice(0, len(block[0]))
			kernel.Mul(y, from, block)
			for i, row := range y {
				_, slope := kernel.SoftSign(row, row, 0, 1)
				kernel.AddScaled(to[i], from[i], -slope)
			}
			kernel.AddCross(to, y, block)
		}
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
	return w, err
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
