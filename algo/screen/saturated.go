package screen

import (
	"math"

	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// WithoutSaturated returns d with its clipped values missing, and the share of its samples that have any. A correction
// that differs from pixel to pixel spreads the level at which they lie, so the survey could no longer find them.
func WithoutSaturated(d samples.Data, channels []int) (_ samples.Data, share float64) {
	subsample := samples.SubsampleRuns(d.Samples, model.LevelsLen(d.Samples), samples.Rand(0))
	levels := map[int]float64{}
	for _, c := range channels {
		level := survey.SaturationLevel(subsample[c])
		if level < math.Inf(1) {
			levels[c] = level
		}
	}
	blank := func(c int, values []float64) {
		level, clipped := levels[c]
		if !clipped {
			return
		}
		for t, v := range values {
			if v >= level {
				values[t] = math.NaN()
			}
		}
	}
	d.Samples = samples.Map(d.Samples, blank)
	subsample = samples.Present(subsample.Rows(channels))
	for i, c := range channels {
		blank(c, subsample[i])
	}
	before := len(subsample[0])
	return d, float64(before-len(samples.Present(subsample)[0])) / float64(max(before, 1))
}
