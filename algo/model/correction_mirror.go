package model

import (
	"slices"

	"unblend/algo/fault"
	"unblend/algo/samples"
)

// Mirror is the correction that turns channels left to right.
const Mirror CorrectionKind = "mirror"

var mirrorCorrector = corrector{
	settings: []string{"channels"},
	check:    checkMirror,
	apply:    applyMirror,
	restore: func(c Correction, m Model, part restored) (samples.Reader, error) {
		return applyMirror(c, m, part.Data)
	},
}

func checkMirror(c Correction, code fault.Code, channels int) error {
	if len(c.Channels) == 0 {
		return fault.New(code, "The correction 'mirror' needs the channels to mirror, as numbers from 0 to %d.", channels-1)
	}
	return nil
}

// applyMirror leaves alone the channels that were already mirrored on reading.
func applyMirror(c Correction, _ Model, d samples.Data) (samples.Reader, error) {
	channels := c.Channels
	if d.File != nil {
		channels = slices.DeleteFunc(slices.Clone(channels), func(channel int) bool { return slices.Contains(d.File.Mirrored, channel) })
	}
	if len(channels) == 0 {
		return d.Samples, nil
	}
	if !d.Image {
		return nil, fault.New(fault.ModelMismatch,
			"Channel %d is to be mirrored, but this input is not a picture. Give it with its height and width.", channels[0]+1)
	}
	return mirrored{d.Samples, channels, d.Width()}, nil
}

type mirrored struct {
	samples.Reader
	channels []int
	width    int
}

func (m mirrored) Read(channel, start int, dst []float64) {
	if !slices.Contains(m.channels, channel) {
		m.Reader.Read(channel, start, dst)
		return
	}
	for len(dst) > 0 {
		column := start % m.width
		part := dst[:min(len(dst), m.width-column)]
		rowEnd := start - column + m.width
		m.Reader.Read(channel, rowEnd-column-len(part), part)
		slices.Reverse(part)
		start, dst = start+len(part), dst[len(part):]
	}
}
