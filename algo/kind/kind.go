// Package kind lists the kinds of data, and guesses which one an input is.
//
// A kind says what may be assumed about the data. The guess uses what the file says where that decides, and
// otherwise a small subsample, so it costs next to nothing beside a fit.
package kind

import (
	"slices"

	"unblend/algo/fault"
	"unblend/algo/model"
)

// Kind is a kind of data.
type Kind string

// The kinds.
const (
	Fluorescence  Kind = "fluorescence"
	Stains        Kind = "stains"
	SpectralImage Kind = "spectral-image"
	Spectra       Kind = "spectra"
	Signals       Kind = "signals"
	Photographs   Kind = "photographs"
	Page          Kind = "page"
	Pictures      Kind = "pictures"
)

// Traits are what follows from a kind.
//
//ts:name KindTraits
type Traits struct {
	// Name is the value of the option 'kind'.
	Name Kind `json:"name"`
	// Label is its name for people.
	Label string `json:"label"`
	// Transfer is its default transfer.
	Transfer model.Transfer `json:"transfer"`
	// Source is what one of its sources is called.
	Source string `json:"source"`
}

// Table has one row for each kind.
var Table = []Traits{
	{Name: Fluorescence, Label: "Fluorescence", Transfer: model.Linear, Source: "dye"},
	{Name: Stains, Label: "Stained slide", Transfer: model.Absorbance, Source: "stain"},
	{Name: SpectralImage, Label: "Spectral image", Transfer: model.Linear, Source: "material"},
	{Name: Spectra, Label: "Spectra", Transfer: model.Linear, Source: "compound"},
	{Name: Signals, Label: "Signals", Transfer: model.Linear, Source: "source"},
	{Name: Photographs, Label: "Photographs", Transfer: model.SRGB, Source: "layer"},
	{Name: Page, Label: "Two sides of a page", Transfer: model.Absorbance, Source: "side"},
	{Name: Pictures, Label: "Mixed pictures", Transfer: model.Linear, Source: "source"},
}

// Check refuses a kind that is neither empty nor in the table.
func (k Kind) Check() error {
	names := make([]Kind, len(Table))
	for i, row := range Table {
		names[i] = row.Name
	}
	return fault.OneOf("The option 'kind'", k, names...)
}

// Traits returns the row of a kind that is in the table.
func (k Kind) Traits() Traits {
	return Table[slices.IndexFunc(Table, func(row Traits) bool { return row.Name == k })]
}
