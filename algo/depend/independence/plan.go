package independence

import (
	"math"

	"unblend/algo/depend/estimator"
)

const (
	// bandwidthRatio is the step between the bandwidths that are tried. Closer ones would give nearly the same test.
	bandwidthRatio = 3
	// A grid is refined only while filtering it takes the share fineShare of a statistic's budget.
	fineShare = 1. / 16
	// A statistic may take this many times its budget if that lets it use all the samples, or many more.
	overspend = 16
	// pairwiseBandwidths is how many of the bandwidths the pairwise statistic tries. The finest would be too slow.
	pairwiseBandwidths = 3
)

// bandwidths returns those to try, the central one first. A wide kernel has the least variance, and the most power
// against smooth dependence; only a narrow one sees fine structure. All widen with the distances between samples.
func (o Settings) bandwidths(variables int) []float64 {
	if o.Bandwidth != 0 {
		return []float64{o.Bandwidth}
	}
	central := math.Sqrt(float64(variables)/2) / o.Kernel.Width()
	all := []float64{central, central / bandwidthRatio, central * bandwidthRatio}
	if variables == 2 {
		// In a plane, enough samples are still close at a much finer scale.
		return append(all, central/(bandwidthRatio*bandwidthRatio))
	}
	return all
}

// plan returns the statistics to try, each of about budget multiplications or less besides a pass over x.
// There are pairwise ones only if the joint ones cannot use all the samples. finest is the finest grid worth having.
func plan(x *estimator.Standardised, o Settings, finest, budget float64) (joint, pairwise []*Statistic) {
	variables := len(x.Z)
	byPairs := min(x.Count, int(math.Sqrt(2*budget/estimator.PairWork(variables))))
	pairWork := float64(byPairs) * float64(byPairs) / 2 * estimator.PairWork(variables)
	for _, bandwidth := range o.bandwidths(variables) {
		s := &Statistic{kernel: o.Kernel, Bandwidth: bandwidth, Count: byPairs, work: pairWork}
		// A grid uses every sample, which is worth twice the work of the pairs.
		gridPays := s.grid.Fit(x, o.Kernel, bandwidth, finest, fineShare*budget) && s.grid.Work(0) <= 2*pairWork
		if gridPays && (variables == 2 || s.grid.Work(x.Count) <= overspend*budget) {
			s.Count, s.step, s.work = x.Count, s.grid.Step, s.grid.Work(x.Count)
		}
		// A statistic on fewer samples than the central one would add little power.
		if joint == nil || s.Count >= joint[0].Count {
			joint = append(joint, s)
		}
	}
	if joint[0].Count == x.Count || variables == 2 {
		return joint, nil
	}
	return joint, planPairwise(x, o, byPairs, overspend*budget)
}

// planPairwise returns pairwise statistics within the budget, or none if they could use no more than jointCount samples.
func planPairwise(x *estimator.Standardised, o Settings, jointCount int, budget float64) (statistics []*Statistic) {
	pairs := float64(len(x.Z) * (len(x.Z) - 1) / 2)
	count := min(x.Count, int(budget/pairs/estimator.SpreadWork(2)))
	bandwidths := o.bandwidths(2)
	for _, bandwidth := range bandwidths[:min(pairwiseBandwidths, len(bandwidths))] {
		s := &Statistic{kernel: o.Kernel, Bandwidth: bandwidth, Count: count, Pairwise: true, step: estimator.CoarseStep}
		fits := count > jointCount
		for k := 0; fits && k < len(x.Z); k++ {
			// No pair's grid is larger than that of its wider variable with itself.
			fits = s.grid.Prepare(s.two.Choose(x, k, k), s.kernel, bandwidth, s.step) && pairs*s.grid.Work(0) <= budget
			s.work = max(s.work, pairs*s.grid.Work(count))
		}
		if fits {
			statistics = append(statistics, s)
		} else if statistics == nil {
			// The others are of no use without the central one.
			break
		}
	}
	return statistics
}
