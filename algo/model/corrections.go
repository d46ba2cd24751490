package model

import (
	"slices"

	"unblend/algo/align"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// CorrectionKind tags a Correction.
type CorrectionKind string

// Correction is something that is done to the samples before the curves and the unmixing.
//
// 'mirror' turns some channels of an image left to right, as the back of a page needs. 'align' moves the channels of
// an image onto the grid of the first. 'align-leaks' moves only what leaks between them, so that each source stays on
// its own channel's grid. 'baseline' takes smooth baselines and cosmic spikes out of spectra. 'high-pass' takes slow
// drift out of signals.
type Correction struct {
	Kind CorrectionKind `json:"kind" union:"mirror align align-leaks baseline high-pass"`
	// Channels are the channels that it changes, counted from 0. Without any it changes all, but 'mirror' needs some.
	Channels []int `json:"channels,omitzero" for:"mirror align high-pass"`
	// Motion is by default 'homography' for photographs, pages and pictures, and otherwise 'shift'.
	Motion Motion `json:"motion,omitzero" for:"align"`
	// Transforms has one entry a channel, as a report's alignment has. Without it, each input is measured afresh.
	Transforms []align.Transform `json:"transforms,omitzero" for:"align align-leaks"`
	// Degree is that of the baselines' polynomial. By default it is a sixteenth of the number of bands, from 2 to 20.
	Degree int `json:"degree,omitzero" for:"baseline"`
	// Along says which way the spectra run. It is guessed by default.
	Along Direction `json:"along,omitzero" for:"baseline"`
	// Cutoff is the frequency, in hertz, at which half the power passes.
	Cutoff float64 `json:"cutoff,omitempty" for:"high-pass"`
	// SampleRate, in hertz, is for inputs that do not state their own.
	SampleRate float64 `json:"sampleRate,omitzero" for:"high-pass"`
}

// KeptCorrections describes a model's corrections to TypeScript. A fit writes each with a list of channels, which may be empty.
type KeptCorrections []struct {
	Correction
	Channels []int `json:"channels"`
}

// corrector carries out one kind of correction. Only check and apply are required.
type corrector struct {
	// settings names those that it takes.
	settings []string
	// check refuses settings that do not suit so many channels, with an error of the given code.
	check func(c Correction, code fault.Code, channels int) error
	// measure returns c with what it needs to know of d.
	measure func(c Correction, m Model, d samples.Data) (Correction, error)
	// apply returns the corrected samples of d, which are computed as they are read.
	apply func(c Correction, m Model, d samples.Data) (samples.Reader, error)
	// reach returns how many rows away a corrected sample may depend on others, or WholePlane.
	reach func(c Correction) int
	// restore takes d, which has one source in every channel, back to where that source lies in the input's channels.
	restore func(c Correction, m Model, source int, d samples.Data) (samples.Reader, error)
}

// correctors has one row for each kind of correction. A new kind also joins the union in Correction's tag.
var correctors = map[CorrectionKind]corrector{
	Mirror:     mirrorCorrector,
	Align:      alignCorrector,
	AlignLeaks: leaksCorrector,
	Baseline:   baselineCorrector,
	HighPass:   highPassCorrector,
}

// givenSettings names the settings that c has.
func (c Correction) givenSettings() (names []string) {
	add := func(name string, given bool) {
		if given {
			names = append(names, name)
		}
	}
	add("channels", len(c.Channels) > 0)
	add("motion", c.Motion != "")
	add("transforms", c.Transforms != nil)
	add("degree", c.Degree != 0)
	add("along", c.Along != "")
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
		if err := row.check(c, code, channels); err != nil {
			return err
		}
	}
	return nil
}

// UsesMixing reports whether c depends on the model's mixing, which must then hold for the stored values.
func (c Correction) UsesMixing() bool { return c.Kind == Baseline || c.Kind == AlignLeaks }

// changes reports whether c is for a channel.
func (c Correction) changes(channel int) bool {
	return len(c.Channels) == 0 || slices.Contains(c.Channels, channel)
}

// Measured returns c with what it needs to know of d, such as the shifts between the channels that m uses.
func (c Correction) Measured(m Model, d samples.Data) (Correction, error) {
	if measure := correctors[c.Kind].measure; measure != nil {
		return measure(c, m, d)
	}
	return c, nil
}

// Correct returns d after the model's corrections, which have passed CheckCorrections, in their order. It also returns
// those corrections with what they measured on d.
func (m Model) Correct(d samples.Data) (_ samples.Data, measured []Correction, err error) {
	for _, c := range m.Corrections {
		if c, err = c.Measured(m, d); err != nil {
			return d, nil, err
		}
		if d.Samples, err = correctors[c.Kind].apply(c, m, d); err != nil {
			return d, nil, err
		}
		measured = append(measured, c)
	}
	return d, measured, nil
}

// WholePlane is the reach of a correction that needs all of a plane, or all of a series.
const WholePlane = -1

// Piecewise says how to apply a model to an input piece by piece, with the result that it gives on the whole.
type Piecewise struct {
	// Corrections take the place of the model's. They measure nothing further.
	Corrections []Correction `json:"corrections"`
	// Margin is how many further rows a piece needs on either side, or −1 if it must be a whole plane.
	Margin int `json:"margin"`
}

// Plan measures the corrections on d, which is the part of an input that they look at.
func Plan(m Model, d samples.Data) (plan Piecewise, err error) {
	defer fault.Recover(&err)
	if _, plan.Corrections, err = m.prepare(d); err != nil {
		return plan, err
	}
	for _, c := range plan.Corrections {
		reach := correctors[c.Kind].reach
		if reach == nil {
			continue
		}
		if reach(c) == WholePlane {
			plan.Margin = WholePlane
			break
		}
		plan.Margin += reach(c)
	}
	return plan, nil
}
