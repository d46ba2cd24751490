package survey

import (
	"cmp"
	"maps"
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
	// Spikes rule a channel if what is taken from them has this share of the variance that is left.
	rulingShare = 0.01
	// spikeSamples are enough to find the quantiles at that share.
	spikeSamples = 2048
)

// Spikes are the samples of a signal that lie far beyond the ordinary values of some channel. They may be a sensor's glitches, a
// few of which can ruin a fit, or the peaks of a rare source, which show its column better than all the other samples do.
// So, unlike hot pixels, they are shrunk and not left out.
type Spikes struct {
	// Rule says that they held much of some channel's variance.
	Rule bool
	// removed has what was taken from the samples at the places.
	places  []int
	removed samples.Matrix
}

// ShrinkSpikes moves each spike of x, which has no missing sample, straight towards the mean of the other samples, to the edge of
// the ordinary values. A spike keeps its direction and its place in time.
func ShrinkSpikes(x samples.Matrix) (s Spikes) {
	factors := spikeFactors(x)
	if len(factors) == 0 {
		return s
	}
	s.places = slices.Sorted(maps.Keys(factors))
	s.removed = x.Gather(s.places)
	for c, row := range x {
		for _, t := range s.places {
			row[t] = 0
		}
		mean, removed := kernel.Sum(row)/float64(max(len(row)-len(factors), 1)), s.removed[c]
		for i, t := range s.places {
			row[t] = mean + factors[t]*(removed[i]-mean)
			removed[i] -= row[t]
		}
		power := kernel.Dot(row, row) - float64(len(row))*mean*mean
		s.Rule = s.Rule || kernel.Dot(removed, removed) > rulingShare*power
	}
	return s
}

// Restore makes the spikes of x whole again. x may have been centred since.
func (s Spikes) Restore(x samples.Matrix) {
	for c, removed := range s.removed {
		for i, t := range s.places {
			x[c][t] += removed[i]
		}
	}
}

// WithoutSpikes returns a copy of the samples of x that are not spikes.
func WithoutSpikes(x samples.Matrix) samples.Matrix {
	spiked := make([]bool, len(x[0]))
	for t := range spikeFactors(x) {
		spiked[t] = true
	}
	return x.Where(func(t int) bool { return !spiked[t] })
}

// spikeFactors maps the place of each spike to the factor that brings it back to the ordinary values.
func spikeFactors(x samples.Matrix) map[int]float64 {
	factors := map[int]float64{}
	if len(x[0]) == 0 {
		return factors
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
				factors[t] = min(reach/distance, cmp.Or(factors[t], 1))
			}
		}
	}
	return factors
}
