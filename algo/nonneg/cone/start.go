package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// corners returns n columns, as rows, that span much of the points: the known ones, and then means of outermost points.
// It is successive projection, and then sweeps that push each corner away from the opposite facet.
func (p *points) corners() samples.Matrix {
	const sweeps = 2
	n, known, simplex := len(p.values), p.subspace.Known, p.simplex()
	found := samples.ReadAll(known)
	for len(found) < n {
		basis := append(samples.ReadAll(found), simplex.Column(nonneg.SuccessiveProjection(simplex, found, 1)[0]))
		linalg.Orthonormalise(basis)
		// The farthest point may be a stray, so both ends of its direction are tried.
		direction := basis[len(found)]
		corner := p.outermost(simplex, direction)
		kernel.Affine(direction, direction, -1, 0)
		if opposite := p.outermost(simplex, direction); kernel.Dot(opposite, direction) > -kernel.Dot(corner, direction) {
			corner = opposite
		}
		found = append(found, corner)
	}
	for range sweeps {
		for j := len(known); j < n; j++ {
			facets, logDet := linalg.Inverse(found.Transposed())
			if math.IsInf(logDet, -1) {
				return found
			}
			if corner := p.outermost(simplex, facets[j]); kernel.Dot(facets[j], corner) > 1 {
				found[j] = corner
			}
		}
	}
	return found
}

// simplex returns the points on the plane across their mean, where the cone is a simplex. Noisy points are held back,
// as they would fly off it.
func (p *points) simplex() samples.Matrix {
	const leastHeight, deviations = 0.05, 2
	n, axis := len(p.values), p.mean()
	linalg.Normalise(axis)
	coefficients, _ := p.variances(linalg.Eye(n))
	noises := linalg.Combine(linalg.Combine(linalg.Ones(n), coefficients), p.features)
	factors := linalg.Combine(axis, p.values)
	for t, height := range factors {
		factors[t] = 1 / (math.Max(height, 0) + leastHeight + deviations*math.Sqrt(math.Abs(noises[t])))
	}
	return linalg.ScaleColumns(p.values, factors)
}

// outermost returns the direction of the mean of the points that reach farthest along direction.
func (p *points) outermost(simplex samples.Matrix, direction []float64) []float64 {
	const share = 0.01
	weights := linalg.Combine(direction, simplex)
	least := samples.Quantile(weights, 1-share)
	for t, reach := range weights {
		weights[t] = 0
		if reach >= least {
			weights[t] = p.weights[t] + negligibleWeight/float64(len(weights))
		}
	}
	corner := linalg.MulVec(simplex, weights)
	linalg.Normalise(corner)
	return corner
}

// around returns the cone with these columns (as rows), with all but the known ones moved outwards by widening, and
// until the mean is inside. It is nil if the columns are dependent, or far from holding the mean.
func (p *points) around(columns samples.Matrix, widening float64) *parameters {
	// A rare source's mean amount is lost in the noise, and may come out negative. It is raised to leastShare.
	const leastShare, hopeless = 0.02, -0.5
	n, known, mean := len(columns), len(p.subspace.Known), p.mean()
	facets, logDet := linalg.Inverse(columns.Transposed())
	if math.IsInf(logDet, -1) {
		return nil
	}
	outward := linalg.Combine(linalg.Ones(n-known), facets[known:])
	total := kernel.Dot(outward, mean)
	if !(total > 0) || slices.Min(linalg.MulVec(facets[known:], mean)) < hopeless*total {
		return nil
	}
	for _, facet := range facets {
		lack := max(leastShare-kernel.Dot(facet, mean)/total, 0)
		kernel.AddScaled(facet, outward, widening/float64(n)+lack)
	}
	return newParameters(facets)
}

// fan returns columns, as rows, that complete the known ones to a narrow cone about the mean.
func (p *points) fan() samples.Matrix {
	const leastNew = 1e-3
	n, known := len(p.values), p.subspace.Known
	var basis samples.Matrix
	for _, candidate := range slices.Concat(samples.ReadAll(known), samples.Matrix{p.mean()}, linalg.Eye(n)) {
		basis = append(basis, candidate)
		if len(basis) > n || linalg.Orthonormalise(basis) < leastNew {
			basis = basis[:len(basis)-1]
		}
	}
	axis, others := basis[len(known)], basis[len(known)+1:]
	first := slices.Clone(axis)
	for _, row := range others {
		kernel.AddScaled(first, row, -1)
		kernel.AddScaled(row, axis, 1)
	}
	return append(others, first)
}

// reflected returns the corners turned through their centre, or nil where that is no new start. Points that are never
// pure can be enclosed two ways, as a hexagon can by either triangle of a six-pointed star.
func (p *points) reflected(corners samples.Matrix) samples.Matrix {
	n := len(corners)
	if n < 3 || len(p.subspace.Known) > 0 {
		return nil
	}
	centre, turned := linalg.Combine(linalg.Ones(n), corners), samples.NewMatrix(n, n)
	for j, corner := range corners {
		kernel.Affine(turned[j], corner, -1, 0)
		kernel.AddScaled(turned[j], centre, 2/float64(n))
	}
	return turned
}
