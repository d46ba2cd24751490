// Package screen looks over a recording before anything is fitted. It finds the channels that carry no information or
// show no dye, huge numbers that mark missing data, and clipped values.
package screen

import (
	"fmt"
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/model"
	"unblend/algo/samples"
)

// SubsampleLen is how many samples a fit looks at before it reads them all.
const SubsampleLen = 2048

// SubsampleLenOf is SubsampleLen, or less with hundreds of channels. It stays well above the most sources.
func SubsampleLenOf(r samples.Reader) int {
	const mostValues, leastSamples = 1 << 18, 4 * model.MaxSources
	channels, _ := r.Dims()
	return min(max(mostValues/channels, leastSamples), SubsampleLen)
}

// Settings say what the user has asked of the channels.
type Settings struct {
	// Exclude lists the channels that take no part.
	Exclude []int
	// Dyes says that the channels show fluorescence, so that one of transmitted light is left out.
	Dyes bool
	// Needed is how many channels must be left for the sources that were asked for.
	Needed int
}

// DroppedChannel is a channel that was excluded, or carries no information of its own.
type DroppedChannel struct {
	// Channel counts from 0.
	Channel int `json:"channel"`
	// Reason says why, in plain words.
	Reason string `json:"reason"`
}

// Channels parts the channels of d into those that vary and repeat no other, and the rest. It reads all of a channel
// only where the subsample, which is in runs of neighbours, casts doubt on it.
func Channels(d samples.Data, subsample samples.Matrix, s Settings) (kept []int, dropped []DroppedChannel) {
	brightfield := s.brightfieldChannels(d, subsample)
	// Only channels whose subsamples have the same sum can be copies.
	keptBySum := map[float64][]int{}
	for c := range subsample {
		sum := kernel.Sum(samples.Present(samples.ReadAll(subsample[c : c+1]))[0])
		reason := "was excluded"
		if !slices.Contains(s.Exclude, c) {
			reason = whyUninformative(d.Samples, subsample, c, keptBySum[sum])
		}
		if reason == "" && slices.Contains(brightfield, c) {
			reason = "shows transmitted light, and is not a dye"
		}
		if reason == "" {
			kept, keptBySum[sum] = append(kept, c), append(keptBySum[sum], c)
		} else {
			dropped = append(dropped, DroppedChannel{c, reason})
		}
	}
	return kept, dropped
}

// whyUninformative says why channel c adds nothing to some others, or returns "" if it does.
func whyUninformative(r samples.Reader, subsample samples.Matrix, c int, others []int) string {
	low, high := kernel.Range(subsample[c])
	if !(low < high) {
		low, high = Range(r, c)
	}
	switch {
	case low > high:
		return "has no values"
	case low == high:
		return fmt.Sprintf("is %g everywhere", low)
	}
	for _, other := range others {
		if sameValues(subsample[c], subsample[other]) && sameChannels(r, c, other) {
			return fmt.Sprintf("is a copy of channel %d", other+1)
		}
	}
	return ""
}

// Range returns the least and the greatest value in all of channel c. With no values it is (+Inf, −Inf).
func Range(r samples.Reader, c int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, block := range samples.Blocks(samples.Select(r, []int{c})) {
		least, most := kernel.Range(samples.Present(block)[0])
		low, high = min(low, least), max(high, most)
	}
	return low, high
}

func sameValues(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || (math.IsNaN(x) && math.IsNaN(y)) })
}

func sameChannels(r samples.Reader, a, b int) bool {
	for _, block := range samples.Blocks(samples.Select(r, []int{a, b})) {
		if !sameValues(block[0], block[1]) {
			return false
		}
	}
	return true
}

// RefuseMarkers looks in some channels for a huge number among ordinary ones, which some files use for "no data" without
// saying so. Any fit would spend a source on it.
func RefuseMarkers(d samples.Data, subsample samples.Matrix, channels []int) error {
	// Markers lie near the top of float32's range. No measurement spans the gap from mostOrdinary to there.
	const leastMarker, mostOrdinary = 1e30, 1e15
	for _, c := range channels {
		low, high := kernel.Range(subsample[c])
		for _, marker := range []float64{low, high} {
			if math.Abs(marker) < leastMarker || math.Abs(marker) > math.MaxFloat32 {
				continue
			}
			if !slices.ContainsFunc(subsample[c], func(v float64) bool { return v != marker && math.Abs(v) > mostOrdinary }) {
				return fault.New(fault.BadInput,
					"%s holds %.3g among ordinary values. If that marks missing data, replace it by NaN or mask those samples.",
					ChannelName(d, c), marker)
			}
		}
	}
	return nil
}

// ChannelName names channel c of d, to open a sentence.
func ChannelName(d samples.Data, c int) string {
	if d.Names != nil {
		return fmt.Sprintf("Channel %d (%s)", c+1, d.Names[c])
	}
	return fmt.Sprintf("Channel %d", c+1)
}
