package model

import (
	"slices"

	"unblend/algo/align"
	"unblend/algo/background"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// CorrectionKind tags a Correction.
type CorrectionKind string

// Correction is something that is done to the samples before the curves and the unmixing.
//
// 'offset' and 'dark-frame' subtract what the detector reads in the dark, and 'flat-field' divides by its response to
// an even scene. 'background' subtracts a smooth surface from an image. 'mirror' turns some channels of an image left to
// right, as the back of a page needs. 'align' moves the channels of an image onto the grid of the first. 'align-leaks'
// moves only what leaks between them, so that each source stays on its own channel's grid. 'scatter' gives spectra one
// level and scale. 'spikes' takes cosmic spikes out of them, and 'baseline' smooth baselines as well. 'high-pass' takes
// slow drift out of signals.
type Correction struct {
	Kind CorrectionKind `json:"kind" union:"offset dark-frame flat-field background mirror align align-leaks scatter spikes baseline high-pass"`
	// Channels are the channels that it changes, counted from 0. Without any it changes all, but 'mirror' needs some.
	Channels []int `json:"channels,omitzero" for:"dark-frame flat-field background mirror align scatter high-pass"`
	// Levels has one entry a channel, in the stored units.
	Levels []float64 `json:"levels,omitempty" for:"offset"`
	// Frame comes from measureCorrection.
	Frame *background.Frame `json:"frame,omitempty" for:"dark-frame flat-field"`
	// Size is the width, in pixels, of the largest object that is not background. It is 64 by default.
	Size int `json:"size,omitzero" for:"background"`
	// Motion is by default 'homography' for photographs, pages and pictures, and otherwise 'shift'.
	Motion Motion `json:"motion,omitzero" for:"align"`
	// Flatbed holds a homography to a shift and a turn, unless the pictures prove more. It is set for a page with no motion given.
	Flatbed bool `json:"flatbed,omitzero" for:"align"`
	// Transforms has one entry a channel, as a report's alignment has. Without it, each input is measured afresh.
	Transforms []align.Transform `json:"transforms,omitzero" for:"align align-leaks"`
	// Degree is that of the baselines' polynomial. By default it is a sixteenth of the number of bands, from 2 to 20.
	Degree int `json:"degree,omitzero" for:"baseline"`
	// Along says which way the spectra run. It is guessed by default.
	Along Direction `json:"along,omitzero" for:"scatter spikes baseline"`
	// Reference is the spectrum that all are scaled to, with one entry a channel. By default it is the mean of those fitted on.
	Reference []float64 `json:"reference,omitzero" for:"scatter"`
	// Cutoff is the frequency, in hertz, at which half the power passes.
	Cutoff float64 `json:"cutoff,omitempty" for:"high-pass"`
	// SampleRate, in hertz, is for inputs that do not state their own.
	SampleRate float64 `json:"sampleRate,omitzero" for:"high-pass"`
}

// stage says where a correction may stand in the list.
type stage int

// The stages, in their order. The detector's corrections come first, since they belong to its pixels and its units.
const (
	darkStage stage = iota - 2
	flatStage
	anyStage
	// mixingStage is that of a correction which needs the mixing. A model has at most one.
	mixingStage
)

// corrector carries out one kind of correction. Only check and apply are required.
type corrector struct {
	stage stage
	// settings names those that it takes.
	settings []string
	// linear says that it needs values which mix linearly as they are stored.
	linear bool
	// check refuses settings that do not suit so many channels, with an error of the given code.
	check func(c Correction, code fault.Code, channels int) error
	// calibrate returns the correction that a recording made for that purpose gives.
	calibrate func(d samples.Data) (Correction, error)
	// measure returns c with what it needs to know of d.
	measure func(c Correction, m Model, d samples.Data) (Correction, error)
	// apply returns the corrected samples of d, which are computed as they are read.
	apply func(c Correction, m Model, d samples.Data) (samples.Reader, error)
	// reach returns how many rows away a corrected sample may depend on others, or WholePlane.
	reach func(c Correction) int
	// step returns the number of rows that a piece of an image must start at a multiple of.
	step func(c Correction) int
	// restore takes a part of the corrected samples back to where it lies in the input, and to its scale there.
	restore func(c Correction, m Model, part restored) (samples.Reader, error)
}

// correctors has one row for each kind of correction. A new kind also joins the union in Correction's tag.
var correctors map[CorrectionKind]corrector

// The table is filled here because a flat field is itself corrected through it, which an initialiser may not refer to.
func init() {
	correctors = map[CorrectionKind]corrector{
		Offset:     offsetCorrector,
		DarkFrame:  darkFrameCorrector,
		FlatField:  flatFieldCorrector,
		Background: backgroundCorrector,
		Mirror:     mirrorCorrector,
		Align:      alignCorrector,
		AlignLeaks: leaksCorrector,
		Scatter:    scatterCorrector,
		Spikes:     spikesCorrector,
		Baseline:   baselineCorrector,
		HighPass:   highPassCorrector,
	}
}

// givenSettings names the settings that c has.
func (c Correction) givenSettings() (names []string) {
	add := func(name string, given bool) {
		if given {
			names = append(names, name)
		}
	}
	add("channels", len(c.Channels) > 0)
	add("levels", c.Levels != nil)
	add("frame", c.Frame != nil)
	add("size", c.Size != 0)
	add("motion", c.Motion != "")
	add("flatbed", c.Flatbed)
	add("transforms", c.Transforms != nil)
	add("degree", c.Degree != 0)
	add("along", c.Along != "")
	add("reference", c.Reference != nil)
	add("cutoff", c.Cutoff != 0)
	add("sampleRate", c.SampleRate != 0)
	return names
}

// CheckCorrections refuses corrections that are unknown or do not suit so many channels, with an error of the given code.
func CheckCorrections(code fault.Code, corrections []Correction, channels int) error {
	for i, c := range corrections {
		row, known := correctors[c.Kind]
		if !known {
			return fault.New(code, "There is no correction of the kind %q. Check its spelling, or update Unblend.", c.Kind)
		}
		for _, name := range c.givenSettings() {
			if !slices.Contains(row.settings, name) {
				return fault.New(code, "The correction '%s' takes no '%s'.", c.Kind, name)
			}
		}
		if slices.ContainsFunc(c.Channels, func(channel int) bool { return channel < 0 || channel >= channels }) {
			return fault.New(code, "The correction '%s' needs its channels as numbers from 0 to %d.", c.Kind, channels-1)
		}
		if c.UsesMixing() && i < len(corrections)-1 {
			return fault.New(code, "The correction '%s' must be the last, since it works together with the unmixing.", c.Kind)
		}
		if i > 0 && row.stage < corrections[i-1].stage() {
			return fault.New(code, "The correction '%s' must come before '%s', since it belongs to the detector.", c.Kind, corrections[i-1].Kind)
		}
		if err := row.check(c, code, channels); err != nil {
			return err
		}
	}
	return nil
}

func (c Correction) stage() stage { return correctors[c.Kind].stage }

// UsesMixing reports whether c depends on the model's mixing.
func (c Correction) UsesMixing() bool { return c.stage() == mixingStage }

// NeedsLinear reports whether c needs values that mix linearly as they are stored.
func (c Correction) NeedsLinear() bool { return correctors[c.Kind].linear }

// OfBackground reports whether c only evens out the detector or the background of a recording.
func (c Correction) OfBackground() bool { return c.stage() < anyStage || c.Kind == Background }

// OfSpectra reports whether c works on spectra, which may run either way.
func (c Correction) OfSpectra() bool { return slices.Contains(correctors[c.Kind].settings, "along") }

// changes reports whether c is for a channel.
func (c Correction) changes(channel int) bool {
	return len(c.Channels) == 0 || slices.Contains(c.Channels, channel)
}

// Measured returns c with what it needs to know of d, such as the shifts between the channels that m uses.
func (c Correction) Measured(m Model, d samples.Data) (Correction, error) {
	measure := correctors[c.Kind].measure
	if measure != nil {
		return measure(c, m, d)
	}
	return c, nil
}

// Apply returns d after c, which is one of m's corrections and has been measured.
func (c Correction) Apply(m Model, d samples.Data) (_ samples.Data, err error) {
	d.Samples, err = correctors[c.Kind].apply(c, m, d)
	return d, err
}

// Correct returns d after the model's corrections, which have passed CheckCorrections, in their order. It also returns
// those corrections with what they measured on d.
func (m Model) Correct(d samples.Data) (_ samples.Data, measured []Correction, err error) {
	// A smooth background depends on rows beyond those that a streamed input is measured on, and hides no detail. So
	// the measurements are made with it left in.
	withBackground, parted := d, false
	for _, c := range m.Corrections {
		c, err = c.Measured(m, withBackground)
		if err != nil {
			return d, nil, err
		}
		measured = append(measured, c)
		d, err = c.Apply(m, d)
		switch {
		case err != nil || c.Kind == Background:
			parted = true
		case parted:
			withBackground, err = c.Apply(m, withBackground)
		default:
			withBackground = d
		}
		if err != nil {
			return d, nil, err
		}
	}
	return d, measured, nil
}

// before returns m with only the corrections of the stages before s.
func (m Model) before(s stage) Model {
	m.Corrections = slices.DeleteFunc(slices.Clone(m.Corrections), func(c Correction) bool { return c.stage() >= s })
	return m
}

// Calibrate returns the correction that a recording gives: an 'offset' from the background within d.Within, or a
// 'dark-frame' or a 'flat-field' from the mean of its planes.
func Calibrate(kind CorrectionKind, d samples.Data) (c Correction, err error) {
	defer fault.Recover(&err)
	calibrate := correctors[kind].calibrate
	if calibrate == nil {
		return c, fault.New(fault.BadOption, "A recording gives an 'offset', a 'dark-frame' or a 'flat-field', and no %q.", kind)
	}
	if err := d.Check(); err != nil {
		return c, err
	}
	return calibrate(d.WithoutMarkers())
}
