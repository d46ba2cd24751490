package count

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// allowingForNoise looks again at the centred x, which has many more samples than channels. It returns the
// components that show the floor best, and the number of directions in which neighbours are alike.
func allowingForNoise(x samples.Matrix, covariance *mat.SymDense, plain *components) (best *components, smooth int, err error) {
	// Channels in other units would be lost in the plain components' rounding.
	gains := make([]float64, len(x))
	for c := range gains {
		gains[c] = 1 / math.Sqrt(max(covariance.At(c, c), 0x1p-500))
	}
	if len(plain.powers) == len(x) {
		// A channel's noise is what the others cannot predict: the inverse of its entry in the inverse covariance.
		inverses := make([]float64, len(x))
		kernel.Reciprocal(inverses, plain.powers)
		kernel.WeightedSquares(gains, inverses, plain.axes)
		for c, squared := range gains {
			gains[c] = math.Sqrt(squared)
		}
	}
	if best, err = principal(x, covariance, gains); err != nil {
		return nil, 0, err
	}
	if plain.hasFloor() && plain.aboveFloor <= best.aboveFloor {
		best = plain
	}
	if len(best.powers) > 0 {
		smooth, err = smoothDirections(x, best)
	}
	return best, smooth, err
}

// smoothDirections counts the directions in which neighbouring samples are clearly correlated.
func smoothDirections(x samples.Matrix, c *components) (int, error) {
	pairs := len(x[0]) / 2
	// Of n directions of noise, the most correlated reaches about √(2n / pairs).
	rank := len(c.powers)
	chance := max(0.15, 1.5*math.Sqrt(2*float64(rank)/float64(pairs)), 5/math.Sqrt(float64(pairs)))
	// Only where the leading component is smooth does the samples' order mean anything.
	if first := c.standardised(x, 0, 1)[0]; kernel.Dot(first[1:], first[:len(first)-1]) < max(chance, 0.3)*float64(len(first)) {
		return 0, nil
	}
	steps := samples.NewMatrix(len(x), pairs)
	for channel, row := range x {
		for t := range steps[channel] {
			steps[channel][t] = row[2*t+1] - row[2*t]
		}
	}
	moments := linalg.Rows(mat.DenseCopyOf(linalg.Moments(steps)))
	half := linalg.Rows(mat.DenseCopyOf(linalg.Dense(c.standardised(moments, 0, rank)).T()))
	roughness, _, err := linalg.Principal(mat.NewSymDense(rank, linalg.Dense(c.standardised(half, 0, rank)).RawMatrix().Data))
	smooth := 0
	for _, step := range roughness {
		// At unit variance, a step's mean square is 2 − 2 × the correlation.
		if 1-step/2 > chance {
			smooth++
		}
	}
	return smooth, err
}
