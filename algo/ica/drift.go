package ica

import (
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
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

// drifts reports whether slow change is a noticeable share of any component.
func (c components) drifts() bool {
	const (
		// Slow change shows in the means of a dozen stretches of a recording, or of more if it is long.
		fewestStretches, longestStretch = 12, 2048
		// A smaller share of the variance costs less accuracy than filtering may.
		noticeableShare = 0.05
	)
	length := min(len(c.x[0])/fewestStretches, longestStretch)
	means := samples.NewMatrix(len(c.x), len(c.x[0])/length)
	for channel, row := range means {
		for k := range row {
			row[k] = kernel.Mean(c.x[channel][k*length:][:length])
		}
	}
	for i, row := range linalg.Product(c.axes, means) {
		if kernel.Dot(row, row)/float64(len(row)) > noticeableShare*c.variances[i] {
			return true
		}
	}
	return false
}

// holdsFastSignal reports whether the components, which have been high-pass filtered, are more than noise and the
// remains of slow waves. If they are not, what the filter took for drift was the sources.
func (c components) holdsFastSignal() bool {
	// Filtering once more leaves nearly all of a fast signal, and nearly nothing of a slow one.
	const leastKept = 0.1
	var fast samples.Matrix
	x := stretches(c.x, testedSamples)
	for _, axis := range c.axes {
		row := linalg.Combine(axis, x)
		again := highPass(samples.Matrix{row})[0]
		if kernel.Dot(again, again) > leastKept*kernel.Dot(row, row) {
			fast = append(fast, row)
			if !survey.IsWhite(samples.Matrix{row}) {
				return true
			}
		}
	}
	return fast != nil && !survey.IsNoise(fast, 0, false)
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
