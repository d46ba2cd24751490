package independence

import (
	"unblend/algo/depend/estimator"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Statistic is NQ̂ at one bandwidth, on the first Count samples of the data.
type Statistic struct {
	Bandwidth float64
	Count     int
	// Pairwise sums over the pairs of variables, which misses dependence of higher order but is cheap for any number.
	Pairwise bool

	kernel estimator.Kernel
	// step is the spacing of its grid, or 0 if it is summed over pairs of samples.
	step float64
	// work is about the cost of value, in multiplications.
	work float64

	grid  estimator.GridQuadratic
	pairs estimator.PairQuadratic
	// x is the data of the last value, and onGrid says which of the two estimators found it.
	x      *estimator.Standardised
	onGrid bool
	two    estimator.Standardised
}

// PairwiseStatistic returns NQ̂ of all of x with the Gaussian kernel, summed over the pairs of variables.
func PairwiseStatistic(x *estimator.Standardised, bandwidth float64) float64 {
	s := Statistic{Bandwidth: bandwidth, Count: x.Count, Pairwise: true, step: estimator.CriterionStep}
	return s.value(x)
}

func (s *Statistic) value(x *estimator.Standardised) float64 {
	s.x = x.First(s.Count)
	s.onGrid = s.Pairwise || (s.step > 0 && s.grid.Prepare(s.x, s.kernel, s.Bandwidth, s.step))
	var q float64
	switch {
	case s.Pairwise:
		s.eachPair(func(_, _ int, ofPair float64) { q += ofPair })
	case s.onGrid:
		q = s.grid.Value(s.x)
	default:
		s.pairs.Prepare(s.x, s.kernel, s.Bandwidth)
		q = s.pairs.Value()
	}
	return max(0, float64(s.Count)*q)
}

// eachPair yields Q̂ of each two variables, while the grid holds them.
func (s *Statistic) eachPair(yield func(k, l int, q float64)) {
	for l := range s.x.Z {
		for k := range l {
			s.grid.Prepare(s.two.Choose(s.x, k, l), s.kernel, s.Bandwidth, s.step)
			yield(k, l, s.grid.Value(&s.two))
		}
	}
}

// fineBudget is the most work of the grid for the one statistic that is reported.
const fineBudget = 64 * resampleBudget

// fineValue is value on a fine grid, where that is quick.
func (s *Statistic) fineValue(x *estimator.Standardised) float64 {
	if s.step > 0 && !s.Pairwise && s.grid.Fit(x, s.kernel, s.Bandwidth, estimator.FineStep, fineBudget) {
		s.step = s.grid.Step
	}
	return s.value(x)
}

// Influence implements [estimator.Influential] for the data that was tested.
func (s *Statistic) Influence(value []float64, slope, z [][]float64) {
	switch {
	case s.Pairwise:
		pairValue, pairSlope := make([]float64, len(value)), samples.NewMatrix(2, len(value))
		s.eachPair(func(k, l int, _ float64) {
			s.grid.Influence(pairValue, pairSlope, [][]float64{z[k], z[l]})
			kernel.AddScaled(slope[k], pairSlope[0], 1)
			kernel.AddScaled(slope[l], pairSlope[1], 1)
			kernel.AddScaled(value, pairValue, 1)
		})
	case s.onGrid:
		s.grid.Influence(value, slope, z)
	default:
		s.pairs.Influence(value, slope, z)
	}
}

// Peak is the factor that gives the statistic the kernel's own height, which the estimators leave out.
func (s *Statistic) Peak() float64 {
	if s.Pairwise {
		return s.kernel.Peak(2)
	}
	return s.kernel.Peak(len(s.x.Z))
}
