package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/samples"
)

// Version is the version of the Model format that a fit writes. Every earlier version is read, and gives the values
// that it always gave. Version 2 added the corrections, and lets 'sum-to-one' allow for shade.
const Version = 2

// MaxSources limits the sources of a model.
const MaxSources = 64

// Model is a fitted separation: curve(channels) = offset + mixing · sources. It is plain JSON, to save and apply again.
type Model struct {
	// Version is the version of this format.
	Version int `json:"version"`
	// Method is the method that found the mixing; never 'auto'.
	Method string `json:"method"`
	// Mixing is channels × sources.
	Mixing [][]float64 `json:"mixing"`
	// Offset has one entry a channel.
	Offset []float64 `json:"offset"`
	// Corrections are made to the samples first, in this order.
	Corrections []Correction `json:"corrections,omitempty"`
	// Curves straighten the channels.
	Curves Curves `json:"curves"`
	// Amounts is the constraint on the sources.
	Amounts Amounts `json:"amounts"`
	// Weights multiply each channel's residual in the least squares; 0 leaves a channel out. They are 1 if absent.
	Weights []float64 `json:"weights,omitempty"`
	// Carried lists channels, counted from 0, that follow the sources in the output as they were recorded.
	Carried []int `json:"carried,omitempty"`
	// Scales are, for 'sum-to-one', the amount of each source that a pure sample holds. They are 1 if absent.
	Scales []float64 `json:"scales,omitempty"`
	// Channels are the names of the channels that it was fitted on, if they had any.
	Channels []string `json:"channels,omitempty"`
	// ChannelAxis gives those channels' wavelengths or other positions, if they were known.
	ChannelAxis *samples.Axis `json:"channelAxis,omitempty"`
	// SpectraAlong says, for a table of 'spectra', which way they run. Along the 'samples' they are the sources.
	SpectraAlong Direction `json:"spectraAlong,omitempty"`
	// Bits is the depth of the integers in the file that it was fitted on, if that was known.
	Bits int `json:"bits,omitempty"`
	// Sources are the sources' names.
	Sources []string `json:"sources,omitempty"`
	// Options are the options that made it, with the seed. They are a record, and take no part in applying it.
	Options any `json:"options,omitempty" ts:"separate.Options"`
	// Release is the version of Unblend that made it.
	Release string `json:"release,omitempty"`
}

// Unfitted returns a model that says only which of so many channels are used. Corrections need no more, unless they use the mixing.
func Unfitted(channels int, excluded []int) Model {
	m := Model{Mixing: samples.NewMatrix(channels, 0), Weights: slices.Repeat([]float64{1}, channels)}
	for _, c := range excluded {
		m.Weights[c] = 0
	}
	return m
}

// Dims returns the number of channels and of sources of a model that has passed Check.
func (m Model) Dims() (channels, sources int) { return len(m.Mixing), len(m.Mixing[0]) }

// Used returns the channels that have a weight.
func (m Model) Used() []int {
	var used []int
	for c := range m.Mixing {
		if m.Weights == nil || m.Weights[c] != 0 {
			used = append(used, c)
		}
	}
	return used
}

// Check reports whether the model, which may come from a file, is whole and can be applied.
func (m Model) Check() (err error) {
	defer fault.Recover(&err)
	_, err = newSolver(m)
	return err
}

func (m Model) checkParts() error {
	switch {
	case m.Version > Version:
		return fault.New(fault.BadModel,
			"The model has version %d, and this release reads up to version %d. Update Unblend.", m.Version, Version)
	case m.Version < 1:
		return fault.New(fault.BadModel, "This is not an Unblend model: it has no version.")
	case len(m.Mixing) == 0 || len(m.Mixing[0]) == 0:
		return fault.New(fault.BadModel, "The model has no mixing matrix.")
	case !slices.Contains([]Amounts{Unconstrained, Nonnegative, SumToOne}, m.Amounts):
		return fault.New(fault.BadModel, "The model's amounts %q are not known.", m.Amounts)
	}
	channels, sources := m.Dims()
	if channels > samples.MaxChannels || sources > min(channels, MaxSources) {
		return fault.New(fault.BadModel,
			"The model has %d sources in %d channels. The limits are %d channels, %d sources, and no more sources than channels.",
			sources, channels, samples.MaxChannels, MaxSources)
	}
	for c, row := range m.Mixing {
		if err := checkEntries(fault.BadModel, fmt.Sprintf("Row %d of the model's mixing", c+1), row, sources, "source"); err != nil {
			return err
		}
	}
	return cmp.Or(
		CheckPerChannel(fault.BadModel, "The model's offset", m.Offset, channels),
		m.Curves.check(channels),
		CheckCorrections(fault.BadModel, m.Corrections, channels),
		m.checkOptionalParts(channels, sources),
	)
}

func (m Model) checkOptionalParts(channels, sources int) error {
	if (m.Channels != nil && len(m.Channels) != channels) || (m.Sources != nil && len(m.Sources) != sources) {
		return fault.New(fault.BadModel, "The model's names do not fit its %d channels and %d sources.", channels, sources)
	}
	if m.Curves.Kind != LinearCurves && slices.ContainsFunc(m.Corrections, Correction.NeedsLinear) {
		return fault.New(fault.BadModel, "One of the model's corrections needs linear curves.")
	}
	if slices.ContainsFunc(m.Carried, func(c int) bool { return c < 0 || c >= channels }) || len(m.Carried) > channels {
		return fault.New(fault.BadModel, "The model's carried channels must be numbers from 0 to %d.", channels-1)
	}
	if m.ChannelAxis != nil {
		if err := CheckPerChannel(fault.BadModel, "The model's channel axis", m.ChannelAxis.Values, channels); err != nil {
			return err
		}
	}
	if m.Weights != nil {
		if err := CheckPerChannel(fault.BadModel, "The model's list of weights", m.Weights, channels); err != nil {
			return err
		}
	}
	if m.Scales != nil {
		if err := checkEntries(fault.BadModel, "The model's list of scales", m.Scales, sources, "source"); err != nil {
			return err
		}
		if slices.Min(m.Scales) <= 0 {
			return fault.New(fault.BadModel, "The model's scales must be positive.")
		}
	}
	return nil
}

// CheckPerChannel refuses values that are not one finite number a channel. what names them, to open a sentence.
func CheckPerChannel(code fault.Code, what string, values []float64, channels int) error {
	return checkEntries(code, what, values, channels, "channel")
}

func checkEntries(code fault.Code, what string, values []float64, want int, each string) error {
	if len(values) != want {
		return fault.New(code, "%s has %d entries and needs %d, one a %s.", what, len(values), want, each)
	}
	if slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		return fault.New(code, "%s holds a value that is not a finite number.", what)
	}
	return nil
}
