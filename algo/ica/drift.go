package ica

import (
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// driftReach is how far the mean that stands for drift reaches on either side of a sample. Waves of 1,000 samples
	// or longer lose 60 dB, and those of 130 or shorter are kept.
	driftReach = 64
	// In a short recording the reach is at most this share of it, since twice the reach is lost at either end.
	driftShare = 1.0 / 32
	// A mean of fewer samples would take much of the sources with it.
	leastDriftReach = 8
)

// drifts reports whether slow change is a noticeable share of any row of the standardised y.
func drifts(y samples.Matrix) bool {
	const (
		// Slow change shows in the means of a dozen stretches of a recording, or of more if it is long.
		stretches, longestStretch = 12, 2048
		// A smaller share of the variance costs less accuracy than filtering may.
		noticeableShare = 0.05
	)
	count := len(y[0])
	length := min(max(count/stretches, 1), longestStretch)
	return slices.ContainsFunc(y, func(row []float64) bool {
		slow := 0.0
		for stretch := range slices.Chunk(row, length) {
			sum := kernel.Sum(stretch)
			slow += sum * sum / float64(len(stretch))
		}
		return slow > noticeableShare*float64(count)
	})
}

// highPass returns a copy of x without its baseline and slow drift, and a little shorter. It subtracts a moving mean, twice.
// Every channel is filtered alike, so the mixing stays as it is.
func highPass(x samples.Matrix) samples.Matrix {
	reach := min(driftReach, int(driftShare*float64(len(x[0]))))
	if reach < leastDriftReach {
		return samples.ReadAll(x)
	}
	filtered, once := samples.NewMatrix(len(x), len(x[0])-4*reach), make([]float64, len(x[0])-2*reach)
	for c, row := range x {
		subtractMovingMean(once, row, reach)
		subtractMovingMean(filtered[c], once, reach)
	}
	return filtered
}

// subtractMovingMean sets dst[t] to x[t + reach] less the mean of the samples within reach of it.
func subtractMovingMean(dst, x []float64, reach int) {
	sum, share := kernel.Sum(x[:2*reach]), 1/float64(2*reach+1)
	oldest, middle, newest := x[:len(dst)], x[reach:][:len(dst)], x[2*reach:][:len(dst)]
	for t := range dst {
		sum += newest[t]
		dst[t] = middle[t] - sum*share
		sum -= oldest[t]
	}
}
