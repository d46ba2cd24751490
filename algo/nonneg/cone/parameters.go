package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// parameters are a cone, with how the points lie about its facets.
type parameters struct {
	// facets has one row a source, which takes a point to that source's amount.
	facets samples.Matrix
	// absent holds the log-odds that each source is zero.
	absent []float64
	// noise and misfit say, as log-odds, what share of their bounds blurs the facets. noise has an entry for each
	// facet. They are equal unless the points have ownNoises.
	noise  []float64
	misfit float64
}

// The measured noise and misfit, times these, bound the blur. Below the bounds the fit finds how much it is.
const (
	noiseBound  = 1.3
	misfitBound = 2.0
)

// Log-odds to start from.
const (
	never    = -5.0
	seldom   = -2.0
	somewhat = -1.0
	evens    = 0.0
)

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// newParameters returns a cone with even odds for everything.
func newParameters(facets samples.Matrix) *parameters {
	return (&parameters{facets: facets}).with(evens, evens)
}

// with returns the same facets with these log-odds for every source's absence, and for the noise.
func (s *parameters) with(absent, noise float64) *parameters {
	n := len(s.facets)
	return &parameters{s.facets, slices.Repeat([]float64{absent}, n), slices.Repeat([]float64{noise}, n), s.misfit}
}

// blurOf returns what each feature adds to the variance of each amount. It is the variances, times the factors.
func (p *points) blurOf(s *parameters) (coefficients, slopes, factors samples.Matrix) {
	coefficients, slopes = p.variances(s.facets)
	for j, odds := range s.noise {
		row := slices.Repeat([]float64{noiseBound * logistic(odds)}, len(p.features))
		row[len(row)-1] = misfitBound * logistic(s.misfit)
		kernel.Product(coefficients[j], coefficients[j], row)
		factors = append(factors, row)
	}
	return coefficients, slopes, factors
}

// deviations returns the noise of each point's amounts (n × count).
func (p *points) deviations(s *parameters) samples.Matrix {
	coefficients, _, _ := p.blurOf(s)
	out := linalg.Product(coefficients, p.features)
	for _, row := range out {
		for t, variance := range row {
			row[t] = math.Sqrt(math.Abs(variance))
		}
	}
	return out
}
