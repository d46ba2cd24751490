package separate

import (
	"slices"

	"unblend/algo/fault"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/spectrum"
)

// ReferenceOptions say how a control's values become light that mixes linearly. Give the same as to the fit.
type ReferenceOptions struct {
	// Kind sets the default transfer. It is guessed by default.
	Kind kind.Kind `json:"kind,omitempty"`
	// Transfer has the default that it has in a fit.
	Transfer Transfer `json:"transfer,omitempty"`
	// White is each channel's value for full white or blank glass. It is estimated by default.
	White []float64 `json:"white,omitempty"`
	// Offset is each channel's value where no source is present, after the transfer. It is estimated by default.
	Offset []float64 `json:"offset,omitempty"`
	// Corrections are the fit's. Those of the detector and the background are made.
	Corrections []model.Correction `json:"corrections,omitempty"`
}

// Reference measures the mixing column of the one source that d holds: everywhere, or else within d.Within.
// The column's largest entry is ±1.
func Reference(d Data, o ReferenceOptions) (known KnownSource, err error) {
	defer fault.Recover(&err)
	options, _, err := Options{Kind: o.Kind, Transfer: o.Transfer, White: o.White, Offset: o.Offset, Corrections: o.Corrections}.Resolve(d)
	if err != nil {
		return known, err
	}
	channels, _ := d.Samples.Dims()
	m := model.Unfitted(channels, nil)
	m.Corrections = slices.DeleteFunc(slices.Clone(o.Corrections), func(c model.Correction) bool { return !c.OfBackground() })
	d, _, err = m.Correct(d.WithoutMarkers())
	if err != nil {
		return known, fault.New(fault.BadOption, "%v", err)
	}
	rng := samples.Rand(0)
	curves, err := model.CurvesFor(d, options.Transfer, o.White, rng)
	if err != nil {
		return known, err
	}
	d.Samples = curves.Straighten(d)
	return spectrum.Measure(d, options.givenOffset(channels), rng)
}
