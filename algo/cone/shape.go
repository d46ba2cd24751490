package cone

import (
	"math"
	"slices"

	"unblend/algo/samples"
)

// shape is a cone, with how the points lie about its faces.
type shape struct {
	// faces has one row a source, which takes a point to that source's amount.
	faces samples.Matrix
	// piles are the log-odds that each source is absent.
	piles []float64
	// noise and misfit say, as log-odds, what share of their bounds blurs the faces.
	noise, misfit float64
}

// The measured noise and misfit, times these, bound the blur. Below the bounds the faces themselves say how much it is.
const (
	noiseBound  = 1.3
	misfitBound = 2.0
)

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// columns returns the cone's edges as rows.
func (s *shape) columns() samples.Matrix {
	columns, _ := inverse(s.faces.Slice(0, len(s.faces)))
	return columns.Transposed()
}

// blurOf returns what each feature adds to the variance of each amount. It is the spread, times the factors.
func (c *cloud) blurOf(s *shape) (coefficients, slopes samples.Matrix, factors []float64) {
	coefficients, slopes = c.spread(s.faces)
	factors = slices.Repeat([]float64{noiseBound * logistic(s.noise)}, len(c.features))
	factors[len(factors)-1] = misfitBound * logistic(s.misfit)
	return scaled(coefficients, factors), slopes, factors
}

// deviations returns the noise of each point's amounts (n × count).
func (c *cloud) deviations(s *shape) samples.Matrix {
	coefficients, _, _ := c.blurOf(s)
	out := times(coefficients, c.features)
	for _, row := range out {
		for t, variance := range row {
			row[t] = math.Sqrt(math.Abs(variance))
		}
	}
	return out
}
