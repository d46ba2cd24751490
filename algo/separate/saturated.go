package separate

import (
	"math"

	"unblend/algo/samples"
	"unblend/algo/survey"
)

// saturationSubsampleLen is how many samples show at what level a channel is clipped.
const saturationSubsampleLen = 1 << 15

// withoutSaturated returns d with its clipped values missing, and the share of its samples that have any. A correction
// that differs from pixel to pixel spreads the level at which they lie, so the survey could no longer find them.
func withoutSaturated(d Data, channels []int) (_ Data, share float64) {
	all, _ := d.Samples.Dims()
	subsample := samples.SubsampleRuns(d.Samples, min(saturationSubsampleLen, mostSpectralValues/all), samples.Rand(0))
	levels := map[int]float64{}
	for _, c := range channels {
		if level := survey.SaturationLevel(subsample[c]); level < math.Inf(1) {
			levels[c] = level
		}
	}
	blank := func(c int, values []float64) {
		if level, clipped := levels[c]; clipped {
			for t, v := range values {
				if v >= level {
					values[t] = math.NaN()
				}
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
