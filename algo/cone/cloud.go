package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// cloud is the gathered bins in a space, each divided by its length, so that bright and dim ones compare.
type cloud struct {
	// points is n × count. Where the apex is free it has one row more: what dividing made of the constant 1.
	points samples.Matrix
	// lengths are what the bins were divided by.
	lengths []float64
	// weights add up to one. stands are as in gathered.
	weights, stands []float64
	// A point's covariance is Σ features[f]·covariances[f], over the constant noise, the photon noise along each
	// coordinate, and last the misfit. covariances holds them side by side.
	features, covariances samples.Matrix
	// places says where each point is among the gathered bins.
	places []int
	// measured is as in space.
	measured bool
}

func newCloud(g gathered, sp *space, s *survey) *cloud {
	n, count := len(sp.project), len(g.stands)
	c := &cloud{
		points: times(sp.project, g.bins), lengths: make([]float64, count), weights: make([]float64, count), stands: g.stands,
		features: samples.NewMatrix(n+2, count), covariances: make(samples.Matrix, n), places: make([]int, count), measured: sp.measured,
	}
	constant, slopes := s.binNoise(g.offset)
	kernel.Affine(constant, constant, sp.believed, 0)
	kernel.Affine(slopes, slopes, sp.believed, 0)
	byChannel := slices.Concat(samples.Matrix{constant}, scaled(sp.lift, slopes), samples.Matrix{slices.Repeat([]float64{sp.misfit}, s.channels)})
	traces := make([]float64, n+2)
	for f, variances := range byChannel {
		for i, row := range cross(scaled(sp.project, variances), sp.project) {
			c.covariances[i], traces[f] = append(c.covariances[i], row...), traces[f]+row[i]
		}
	}
	kernel.Affine(c.features[0], c.features[0], 0, 1)
	for i, row := range c.points {
		copy(c.features[1+i], row)
	}
	kernel.WeightedSquares(c.features[n+1], slices.Repeat([]float64{1}, s.channels), g.bins)

	kernel.WeightedSquares(c.lengths, slices.Repeat([]float64{1}, n), c.points)
	blur, shrink := combine(traces[:n+1], c.features[:n+1]), make([]float64, count)
	lit := 0.0
	for t, squared := range c.lengths {
		noise := math.Abs(blur[t])
		c.weights[t] = g.stands[t] * squared * squared / (squared + 4*noise + 1e-300)
		if squared > 4*noise {
			lit++
		}
		c.lengths[t] = math.Sqrt(squared + noise + 1e-300)
		shrink[t], c.places[t] = 1/c.lengths[t], t
	}
	c.points, c.features = scaled(c.points, shrink), scaled(scaled(c.features, shrink), shrink)
	// No few bins may outweigh the rest, or one flaw would do so.
	capped := lit / 6
	if s.peaks != nil {
		capped = min(capped, max(math.Pow(kernel.Sum(c.weights), 2)/kernel.Dot(c.weights, c.weights)/2, 200))
	}
	if most := barFor(c.weights, max(capped, 2)); most > 0 {
		for t, weight := range c.weights {
			c.weights[t] = math.Min(weight, most)
		}
	}
	// Small inputs are gathered whole, with a background that would cost time and count for nothing.
	least := 0.01 * kernel.Sum(c.weights) / float64(count)
	return c.subset(func(t int) bool { return c.weights[t] > least })
}

// subset returns the points that keep accepts. One of no weight may be added, to make their number even.
func (c *cloud) subset(keep func(t int) bool) *cloud {
	var chosen []int
	for t, weight := range c.weights {
		if weight > 0 && keep(t) {
			chosen = append(chosen, t)
		}
	}
	count := len(chosen)
	if count%2 == 1 {
		chosen = append(chosen, chosen[0])
	}
	each := samples.Matrix{c.lengths, c.weights, c.stands}.Gather(chosen)
	part := &cloud{
		points: c.points.Gather(chosen), lengths: each[0], weights: each[1], stands: each[2],
		features: c.features.Gather(chosen), covariances: c.covariances, measured: c.measured,
	}
	for _, t := range chosen {
		part.places = append(part.places, c.places[t])
	}
	clear(part.weights[count:])
	kernel.Affine(part.weights, part.weights, 1/kernel.Sum(part.weights), 0)
	return part
}

// mean returns the weighted mean of the points.
func (c *cloud) mean() []float64 { return apply(c.points, c.weights) }

// spread returns, for each face, what each feature adds to the variance of its amount (faces × features), and half
// the derivatives of those by the face, side by side.
func (c *cloud) spread(faces samples.Matrix) (coefficients, slopes samples.Matrix) {
	n := len(c.covariances)
	slopes, coefficients = times(faces.Slice(0, n), c.covariances), samples.NewMatrix(len(faces), len(c.features))
	for j, row := range coefficients {
		for f := range row {
			row[f] = kernel.Dot(slopes[j][f*n:][:n], faces[j])
		}
	}
	return coefficients, slopes
}

// withFreeApex returns the cloud with the constant as one more coordinate.
func (c *cloud) withFreeApex() *cloud {
	free, unit := *c, make([]float64, len(c.lengths))
	kernel.Reciprocal(unit, c.lengths)
	free.points = append(slices.Clip(c.points), unit)
	return &free
}
