package depend

import (
	"math"

	"unblend/algo/internal/kernel"
)

// A statistic is one way for the test to look at the data: NQ̂ at one bandwidth, on the first count samples.
type statistic struct {
	kernel    Kernel
	bandwidth float64
	count     int
	// pairwise sums over the pairs of variables, which misses dependence of higher order but is cheap for any number.
	pairwise bool
	// step is the spacing of its grid, or 0 if it is summed over pairs of samples.
	step float64
	// work is about the cost of value, in multiplications.
	work float64

	grid  gridQuadratic
	pairs pairQuadratic
	x     *standardised
	two   standardised
}

// candidates returns the bandwidths to try, the central one first. A wide kernel has the least variance, and the most
// power against smooth dependence; only a narrow one sees fine structure. All widen with the distances between samples.
func candidates(o TestOptions, variables int) []float64 {
	if o.Bandwidth != 0 {
		return []float64{o.Bandwidth}
	}
	central := math.Sqrt(float64(variables)/2) / o.Kernel.width()
	if variables == 2 {
		// In a plane, enough samples are still close at a much finer scale.
		return []float64{central, central / 3, central * 3, central / 9}
	}
	return []float64{central, central / 3, central * 3}
}

// planStatistics returns a joint statistic for each bandwidth, of about budget multiplications or less besides a pass over x.
// It leaves out those that would use fewer samples than the first. If that cannot use all, pairwise ones follow where they can use more.
func planStatistics(x *standardised, o TestOptions, finest, budget float64) (joint, pairwise []*statistic) {
	variables := len(x.z)
	byPairs := min(x.count, int(math.Sqrt(2*budget/pairWork(variables))))
	for _, bandwidth := range candidates(o, variables) {
		s := &statistic{kernel: o.Kernel, bandwidth: bandwidth, count: byPairs}
		s.work = float64(byPairs) * float64(byPairs) / 2 * pairWork(variables)
		if s.grid.fit(x, o.Kernel, bandwidth, finest, budget/16) && s.grid.filterWork(s.grid.taps) <= s.work*2 &&
			(variables == 2 || s.grid.work(x.count) <= 16*budget) {
			s.count, s.step, s.work = x.count, s.grid.step, s.grid.work(x.count)
		}
		if joint == nil || s.count >= joint[0].count {
			joint = append(joint, s)
		}
	}
	if joint[0].count == x.count || variables == 2 {
		return joint, nil
	}
	pairs, bandwidths := float64(variables*(variables-1)/2), candidates(o, 2)
	for _, bandwidth := range bandwidths[:min(3, len(bandwidths))] {
		s := &statistic{kernel: o.Kernel, bandwidth: bandwidth, pairwise: true, step: coarseStep}
		s.count = min(x.count, int(16*budget/pairs/spreadWork(2)))
		fits := s.count > byPairs
		for k := 0; fits && k < variables; k++ {
			// No pair's grid is larger than that of its wider variable with itself.
			fits = s.grid.prepare(s.two.choose(x, k, k), s.kernel, bandwidth, s.step) &&
				pairs*s.grid.filterWork(s.grid.taps) <= 16*budget
			s.work = max(s.work, pairs*s.grid.work(s.count))
		}
		if fits {
			pairwise = append(pairwise, s)
		} else if pairwise == nil {
			break
		}
	}
	return joint, pairwise
}

// value returns the statistic of x, which is in memory.
func (s *statistic) value(x *standardised) (value float64) {
	s.x = x.first(s.count)
	switch {
	case s.pairwise:
		s.eachPair(func(_, _ int, q float64) { value += q })
	case s.step > 0 && s.grid.prepare(s.x, s.kernel, s.bandwidth, s.step):
		value = s.grid.value(s.x)
	default:
		s.pairs.prepare(s.x, s.kernel, s.bandwidth, false)
		s.pairs.partnerBudget = partnerBudget
		value = s.pairs.value()
	}
	return max(0, float64(s.count)*value)
}

func (s *statistic) eachPair(yield func(k, l int, q float64)) {
	for l := range s.x.z {
		for k := range l {
			s.grid.prepare(s.two.choose(s.x, k, l), s.kernel, s.bandwidth, s.step)
			yield(k, l, s.grid.value(&s.two))
		}
	}
}

// refine is value on a fine grid, where that is quick.
func (s *statistic) refine(x *standardised) float64 {
	if s.step > 0 && !s.pairwise && s.grid.fit(x, s.kernel, s.bandwidth, fineStep, 64*resampleBudget) {
		s.step = s.grid.step
	}
	return s.value(x)
}

// influence makes s the estimator of its last value.
func (s *statistic) influence(value []float64, slope, z [][]float64) {
	switch {
	case s.pairwise:
		part := rowsOf(nil, make([]float64, 3*len(value)), 3)
		s.eachPair(func(k, l int, _ float64) {
			s.grid.influence(part[2], part[:2], [][]float64{z[k], z[l]})
			kernel.AddScaled(slope[k], part[0], 1)
			kernel.AddScaled(slope[l], part[1], 1)
			kernel.AddScaled(value, part[2], 1)
		})
	case s.pairs.x == s.x:
		s.pairs.influence(value, slope, z)
	default:
		s.grid.influence(value, slope, z)
	}
}

// peak is the factor between the statistic inside the package and outside.
func (s *statistic) peak() float64 {
	if s.pairwise {
		return s.kernel.peak(2)
	}
	return s.kernel.peak(len(s.x.z))
}
