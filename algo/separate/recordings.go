package separate

import (
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/model"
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
	first, _ := model.ChannelMeans(recordings[0])
	for i, d := range recordings[1:] {
		means, _ := model.ChannelMeans(d)
		recordings[i+1].Samples = samples.Map(d.Samples, func(c int, values []float64) { kernel.Affine(values, values, 1, first[c]-means[c]) })
	}
}
