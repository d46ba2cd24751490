package screen

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// leastFilledChannels is the fewest channels in which one value is no coincidence.
	leastFilledChannels = 3
	// A fill value lies beyond all of a channel's other values by more than leastFillGap times their range.
	// Clipping leaves no such gap, since unclipped values come right up to it.
	leastFillGap = 3
)

// WithoutFillValues returns d with the samples missing that hold an undeclared no-data value, and those values.
//
// Unlike the usual markers of [samples.Data.WithoutMarkers], such a value may be any number, such as −999, 65535 or
// 1e20. It is known by standing in most channels of a sample at once, far from all other values. Zero never counts.
func WithoutFillValues(d samples.Data) (samples.Data, []float64) {
	channels, _ := d.Samples.Dims()
	// Eight bits leave no value to spare.
	if channels < leastFilledChannels || d.FullScale == math.MaxUint8 {
		return d, nil
	}
	// The ends of a spectrum are often dead, so the middle channel is searched.
	channel := samples.Select(d.Samples, []int{channels / 2})
	var fills []float64
	for _, e := range extremesOf(channel) {
		if e.value != 0 && fillsSample(d.Samples, e) {
			fills = append(fills, e.value)
		}
	}
	if fills == nil {
		return d, nil
	}
	low, high := Range(withMissing(channel, fills), 0)
	fills = slices.DeleteFunc(fills, func(fill float64) bool {
		return !(low < high && max(low-fill, fill-high) > leastFillGap*(high-low))
	})
	if len(fills) > 0 {
		d.Samples = withMissing(d.Samples, fills)
	}
	return d, fills
}

// An extreme is a channel's least or greatest value, and a sample that has it.
type extreme struct {
	value float64
	place int
}

// extremesOf returns the extremes of a reader of one channel, or none if it does not vary.
func extremesOf(channel samples.Reader) []extreme {
	least, greatest := extreme{value: math.Inf(1)}, extreme{value: math.Inf(-1)}
	for start, block := range samples.Blocks(channel) {
		low, high := kernel.Range(block[0])
		if low < least.value {
			least = extreme{low, start + slices.Index(block[0], low)}
		}
		if high > greatest.value {
			greatest = extreme{high, start + slices.Index(block[0], high)}
		}
	}
	if !(least.value < greatest.value) {
		return nil
	}
	return []extreme{least, greatest}
}

// fillsSample reports whether most channels hold the extreme's value at its place.
func fillsSample(r samples.Reader, e extreme) bool {
	channels, _ := r.Dims()
	value, holding := make([]float64, 1), 0
	for c := range channels {
		r.Read(c, e.place, value)
		if value[0] == e.value {
			holding++
		}
	}
	return holding >= leastFilledChannels && 2*holding > channels
}

func withMissing(r samples.Reader, fills []float64) samples.Reader {
	return samples.Map(r, func(_ int, values []float64) {
		for t, v := range values {
			if slices.Contains(fills, v) {
				values[t] = math.NaN()
			}
		}
	})
}
