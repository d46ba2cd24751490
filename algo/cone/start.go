package cone

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// corners returns n columns, as rows, that span much of the cloud: the known ones, and then means of outermost points.
// It is the successive projection algorithm, and then sweeps that push each corner away from the opposite face.
func (c *cloud) corners(known samples.Matrix) samples.Matrix {
	n, count := c.points.Dims()
	axis := c.mean()
	normalise(axis)
	// On the plane across the axis the cone is a simplex. Noisy points are held back, as they would fly off it.
	coefficients, _ := c.spread(identity(n))
	blur := combine(combine(slices.Repeat([]float64{1}, n), coefficients), c.features)
	factors := combine(axis, c.points)
	for t, height := range factors {
		factors[t] = 1 / (math.Max(height, 0) + 0.05 + 2*math.Sqrt(math.Abs(blur[t])))
	}
	flat := scaled(c.points, factors)
	outermost := func(direction []float64) []float64 {
		reach := combine(direction, flat)
		bar := samples.Quantile(reach, 1-min(0.01, 0.2/float64(n)))
		for t, v := range reach {
			if reach[t] = 0; v >= bar {
				reach[t] = c.weights[t] + 1e-3/float64(count)
			}
		}
		corner := apply(flat, reach)
		normalise(corner)
		return corner
	}

	found, rest, lengths := samples.ReadAll(known), samples.ReadAll(flat), make([]float64, count)
	for i := range n {
		if i == len(found) {
			kernel.WeightedSquares(lengths, slices.Repeat([]float64{1}, n), rest)
			direction := rest.Column(floats.MaxIdx(lengths))
			corner := outermost(direction)
			floats.Scale(-1, direction)
			if opposite := outermost(direction); kernel.Dot(opposite, direction) > -kernel.Dot(corner, direction) {
				corner = opposite
			}
			found = append(found, corner)
		}
		basis := samples.ReadAll(found[:i+1])
		orthonormalise(basis)
		along := combine(basis[i], rest)
		for r, row := range rest {
			kernel.AddScaled(row, along, -basis[i][r])
		}
	}
	for range 2 {
		for j := len(known); j < n; j++ {
			if faces, logDet := inverse(found.Transposed()); !math.IsInf(logDet, -1) {
				if corner := outermost(faces[j]); kernel.Dot(faces[j], corner) > 1 {
					found[j] = corner
				}
			}
		}
	}
	return found
}

// shapeOf returns the cone with these columns (as rows), with all but the first fixed ones moved outwards until the
// mean is well inside. It is nil if the columns are dependent, or far from holding the mean.
func (c *cloud) shapeOf(columns samples.Matrix, fixed int, widening float64) *shape {
	n := len(columns)
	faces, logDet := inverse(columns.Transposed())
	if !(logDet > math.Inf(-1)) {
		return nil
	}
	outward := combine(slices.Repeat([]float64{1}, n-fixed), faces[fixed:])
	breadth := kernel.Dot(outward, c.mean())
	if !(breadth > 0) || slices.Min(apply(faces[fixed:], c.mean())) < -0.5*breadth {
		return nil
	}
	for _, face := range faces {
		// A scarce source's mean amount is lost in the noise, and may come out negative.
		lack := max(0.02-kernel.Dot(face, c.mean())/breadth, 0)
		kernel.AddScaled(face, outward, widening/float64(n)+lack)
	}
	return &shape{faces: faces, piles: make([]float64, n)}
}

// fan returns columns, as rows, that complete the known ones to a narrow cone about the mean.
func (c *cloud) fan(known samples.Matrix) samples.Matrix {
	n := len(c.points)
	candidates := slices.Concat(samples.ReadAll(known), samples.Matrix{c.mean()}, identity(n))
	var basis samples.Matrix
	for _, candidate := range candidates {
		if basis = append(basis, candidate); len(basis) > n || orthonormalise(basis) < 1e-3 {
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
