// Package kind lists the kinds of data, and guesses which one an input is.
//
// A kind says what may be assumed about the data. The guess uses what the file says where that decides, and
// otherwise a small subsample, so it costs next to nothing beside a fit.
package kind

import (
	"slices"

	"unblend/algo/fault"
	"unblend/algo/model"
	"unblend/algo/survey"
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
	// Motion is how its channels may lie on each other, if that is by more than a shift.
	Motion model.Motion `json:"motion,omitempty"`
	// Aligned says that its channels are aligned by default.
	Aligned bool `json:"aligned,omitempty"`
	// Priors are what a fit of nonnegative sources may assume.
	Priors Priors `json:"-"`
}

// Priors are what may be assumed about nonnegative sources of one kind.
type Priors struct {
	survey.Priors
	// NonnegativeMixing says that no source takes light from a channel, if the data are nowhere negative.
	NonnegativeMixing bool
	// EitherSide says that the data are a table, in which either the spectra or the amounts may hold the zeros.
	EitherSide bool
	// TwoStains says that a colour picture has two stains unless a third is proved, and that ink and folds are none.
	TwoStains bool
	// Layers says that each source is a picture with edges of its own. Faint ones that share them are one layer's variation.
	Layers bool
	// UsualSources is the number of layers unless more are proved, or 0.
	UsualSources int
	// Blur is the width, in pixels, over which a source may be spread in the other channels.
	Blur int
	// Candidates names the estimators that are tried, from the strongest assumption to the weakest.
	Candidates []string
}

// The faintest components that count as sources where no noise floor tells. See survey.Priors.
const (
	// A detector's nonlinearity, or a dye's shifts of spectrum, make patterns up to about faintestDye.
	faintestDye = 0.06
	// A material varies by about faintestMaterial in the field, and a compound with temperature and baseline.
	faintestMaterial = 0.02
)

// paperBlur is how far paper spreads the light from its other side, in the pixels of a usual scan.
const paperBlur = 4

// Table has one row for each kind.
var Table = []Traits{
	{Name: Fluorescence, Label: "Fluorescence", Transfer: model.Linear, Source: "dye", Priors: Priors{
		Priors:            survey.Priors{Background: true, OwnChannels: true, RareSources: true, Faintest: faintestDye},
		NonnegativeMixing: true, Candidates: []string{"leaks", "cone", "picard"},
	}},
	{Name: Stains, Label: "Stained slide", Transfer: model.Absorbance, Source: "stain", Priors: Priors{
		Priors:            survey.Priors{Faintest: faintestMaterial},
		NonnegativeMixing: true, TwoStains: true, Candidates: []string{"cone", "macenko"},
	}},
	{Name: SpectralImage, Label: "Spectral image", Transfer: model.Linear, Source: "material", Priors: Priors{
		Priors:            survey.Priors{RareSources: true, Faintest: faintestMaterial},
		NonnegativeMixing: true, Candidates: []string{"nfindr"},
	}},
	{Name: Spectra, Label: "Spectra", Transfer: model.Linear, Source: "compound", Priors: Priors{
		Priors:            survey.Priors{RareSources: true, Faintest: faintestMaterial},
		NonnegativeMixing: true, EitherSide: true, Candidates: []string{"cone", "edges"},
	}},
	{Name: Signals, Label: "Signals", Transfer: model.Linear, Source: "source"},
	{Name: Photographs, Label: "Photographs", Transfer: model.SRGB, Source: "layer", Aligned: true, Motion: model.Homography, Priors: Priors{
		NonnegativeMixing: true, Layers: true, UsualSources: 2, Candidates: []string{"edges"},
	}},
	{Name: Page, Label: "Two sides of a page", Transfer: model.Absorbance, Source: "side", Aligned: true, Motion: model.Homography, Priors: Priors{
		NonnegativeMixing: true, Blur: paperBlur, Candidates: []string{"edges"},
	}},
	{Name: Pictures, Label: "Mixed pictures", Transfer: model.Linear, Source: "source", Motion: model.Homography, Priors: Priors{
		Layers: true, Candidates: []string{"cone", "edges", "picard"},
	}},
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
