package survey

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// leastClipped is the fewest equal values that are taken for clipping and not for chance.
	leastClipped = 6
	// leastExcess is how many times as common a saturation level is as the levels just below it. Without clipping,
	// values grow rarer towards the top.
	leastExcess = 3
	// justBelow is the share of a channel's range in which the levels below a candidate are counted.
	justBelow = 1. / 8
	// hotShare is the share of the values that may be hot pixels above the saturation level.
	hotShare = 0.002
)

// SaturationLevel returns the value at which a detector has clipped one channel, or +Inf if it has not. Values at or
// above it are saturated. A subsample of the channel will do, and missing values are passed over.
//
// The level is read from the values and not from their type, since 12-bit counts are usually stored in 16 bits.
func SaturationLevel(values []float64) float64 {
	if !kernel.Finite(values) {
		values = samples.Present(samples.ReadAll(samples.Matrix{values}))[0]
	}
	low, high := kernel.Range(values)
	if !(low < high) {
		return math.Inf(1)
	}
	for _, level := range []float64{samples.Quantile(values, 1-hotShare), high} {
		if level > low && isClippedAt(values, level, low) {
			return level
		}
	}
	return math.Inf(1)
}

// isClippedAt reports whether far more values equal level than the density just below it explains.
func isClippedAt(values []float64, level, low float64) bool {
	window := justBelow * (level - low)
	var at, above, near float64
	nextBelow := low
	for _, v := range values {
		switch {
		case v == level:
			at++
		case v > level:
			above++
		case v > level-window:
			near++
			nextBelow = math.Max(nextBelow, v)
		}
	}
	expected := near * (level - nextBelow) / window
	if at < leastClipped || at <= above || at <= leastExcess*expected {
		return false
	}
	// At any other level than a converter's last, a flat region gives equal values too. Clipped values differ from
	// it in that they are a minority, and the others come up to them.
	return isLastCount(level) || (near >= leastClipped && 2*at < float64(len(values)))
}

// isLastCount reports whether level is the largest count of a converter of 8 bits or more, such as 255 or 4095.
func isLastCount(level float64) bool {
	fraction, _ := math.Frexp(level + 1)
	return level >= math.MaxUint8 && level <= math.MaxUint32 && fraction == 0.5
}
