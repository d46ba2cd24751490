package model

import (
	"cmp"

	"unblend/algo/background"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// Background is the correction that subtracts a smooth surface from each plane of an image.
const Background CorrectionKind = "background"

var backgroundCorrector = corrector{
	settings: []string{"channels", "size"},
	linear:   true,
	check:    checkBackground,
	apply:    applyBackground,
	reach:    func(c Correction) int { return c.surfaceScale().Reach() },
	step:     func(c Correction) int { return c.surfaceScale().Cell },
}

const (
	// UsualObjectSize is the default, in pixels: about that of a cell at the usual magnifications.
	UsualObjectSize = 64
	// Below leastObjectSize the surface follows the noise. mostObjectSize bounds the margin of a streamed piece.
	leastObjectSize = 8
	mostObjectSize  = 4096
)

func (c Correction) surfaceScale() background.Scale {
	return background.ScaleFor(cmp.Or(c.Size, UsualObjectSize))
}

func checkBackground(c Correction, code fault.Code, _ int) error {
	if c.Size != 0 && (c.Size < leastObjectSize || c.Size > mostObjectSize) {
		return fault.New(code, "The size of the correction 'background' must be from %d to %d pixels.", leastObjectSize, mostObjectSize)
	}
	return nil
}

func applyBackground(c Correction, _ Model, d samples.Data) (samples.Reader, error) {
	if !d.Image {
		return nil, fault.New(fault.ModelMismatch,
			"A smooth background is to be subtracted, but this input is not a picture. Give it with its height and width.")
	}
	return c.combine(d.Samples, background.Surface(d, c.surfaceScale()), subtract), nil
}
