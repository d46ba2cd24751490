package endmembers

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// VCA returns the vertices that one run of vertex component analysis finds. The variants are those of other runs.
func VCA(p nonneg.Problem) (*nonneg.Estimate, error) {
	const otherRuns = 4
	_, axes, err := linalg.LeadingAxes(p.Bins.Values, p.Sources)
	if err != nil {
		return nil, err
	}
	reduced := linalg.Product(axes, p.Bins.Values)
	// A bin that is dark beside the mean is noise, and would fly off the plane.
	const leastHeight = 0.02
	heights := linalg.Combine(linalg.MulVec(reduced, linalg.Ones(p.Bins.Len())), reduced)
	least := leastHeight * kernel.Sum(heights) / float64(len(heights))
	for t, height := range heights {
		heights[t] = 1 / math.Max(height, least)
	}
	plane := linalg.ScaleColumns(reduced, heights)
	run := func() samples.Matrix {
		var vertices samples.Matrix
		for range p.Sources {
			direction := make([]float64, p.Sources)
			for i := range direction {
				direction[i] = p.Rand.NormFloat64()
			}
			basis := append(samples.ReadAll(vertices), direction)
			linalg.Orthonormalise(basis)
			farthest := floats.MaxIdx(linalg.SquaredLengths(linalg.Product(basis[len(vertices):], plane)))
			vertices = append(vertices, reduced.Column(farthest))
		}
		return linalg.Product(vertices, axes)
	}
	e := &nonneg.Estimate{Columns: run(), Holds: true, Converged: true}
	for range otherRuns {
		e.Variants = append(e.Variants, nonneg.Paired(e.Columns, run()))
	}
	return e, nil
}
