package count

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// components are the principal components of channels that have each been multiplied by a gain.
type components struct {
	// powers are the variances that are more than rounding, largest first.
	powers []float64
	// axes take a sample, without the gains, to its components. They go on beyond powers, to one a channel.
	axes samples.Matrix
	// aboveFloor is the number that stand above a floor of noise: all, if there is none.
	aboveFloor int
}

// principal returns the components of the centred x.
func principal(x samples.Matrix, covariance *mat.SymDense, gains []float64) (*components, error) {
	powers, axes, err := linalg.Principal(linalg.Scaled(covariance, gains))
	if err != nil {
		return nil, err
	}
	c := &components{powers: powers[:linalg.Rank(powers)], axes: linalg.Rows(axes)}
	for _, axis := range c.axes {
		kernel.Product(axis, axis, gains)
	}
	c.aboveFloor = c.findFloor(x)
	return c, nil
}

func (c *components) hasFloor() bool { return c.aboveFloor < len(c.powers) }

// floorMargin is how far above the strongest power of pure noise a component may be and still count as noise.
const floorMargin = 1.25

func (c *components) findFloor(x samples.Matrix) int {
	rank, longer := len(c.powers), float64(max(len(x), len(x[0])))
	for k := 1; k < rank-1; k++ {
		tail := c.powers[k:]
		// By the Marchenko–Pastur law, the powers of pure noise reach this multiple of their median.
		aspect := float64(len(tail)) / longer
		edge := math.Pow(1+math.Sqrt(aspect), 2) / (1 - aspect/3)
		if tail[0] > floorMargin*edge*tail[len(tail)/2] {
			continue
		}
		// A few sources, or sources that all leak alike, can be equally strong too.
		if (k > 1 && len(tail) >= 8) || c.isNearGaussian(x, k) {
			return k
		}
		return rank
	}
	if k := rank - 1; k > 0 && c.powers[k-1] > 100*c.powers[k] && c.isNearGaussian(x, k) {
		return k
	}
	return rank
}

func (c *components) isNearGaussian(x samples.Matrix, k int) bool {
	excess := c.excessKurtosis(x, k)
	return excess > -0.3 && excess < min(0.3*float64(k), 0.8)
}

// standardised returns components from ≤ i < to of the centred x, at unit variance.
func (c *components) standardised(x samples.Matrix, from, to int) samples.Matrix {
	weights := linalg.Dense(c.axes[from:to])
	for i, row := range linalg.Rows(weights) {
		kernel.Affine(row, row, 1/math.Sqrt(c.powers[from+i]), 0)
	}
	return linalg.Mul(weights, x)
}

// excessKurtosis returns Mardia's measure, for each dimension, of the components from k on. It is near 0 for
// noise, −1.2 for uniform sources and 3 or more for sparse ones. Photon noise grows with the leading components,
// and that is divided out where there are several: skewed sources grow with their own sum too.
func (c *components) excessKurtosis(x samples.Matrix, k int) float64 {
	tail := c.standardised(x, k, len(c.powers))
	dimensions, count := float64(len(tail)), float64(len(x[0]))
	energy := make([]float64, len(x[0]))
	kernel.WeightedSquares(energy, slices.Repeat([]float64{1 / dimensions}, len(tail)), tail)
	expected := slices.Repeat([]float64{1}, len(energy))
	if k > 1 {
		for _, row := range c.standardised(x, 0, k) {
			kernel.AddScaled(expected, row, kernel.Dot(row, energy)/count)
		}
	}
	kernel.Product(expected, expected, expected)
	return dimensions*kernel.Dot(energy, energy)/kernel.Sum(expected) - (dimensions + 2)
}

// endsInNoise reports whether the components from k on, in which neighbours are unrelated, are near to Gaussian
// or else weak. Otherwise they may be a source that is itself white.
func (c *components) endsInNoise(x samples.Matrix, k int) bool {
	if k == len(c.powers) {
		return false
	}
	excess := c.excessKurtosis(x, k)
	return excess > -0.5 && (excess < 1 || c.stepsDownAt(k))
}

// stepsDownAt reports whether component k, counted from 0, is much weaker than the one before.
func (c *components) stepsDownAt(k int) bool {
	if k == len(c.powers) {
		return k < len(c.axes)
	}
	return c.powers[k-1] > 3*c.powers[k]
}

// holding returns how many components hold the given share of the variance.
func (c *components) holding(share float64) int {
	k := 0
	for rest := share * kernel.Sum(c.powers); rest > 0; k++ {
		rest -= c.powers[k]
	}
	return k
}

// misses reports whether the mean sample lies off the span of the k leading components, by more than noise and
// other than by an offset that is alike in all channels and no higher than the darkest value.
func (c *components) misses(means []float64, darkest float64, k int) bool {
	mean, flat := make([]float64, len(c.axes)), make([]float64, len(c.axes))
	for i, axis := range c.axes {
		mean[i], flat[i] = kernel.Dot(axis, means), kernel.Sum(axis)
	}
	bar := 1e-12 * c.powers[0]
	if k < len(c.powers) {
		bar = math.Sqrt(c.powers[k] * min(c.powers[k-1], 4*c.powers[k]))
	}
	// The uncentred moments have one more eigenvalue above bar exactly where this sum exceeds 1.
	sum := 0.0
	for i, v := range mean {
		power := 0.0
		if i < len(c.powers) {
			power = c.powers[i]
		}
		sum += v * v / (bar - power)
	}
	if !(sum > 1) {
		return false
	}
	mean, flat = mean[k:], flat[k:]
	offset := kernel.Dot(mean, flat) / kernel.Dot(flat, flat)
	alike := offset*kernel.Dot(mean, flat) > 0.98*kernel.Dot(mean, mean)
	return !alike || offset > darkest+(slices.Min(means)-darkest)*0.999
}
