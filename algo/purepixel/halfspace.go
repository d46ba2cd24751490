package purepixel

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// The power on the negative side of the mean direction is a share of 0 for a cone, and 0.5 for data about the origin.
	// Noise explains up to noiseShare of it, and nothing explains more than signedShare.
	noiseShare, signedShare = 0.005, 0.25
	// A whitened sample is too long to be noise if its squared length is this many standard deviations above that of χ².
	noiseDeviations = 3
)

// InHalfSpace reports whether the samples of x, none missing, lie on one side of a plane through the origin, up to
// noise, as every mixture of n nonnegative sources does whatever the signs of its mixing.
func InHalfSpace(x samples.Matrix, subspace *Subspace, n int) (bool, error) {
	if !slices.ContainsFunc(x, func(row []float64) bool { return kernel.AppendBelow(nil, row, 0) != nil }) {
		return true, nil
	}
	whitener, err := subspace.Whitener(n)
	if err != nil {
		return false, err
	}
	// The subspace was found from fewer samples, so these are whitened again.
	y := linalg.Mul(whitener, x)
	again, err := subspaceOf(y, n)
	if err != nil {
		return false, err
	}
	whitener, err = again.Whitener(again.Rank())
	if err != nil {
		return false, err
	}
	y = linalg.Mul(whitener, y)
	behind := shareBehind(y)
	if behind < noiseShare || behind > signedShare {
		return behind < noiseShare, nil
	}
	// Where sources are sparse most samples are noise, on either side. Those too long to be noise decide.
	squares := make([]float64, len(y[0]))
	kernel.WeightedSquares(squares, slices.Repeat([]float64{1}, len(y)), y)
	noise := float64(len(y)) + noiseDeviations*math.Sqrt(2*float64(len(y)))
	long := y.Where(func(t int) bool { return squares[t] > noise })
	return len(long[0]) > 0 && shareBehind(long) < noiseShare, nil
}

// shareBehind returns the share of the power along the mean direction of y that lies on its negative side.
func shareBehind(y samples.Matrix) float64 {
	mean := make([]float64, len(y))
	for i, row := range y {
		mean[i] = kernel.Sum(row)
	}
	along := make([]float64, len(y[0]))
	kernel.Mul([][]float64{along}, [][]float64{mean}, y)
	behind := 0.0
	for _, t := range kernel.AppendBelow(nil, along, 0) {
		behind += along[t] * along[t]
	}
	if total := kernel.Dot(along, along); total > 0 {
		return behind / total
	}
	// With a mean of zero, every direction has half of the power on each side.
	return 0.5
}
