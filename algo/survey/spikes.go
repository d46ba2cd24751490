package survey

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// Spikes are rarer than this share of a channel's samples, on either side.
	spikeShare = 0.005
	// They lie further than so many spans of the others from the middle of that span. For a Gaussian that is 8 standard deviations.
	spikeReach = 1.5
	// spikeSamples are enough to find the quantiles at that share.
	spikeSamples = 2048
)

// Spikes are the samples that lie far beyond the ordinary values of some channel. They may be a sensor's glitches, a few of which
// can ruin a fit, or the peaks of a rare source, which show its column better than all the other samples do.
// They map the place of each to the factor that would bring it back to the edge of those values.
type Spikes map[int]float64

// FindSpikes returns the spikes of x, which has no missing sample.
func FindSpikes(x samples.Matrix) Spikes {
	found := Spikes{}
	if len(x[0]) == 0 {
		return found
	}
	for c, few := range samples.EvenSubsample(x, spikeSamples) {
		low, high := samples.Quantile(few, spikeShare), samples.Quantile(few, 1-spikeShare)
		middle, reach := (low+high)/2, spikeReach*(high-low)
		least, most := kernel.Range(x[c])
		// A channel that rests but for rare events has no ordinary span, and those events are all that it holds.
		if reach == 0 || max(middle-least, most-middle) <= reach {
			continue
		}
		for t, v := range x[c] {
			if distance := math.Abs(v - middle); distance > reach {
				factor, known := found[t]
				if !known || reach/distance < factor {
					found[t] = reach / distance
				}
			}
		}
	}
	return found
}

// Without returns a copy of the samples of x that are not spikes.
func (s Spikes) Without(x samples.Matrix) samples.Matrix {
	spiked := make([]bool, len(x[0]))
	for t := range s {
		spiked[t] = true
	}
	return x.Where(func(t int) bool { return !spiked[t] })
}

// Shrunk returns a copy of x with each spike moved straight towards the mean of the other samples, by its factor.
// A spike keeps its direction and its place in time.
func (s Spikes) Shrunk(x samples.Matrix) samples.Matrix {
	shrunk := make(samples.Matrix, len(x))
	for c, row := range x {
		shrunk[c] = slices.Clone(row)
		for t := range s {
			shrunk[c][t] = 0
		}
		mean := kernel.Sum(shrunk[c]) / float64(max(len(row)-len(s), 1))
		for t, factor := range s {
			shrunk[c][t] = mean + factor*(row[t]-mean)
		}
	}
	return shrunk
}
