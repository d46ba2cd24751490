package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// A contrast is the density of points at a facet over that just inside it.
const (
	// pointMassContrast or more marks a point mass: points in which the source is truly absent.
	pointMassContrast = 2
	// Below abruptContrast the points taper off, and the true facet may lie anywhere beyond.
	abruptContrast = 0.7
)

const (
	// narrowBlur is the most blur at which a point mass can be told from the bulk.
	narrowBlur = 0.3
	// mostOutside is the share of the points that a cone may leave out and still be said to hold them.
	mostOutside = 0.003
)

// support is how the points lie about a cone's facets.
type support struct {
	// contrasts has each facet's contrast, and near[j][k] facet j's among the points that are rich in source k.
	contrasts []float64
	near      samples.Matrix
	// means are the mean amounts, and blurs their noise as a share of their root mean square.
	means, blurs []float64
	// outside is the share of the points that lie farther outside than the noise explains.
	outside float64
}

// Distances from a facet are so many deviations of a point's noise, plus a share of its mean amount.
const (
	atDeviations, atShare           = 1.5, 0.03
	outsideDeviations, outsideShare = 4, 0.05
)

func (p *points) examine(s *parameters) *support {
	n, count := len(s.facets), len(p.weights)
	amounts, deviations := linalg.Product(s.facets, p.values), p.deviations(s)
	e := &support{means: linalg.MulVec(amounts, p.weights)}
	power := func(row []float64) float64 { return kernel.Dot(linalg.SquaredLengths(samples.Matrix{row}), p.weights) }
	typical := slices.Repeat([]float64{tiny}, count)
	for j, mean := range e.means {
		kernel.Affine(amounts[j], amounts[j], 1/mean, 0)
		kernel.Affine(deviations[j], deviations[j], 1/math.Abs(mean), 0)
		e.blurs = append(e.blurs, math.Sqrt(power(deviations[j])/power(amounts[j])))
		for t, amount := range amounts[j] {
			if amount > 0 {
				typical[t] += amount / float64(n)
			}
		}
	}
	// The band just inside a facet is twice as wide as the one at it, so its points count half.
	at, inside, outside := samples.NewMatrix(n, count), samples.NewMatrix(n, count), make([]float64, count)
	groups := make(samples.Matrix, n, n+1)
	for j, row := range amounts {
		for t, amount := range row {
			band := atDeviations*deviations[j][t] + atShare*typical[t]
			switch {
			case amount < -outsideDeviations*deviations[j][t]-outsideShare*typical[t]:
				outside[t] = 1
			case amount < band:
				at[j][t] = 1
			case amount < 3*band:
				inside[j][t] = 0.5
			}
		}
		groups[j] = p.richIn(row, deviations[j], typical)
	}
	groups = append(groups, p.weights)
	e.outside, e.near = kernel.Dot(outside, p.weights), linalg.Cross(at, groups)
	for j, inner := range linalg.Cross(inside, groups) {
		for k, weights := range groups {
			// A point mass must hold a few points, and one in a hundred.
			const leastMass = 0.01
			_, heaviest := kernel.Range(weights)
			e.near[j][k] /= inner[k] + leastMass/pointMassContrast*kernel.Sum(weights) + heaviest + tiny
		}
		if !p.subspace.NoiseMeasured && e.blurs[j] > narrowBlur {
			// With so much noise supposed, everything would count as a point mass.
			clear(e.near[j])
		}
		e.contrasts = append(e.contrasts, e.near[j][n])
	}
	return e
}

// richIn weighs the points by how far their share of a source exceeds half of the greatest.
func (p *points) richIn(amounts, deviations, typical []float64) []float64 {
	const greatest = 0.99
	shares := make([]float64, len(amounts))
	for t, amount := range amounts {
		shares[t] = (amount - deviations[t]) / (typical[t]*float64(len(p.covariances)) + deviations[t])
	}
	half := max(samples.Quantile(shares, greatest)/2, 0)
	for t, share := range shares {
		shares[t] = 0
		if share > half {
			shares[t] = (share - half) * p.weights[t]
		}
	}
	return shares
}

// allSupported reports whether every facet rests on a point mass, and the cone holds the points.
func (e *support) allSupported() bool {
	return slices.Min(e.contrasts) >= pointMassContrast && e.outside < mostOutside
}

// holdsInPlace reports whether facet j is supported, by points that reach as far as column k.
func (e *support) holdsInPlace(j, k int) bool {
	return e.contrasts[j] >= pointMassContrast && e.near[j][k] >= abruptContrast
}
