package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/samples"
)

// FlatField is the correction that divides by each pixel's response to an even scene.
const FlatField CorrectionKind = "flat-field"

var flatFieldCorrector = corrector{
	stage:    flatStage,
	settings: []string{"channels", "frame"},
	check:    checkFrame,
	measure:  matchFrame,
	apply: func(c Correction, m Model, d samples.Data) (samples.Reader, error) {
		gains, err := flatGains(c, m)
		return c.combine(d.Samples, gains, floats.Div), err
	},
	reach: wholePlane,
	restore: func(c Correction, m Model, part restored) (samples.Reader, error) {
		gains, err := flatGains(c, m)
		return c.combine(part.Samples, gains, multiply), err
	},
	calibrate: frameOf(FlatField),
}

// leastGain is the share of the mean response below which a pixel is dead or unlit. Dividing by it would give only noise.
const leastGain = 0.02

// flatGains returns the flat field, less m's offset and dark frame, over its mean in each channel. So the units stay the same.
func flatGains(c Correction, m Model) (samples.Reader, error) {
	frame := samples.Data{Samples: c.Frame, Shape: []int{c.Frame.Height, c.Frame.Width}, Image: true}
	flat, _, err := m.before(flatStage).Correct(frame)
	if err != nil {
		return nil, err
	}
	means, _ := ChannelMeans(flat)
	for _, channel := range m.Used() {
		if c.changes(channel) && !(means[channel] > 0) {
			return nil, fault.New(fault.ModelMismatch,
				"Channel %d of the flat field is no brighter than the dark. Use a picture of an evenly lit field.", channel+1)
		}
	}
	return samples.Map(flat.Samples, func(channel int, values []float64) {
		for t, v := range values {
			values[t] = v / means[channel]
			if !(values[t] > leastGain) {
				values[t] = math.NaN()
			}
		}
	}), nil
}
