package model

import (
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Offset is the correction that subtracts one level from each channel.
const Offset CorrectionKind = "offset"

var offsetCorrector = corrector{
	stage:    darkStage,
	settings: []string{"levels"},
	check: func(c Correction, code fault.Code, channels int) error {
		return CheckPerChannel(code, "The list of levels of the correction 'offset'", c.Levels, channels)
	},
	apply: func(c Correction, _ Model, d samples.Data) (samples.Reader, error) {
		return samples.Map(d.Samples, func(channel int, values []float64) { kernel.Affine(values, values, 1, -c.Levels[channel]) }), nil
	},
	calibrate: func(d samples.Data) (Correction, error) {
		levels, counts := ChannelMeans(d)
		if kernel.Sum(counts) == 0 {
			return Correction{}, fault.New(fault.TooFewSamples, "The region holds no sample with a value. Mark a part of the background.")
		}
		return Correction{Kind: Offset, Levels: levels}, nil
	},
}

// ChannelMeans returns the mean of each channel's values within d.Within, or 0 if it has none, and their number.
func ChannelMeans(d samples.Data) (means, counts []float64) {
	channels, _ := d.Samples.Dims()
	means, counts = make([]float64, channels), make([]float64, channels)
	for _, block := range samples.Blocks(d.Chosen().Samples) {
		for c := range block {
			present := samples.Present(block[c : c+1])[0]
			means[c], counts[c] = means[c]+kernel.Sum(present), counts[c]+float64(len(present))
		}
	}
	for c, count := range counts {
		means[c] /= max(count, 1)
	}
	return means, counts
}
