package separate

import (
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/screen"
	"unblend/algo/spectrum"
)

// Release is the version of Unblend.
const Release = "0.1.0"

// These types are named here too, so that a program that fits and applies needs no further package.
type (
	// Data is a mixture with its description.
	Data = samples.Data
	// Model is a fitted separation.
	Model = model.Model
	// KnownSource is a source whose mixing column the user has.
	KnownSource = spectrum.Known
	// Curves take stored values to ones that mix linearly.
	Curves = model.Curves
	// CurveKind says which curves those are.
	CurveKind = model.CurveKind
	// DroppedChannel is a channel that the fit left out, and why.
	DroppedChannel = screen.DroppedChannel
	// Transfer is the known curve between the light that mixes linearly and the values stored.
	Transfer = model.Transfer
	// Amounts is the constraint under which the sources are solved for.
	Amounts = model.Amounts
)

// The transfers.
const (
	Linear     = model.Linear
	SRGB       = model.SRGB
	Absorbance = model.Absorbance
)

// The kinds of curve.
const (
	LinearCurves     = model.LinearCurves
	SRGBCurves       = model.SRGBCurves
	AbsorbanceCurves = model.AbsorbanceCurves
	SplineCurves     = model.SplineCurves
)

// The constraints on the amounts.
const (
	Unconstrained = model.Unconstrained
	Nonnegative   = model.Nonnegative
	SumToOne      = model.SumToOne
)

// The limits on an input.
const (
	MaxChannels = samples.MaxChannels
	MaxSources  = model.MaxSources
)

// Progress says how far a long call has come.
type Progress struct {
	// Stage names the step in a few plain words.
	Stage string `json:"stage"`
	// Fraction is the share of that step that is done, from 0 to 1.
	Fraction float64 `json:"fraction"`
}

// Listener hears of progress. It may be nil.
type Listener func(Progress)

func (l Listener) tell(stage string, fraction float64) {
	if l != nil {
		l(Progress{stage, fraction})
	}
}

// Apply writes the sources of d (sources × samples) to out, as model.Apply does, and then the carried channels.
func Apply(m Model, d Data, out samples.Writer, listener Listener) error {
	if err := model.Apply(m, d, out, listener.separating); err != nil {
		return err
	}
	model.Carry(m, d, out)
	return nil
}

// Residual writes what the model leaves unexplained in each sample of d to out, as model.Residual does.
func Residual(m Model, d Data, out samples.Writer, listener Listener) error {
	return model.Residual(m, d, out, listener.separating)
}

func (l Listener) separating(fraction float64) { l.tell("Separating", fraction) }
