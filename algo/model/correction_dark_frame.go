package model

import (
	"unblend/algo/background"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// DarkFrame is the correction that subtracts what each pixel of the detector reads in the dark.
const DarkFrame CorrectionKind = "dark-frame"

var darkFrameCorrector = corrector{
	stage:    darkStage,
	settings: []string{"channels", "frame"},
	check:    checkFrame,
	measure:  matchFrame,
	apply: func(c Correction, _ Model, d samples.Data) (samples.Reader, error) {
		return c.combine(d.Samples, c.Frame, subtract), nil
	},
	reach:     wholePlane,
	calibrate: frameOf(DarkFrame),
}

func frameOf(kind CorrectionKind) func(samples.Data) (Correction, error) {
	return func(d samples.Data) (Correction, error) {
		if d.Within != nil {
			return Correction{}, fault.New(fault.BadOption, "The correction '%s' is measured on whole pictures, so it takes no 'within'.", kind)
		}
		frame, err := background.MeanFrame(d)
		return Correction{Kind: kind, Frame: frame}, err
	}
}

func checkFrame(c Correction, code fault.Code, channels int) error {
	if c.Frame == nil || !c.Frame.IsWhole() {
		return fault.New(code, "The correction '%s' needs a whole frame, as measureCorrection gives it.", c.Kind)
	}
	own, _ := c.Frame.Dims()
	if own != channels {
		return fault.New(code, "The frame of the correction '%s' has %d channels, and needs %d. Record it with the same channels.", c.Kind, own, channels)
	}
	return nil
}

// matchFrame refuses data whose pixels are not the frame's.
func matchFrame(c Correction, _ Model, d samples.Data) (Correction, error) {
	switch {
	case !d.Image:
		return c, fault.New(fault.ModelMismatch, "The correction '%s' is for pictures. Give the input with its height and width.", c.Kind)
	case d.Width() != c.Frame.Width || d.Height() != c.Frame.Height:
		return c, fault.New(fault.ModelMismatch,
			"The frame of the correction '%s' is %d × %d pixels, and this input is %d × %d. Record both with the same crop and binning.",
			c.Kind, c.Frame.Width, c.Frame.Height, d.Width(), d.Height())
	}
	return c, nil
}
