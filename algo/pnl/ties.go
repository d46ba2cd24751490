package pnl

import (
	"math/rand/v2"
	"slices"

	"unblend/algo/samples"
)

const (
	// A channel is left as it is unless more than tiedShare of its samples repeat a value.
	tiedShare = 0.005
	// Samples that are the same in every channel are left out if they are more than restingShare of all.
	restingShare = 0.02
)

// withoutRest returns x less the samples at which every channel has its median, such as digital silence or
// a blank background. They say nothing of the curves, and no density fits them.
func withoutRest(x samples.Matrix) samples.Matrix {
	medians := make([]float64, len(x))
	for c, row := range x {
		medians[c] = samples.Quantile(subsampleOf(row), 0.5)
	}
	moving := func(t int) bool {
		for c, row := range x {
			if row[t] != medians[c] {
				return true
			}
		}
		return false
	}
	count, resting := len(x[0]), 0
	for t := range count {
		if !moving(t) {
			resting++
		}
	}
	if float64(resting) <= restingShare*float64(count) || count-resting < LeastSamples(len(x)) {
		return x
	}
	return x.Where(moving)
}

// untie spreads the samples of a channel that share a value over the interval that rounds to it, and returns them
// with a sorted copy. Rounding and clipping make such ties, and a curve could gain without bound by turning steep at one.
func untie(channel []float64, rng *rand.Rand) (spread, sorted []float64) {
	sorted = slices.Clone(channel)
	slices.Sort(sorted)
	levels := slices.Compact(slices.Clone(sorted))
	if len(levels) < 2 || float64(len(channel)-len(levels)) <= tiedShare*float64(len(channel)) {
		return channel, sorted
	}
	gaps := differences(levels)
	spread = make([]float64, len(channel))
	for t, v := range channel {
		i, _ := slices.BinarySearch(levels, v)
		spread[t] = v + (rng.Float64()-0.5)*min(gaps[max(i-1, 0)], gaps[min(i, len(gaps)-1)])
	}
	copy(sorted, spread)
	slices.Sort(sorted)
	return spread, sorted
}
