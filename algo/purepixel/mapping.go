package purepixel

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/lp"
	"unblend/algo/samples"
)

const (
	// comfortableMargin is the cosine, times √n, above which a direction is not worth improving.
	comfortableMargin = 0.02
	// leastMargin is the smallest margin that stands clear of the linear program's rounding.
	leastMargin = 100 * lp.Tolerance
	// nearlyOptimal is the share of the best possible margin at which the search stops.
	nearlyOptimal = 0.9
)

// positiveDirection returns a u with u·x > 0 for every nonzero sample of x (n × N, whitened): equation (7).
//
// The mean sample usually serves. Otherwise u maximises the least u·x/|x|, with every |u[i]| ≤ 1; (7) as
// printed is met by any tiny γ.
func positiveDirection(x samples.Matrix) ([]float64, error) {
	n, count := x.Dims()
	mean := make([]float64, n)
	inverseLength, margins := linalg.SquaredLengths(x), make([]float64, count)
	for i, row := range x {
		mean[i] = kernel.Mean(row)
	}
	for t, squared := range inverseLength {
		inverseLength[t] = 1 / math.Sqrt(squared)
	}
	// A zero sample's margin is NaN, which Range passes over.
	marginOf := func(u []float64) float64 {
		kernel.Mul([][]float64{margins}, [][]float64{u}, x)
		kernel.Product(margins, margins, inverseLength)
		least, _ := kernel.Range(margins)
		return least
	}
	if marginOf(mean) > comfortableMargin*math.Sqrt(kernel.Dot(mean, mean)/float64(n)) {
		return mean, nil
	}

	// The variables are u and then the margin γ. Each working sample adds γ − u·x/|x| ≤ 0.
	objective := make([]float64, n+1)
	objective[n] = 1
	program, working := lp.New(objective, 1), make(samples.Matrix, n+1)
	for {
		u, margin := program.Point[:n], program.Point[n]
		if margin < leastMargin {
			return nil, fault.New(fault.NoHalfSpace,
				"The samples do not lie in one half-space, so they are not an exact mixture of nonnegative sources. "+
					"Use the method 'auto', which allows for noise and for sources that take both signs.")
		}
		least := marginOf(u)
		if least > nearlyOptimal*margin {
			return u, nil
		}
		t := slices.Index(margins, least)
		normal := x.Column(t)
		kernel.Affine(normal, normal, -inverseLength[t], 0)
		working = working.Append(append(normal, 1))
		if err := program.Solve(working, make([]float64, len(working[0]))); err != nil {
			return nil, err
		}
	}
}

// mapToPlane divides each sample of x by u·x, in place, so that the sources sum to one: equations (8) and (13).
// It returns the factors. A zero sample becomes NaN. The paper's matrix U only renames the axes, and is left out.
func mapToPlane(x samples.Matrix, u []float64) []float64 {
	factors := make([]float64, len(x[0]))
	kernel.Mul([][]float64{factors}, [][]float64{u}, x)
	kernel.Reciprocal(factors, factors)
	for _, row := range x {
		kernel.Product(row, row, factors)
	}
	return factors
}
