package pnl

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// channel is some samples of one channel, placed among its family's knots, with the curve that they last went through.
type channel struct {
	*family
	// A sample lies in segment[t], at the share along[t] of its width.
	segment []int32
	along   []float64
	// shares are the segments' shares of the samples.
	shares []float64

	logSlopes, rises, values []float64
	// sums has, for each segment, the sum of a gradient over its samples, and of that gradient times along.
	sums [][2]float64
}

func newChannel(f *family, x []float64) *channel {
	room := samples.NewMatrix(3, len(f.widths))
	c := &channel{
		family: f, segment: make([]int32, len(x)), along: make([]float64, len(x)),
		shares: room[0], logSlopes: room[1], rises: room[2], values: make([]float64, len(f.knots)), sums: make([][2]float64, len(f.widths)),
	}
	newKnotIndex(f.knots).locate(c.segment, x)
	for t, j := range c.segment {
		c.along[t] = (x[t] - f.knots[j]) / f.widths[j]
		c.shares[j] += 1 / float64(len(x))
	}
	return c
}

// straighten sets z to the samples passed through the curve of the coefficients. It returns the mean log slope.
func (c *channel) straighten(z, coefficients []float64) float64 {
	c.trace(c.logSlopes, c.rises, c.values, coefficients)
	rises, values, along := c.rises, c.values[:len(c.rises)], c.along[:len(c.segment)]
	z = z[:len(c.segment)]
	for t, j := range c.segment {
		z[t] = values[j] + along[t]*rises[j]
	}
	return kernel.Dot(c.shares, c.logSlopes) - c.optimism*coefficients[splines]
}

// pullBack sets gradient to the derivatives in the coefficients of the last straighten, for a function with the
// derivatives byZ and byLogSlope in its two results. The function must ignore a shift of z.
func (c *channel) pullBack(gradient, byZ []float64, byLogSlope float64) {
	sums, along := c.sums, c.along[:len(c.segment)]
	clear(sums)
	byZ = byZ[:len(c.segment)]
	for t, j := range c.segment {
		sum := &sums[j]
		sum[0] += byZ[t]
		sum[1] += byZ[t] * along[t]
	}
	bySegment, above := c.logSlopes, 0.0
	for j := len(sums) - 1; j >= 0; j-- {
		bySegment[j] = (above+sums[j][1])*c.rises[j] + byLogSlope*c.shares[j]
		above += sums[j][0]
	}
	for i, term := range c.basis {
		gradient[i] = kernel.Dot(term, bySegment)
	}
	gradient[splines] -= byLogSlope * c.optimism
}

// directions returns changes of the coefficients, one a row, along which the criterion should have about unit
// curvature and which leave the scale of z alone. The last straighten must have given z unit variance.
// information is the curvature that a change of z by 1 at every sample meets.
func (c *channel) directions(information float64) (samples.Matrix, error) {
	count := len(c.widths)
	z := c.movement(make([]float64, count), c.rises)
	// effects holds what each term does to the log slopes and then to z, weighted so that their squares add up to the curvature.
	effects, stretch := samples.NewMatrix(terms, 2*count), make([]float64, terms)
	for i, term := range c.basis {
		bent, moved := effects[i][:count], effects[i][count:]
		kernel.Product(moved, term, c.rises)
		stretch[i] = kernel.Dot(c.movement(moved, moved), z) / kernel.Dot(z, z)
		kernel.AddScaled(moved, z, -stretch[i])
		kernel.Affine(moved, moved, math.Sqrt(information), 0)
		for j, share := range c.shares {
			bent[j] = (term[j] - stretch[i]) * math.Sqrt(share)
		}
	}
	curvature := priorCurvature(1 / float64(len(c.segment)))
	kernel.AddGram(curvature, effects)
	curvatures, axes, err := linalg.Principal(mat.NewSymDense(terms, linalg.Dense(curvature).RawMatrix().Data))
	if err != nil {
		return nil, err
	}
	// A direction that nothing constrains must still have a finite length.
	const leastCurvature = 1e-6
	// The last axis adds a constant to the coefficients, which only scales z.
	directions := linalg.Rows(axes)[:terms-1]
	for i, axis := range directions {
		size := 1 / math.Sqrt(max(curvatures[i], leastCurvature))
		kernel.Affine(axis[:splines], axis[:splines], 1, -kernel.Dot(axis, stretch))
		kernel.Affine(axis, axis, size, 0)
	}
	return directions, nil
}

// movement sets dst to the centred height at the middle of each segment, given their rises, times the root of its share.
func (c *channel) movement(dst, rises []float64) []float64 {
	height := 0.0
	for j, rise := range rises {
		dst[j], height = height+rise/2, height+rise
	}
	mean := kernel.Dot(dst, c.shares)
	for j, share := range c.shares {
		dst[j] = (dst[j] - mean) * math.Sqrt(share)
	}
	return dst
}
