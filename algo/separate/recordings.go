package separate

import (
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// checkAlike refuses recordings that cannot share a model with the first, which has been checked.
func checkAlike(recordings []Data) error {
	channels, _ := recordings[0].Samples.Dims()
	first := unfitted(channels, nil)
	first.Describe(recordings[0])
	// Recordings share an offset, so their values must be on one scale.
	first.Offset = []float64{1}
	for i, d := range recordings[1:] {
		if err := d.Check(); err != nil {
			return fault.New(fault.CodeOf(err), "Recording %d: %v", i+2, err)
		}
		if other, _ := d.Samples.Dims(); other != channels {
			return fault.New(fault.BadInput, "Recording %d has %d channels, and the first has %d. All need the same channels.", i+2, other, channels)
		}
		if first.Suits(d) != nil {
			return fault.New(fault.BadInput,
				"Recording %d differs from the first in its channels' names, wavelengths or bit depth. All need the same channels.", i+2)
		}
	}
	return nil
}

// levelAlike moves each recording of signals to the first one's mean. A step between them would be taken for a source.
func levelAlike(recordings []Data) {
	if len(recordings) < 2 {
		return
	}
	first := channelMeans(recordings[0])
	for i, d := range recordings[1:] {
		means := channelMeans(d)
		recordings[i+1].Samples = samples.Map(d.Samples, func(c int, values []float64) { kernel.Affine(values, values, 1, first[c]-means[c]) })
	}
}

// channelMeans returns the mean of each channel's values, or 0 if it has none.
func channelMeans(d Data) []float64 {
	channels, _ := d.Samples.Dims()
	means, counts := make([]float64, channels), make([]float64, channels)
	for _, block := range samples.Blocks(d.Chosen().Samples) {
		for c := range block {
			present := samples.Present(block[c : c+1])[0]
			means[c], counts[c] = means[c]+kernel.Sum(present), counts[c]+float64(len(present))
		}
	}
	for c, count := range counts {
		means[c] /= max(count, 1)
	}
	return means
}
