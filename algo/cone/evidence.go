package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// A contrast is the density of points at a face over that just inside it.
const (
	// piledContrast or more marks a pile: points in which the source is truly absent.
	piledContrast = 2
	// abruptContrast or more marks an edge at which the points end abruptly. Below it they taper off, and the
	// true face may lie anywhere beyond.
	abruptContrast = 0.7
)

// narrowBlur is the most blur at which a pile can be told from the bulk.
const narrowBlur = 0.3

// mostOutside is the share of the points that a cone may leave out and still be said to hold them.
const mostOutside = 0.003

// evidence is how the points lie about a shape's faces.
type evidence struct {
	// shares (n × count) are each source's part of each point.
	shares samples.Matrix
	// contrasts has each face's contrast, and toward[j][k] face j's among the points that are rich in source k.
	// Column k is held in place by all the other faces, each where it is near that column.
	contrasts []float64
	toward    samples.Matrix
	// rich (n × count) weighs each point by how rich it is in each source, and means are the mean amounts.
	rich  samples.Matrix
	means []float64
	// gaps say how far each face is from the nearest points, as a share of the mean amount.
	gaps []float64
	// blurs are the noise of each source's amounts, as a share of their root mean square.
	blurs []float64
	// outside is the share of the points that lie farther outside than the noise explains.
	outside float64
}

func (c *cloud) examine(s *shape) *evidence {
	n := len(s.faces)
	amounts, deviations := times(s.faces, c.points), c.deviations(s)
	e := &evidence{shares: samples.NewMatrix(amounts.Dims())}
	e.means = apply(amounts, c.weights)
	for j, mean := range e.means {
		kernel.Affine(amounts[j], amounts[j], 1/mean, 0)
		kernel.Affine(deviations[j], deviations[j], 1/math.Abs(mean), 0)
		for t, v := range amounts[j] {
			if v > 0 {
				e.shares[j][t] = v
			}
		}
		power := func(row []float64) float64 { return kernel.Dot(scaled(samples.Matrix{row}, row)[0], c.weights) }
		e.blurs = append(e.blurs, math.Sqrt(power(deviations[j])/power(amounts[j])))
		e.gaps = append(e.gaps, samples.Quantile(amounts[j], 0.005))
	}
	totals, strays := samples.Totals(e.shares), make([]float64, len(c.weights))
	near, next, rich := samples.NewMatrix(amounts.Dims()), samples.NewMatrix(amounts.Dims()), samples.NewMatrix(n+1, len(totals))
	for j, row := range amounts {
		for t, amount := range row {
			deviation, even := deviations[j][t], totals[t]/float64(n)+1e-300
			band := 1.5*deviation + 0.03*even
			switch {
			case amount < -4*deviation-0.05*even:
				strays[t] = 1
			case amount < band:
				near[j][t] = 1
			case amount < 3*band:
				next[j][t] = 0.5
			}
			e.shares[j][t] /= even * float64(n)
			rich[j][t] = (amount - deviation) / (even*float64(n) + deviation)
		}
		half := max(samples.Quantile(rich[j], 0.99)/2, 0)
		for t, share := range rich[j] {
			if rich[j][t] = 0; share > half {
				rich[j][t] = (share - half) * c.weights[t]
			}
		}
	}
	copy(rich[n], c.weights)
	e.outside = kernel.Dot(strays, c.weights)
	e.toward, e.rich = cross(near, rich), rich[:n]
	for j, inner := range cross(next, rich) {
		for k, row := range rich {
			// A pile must have a few points, and one of a hundred.
			_, heaviest := kernel.Range(row)
			e.toward[j][k] /= inner[k] + 0.005*kernel.Sum(row) + heaviest + 1e-300
		}
		if !c.measured && e.blurs[j] > narrowBlur {
			// With so much noise supposed, everything would count as a pile.
			clear(e.toward[j])
		}
		e.contrasts = append(e.contrasts, e.toward[j][n])
		e.toward[j], e.toward[j][j] = e.toward[j][:n], math.Inf(1)
	}
	return e
}

// firm reports whether every face rests on a pile, and holds the points.
func (e *evidence) firm() bool {
	return slices.Min(e.contrasts) >= piledContrast && e.outside < mostOutside
}

// piled reports whether face j rests on a pile that is narrow enough to be told from the bulk.
func (e *evidence) piled(j int) bool {
	return e.contrasts[j] >= 1.5*piledContrast && e.blurs[j] < narrowBlur
}

// doubt returns how far face j may stop short of the truth near column k, as an amount of j for each of k. It is as
// far as the nearest of the rich points are spread, less if they stand for many bins, and nothing if they pile up.
func (e *evidence) doubt(j, k int, stands []float64) float64 {
	const many = 200
	var ratios, weights []float64
	bins := 0.0
	for t, weight := range e.rich[k] {
		if weight > 0 {
			ratios, weights, bins = append(ratios, e.shares[j][t]/e.shares[k][t]), append(weights, weight), bins+stands[t]
		}
	}
	low, high, wanted := 0.0, 4.0, 0.3*kernel.Sum(weights)
	for range 12 {
		below := 0.0
		for i, ratio := range ratios {
			if ratio < (low+high)/2 {
				below += weights[i]
			}
		}
		if below < wanted {
			low = (low + high) / 2
		} else {
			high = (low + high) / 2
		}
	}
	return 4 * low * e.means[j] / e.means[k] / math.Sqrt(1+bins/many) / (1 + math.Pow(e.toward[j][k]/2.5, 6))
}
