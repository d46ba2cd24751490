package separate

import (
	"fmt"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/kind"
	"unblend/algo/model"
)

// Criterion is the measure of dependence that post-nonlinear separation minimises.
type Criterion string

// The criteria.
const (
	MutualInformation Criterion = "mutual-information"
	Reduced           Criterion = "reduced"
	Quadratic         Criterion = "quadratic"
)

// Options decide a fit. The zero value is the default.
//
//ts:name ModelOptions
type Options struct {
	// Kind says what may be assumed about the data. By default it is guessed from the file and the samples.
	Kind kind.Kind `json:"kind,omitempty"`
	// Method is 'auto' by default.
	Method MethodName `json:"method,omitempty"`
	// Sources is the number of sources. When it is absent or 0, it is estimated.
	Sources int `json:"sources,omitempty"`
	// Transfer is by default that of the kind. For arrays that come from no file, and are given no kind, it is 'linear'.
	Transfer Transfer `json:"transfer,omitempty"`
	// White is each channel's value for full white or blank glass. It needs a transfer, and is estimated by default.
	White []float64 `json:"white,omitempty"`
	// Offset is each channel's value where no source is present, after the transfer. It is estimated by default.
	Offset []float64 `json:"offset,omitempty"`
	// Known fixes some or all mixing columns. The rest are fitted.
	Known []KnownSource `json:"known,omitempty"`
	// Leaks fixes single entries of the mixing. The rest are fitted.
	Leaks []FixedLeak `json:"leaks,omitempty"`
	// Exclude lists the channels that take no part, such as brightfield. They count from 0.
	Exclude []int `json:"exclude,omitempty"`
	// ExcludeRanges lists pairs of wavelengths, or of other positions on the channel axis, between which no channel takes part.
	ExcludeRanges [][]float64 `json:"excludeRanges,omitempty"`
	// Carry lists channels that take no part, and follow the sources in the output as they were recorded.
	Carry []int `json:"carry,omitempty"`
	// Corrections are made to the samples first, and are kept in the model. By default, images are mirrored and aligned as their kind needs.
	Corrections []model.Correction `json:"corrections,omitzero"`
	// Amounts is 'nonnegative' by default for nonnegative sources in more channels than sources, else 'unconstrained'.
	Amounts Amounts `json:"amounts,omitempty"`
	// SpectraAlong says which way a table's spectra run. By default it is guessed from the first recording.
	SpectraAlong model.Direction `json:"spectraAlong,omitempty"`
	// Unimodal gives each source of a table one peak: in its amounts along the 'samples', or in its column along the 'channels'.
	Unimodal model.Direction `json:"unimodal,omitempty"`
	// Criterion is for the method 'pnl'.
	Criterion Criterion `json:"criterion,omitempty"`
	// Seed fixes every random choice. It is 0 by default.
	Seed uint32 `json:"seed,omitempty"`
}

// neededChannels is how many channels must take part.
func (o Options) neededChannels() int { return max(2, o.Sources, len(o.Known)) }

func (o Options) checkExclude(channels int) error {
	if len(o.Exclude) == 0 {
		return nil
	}
	option := "exclude"
	if len(o.Carry) > 0 && (slices.Min(o.Carry) < 0 || slices.Max(o.Carry) >= channels) {
		option = "carry"
	}
	if slices.Min(o.Exclude) < 0 || slices.Max(o.Exclude) >= channels {
		return fault.New(fault.BadOption, "The option '%s' must hold numbers of channels, from 0 to %d.", option, channels-1)
	}
	left := channels - len(slices.Compact(slices.Sorted(slices.Values(o.Exclude))))
	if left < o.neededChannels() {
		return fault.New(fault.RankDeficient, "%d of the %d channels are left, and %d are needed. Leave out fewer channels.", left, channels, o.neededChannels())
	}
	return nil
}

func (o Options) checkSources(channels int) error {
	asked := max(o.Sources, len(o.Known))
	switch {
	case o.Sources < 0:
		return fault.New(fault.BadOption, "The option 'sources' cannot be negative. Leave it out to have it estimated.")
	case asked > MaxSources:
		return fault.New(fault.TooLarge, "%d sources were asked for, and the limit is %d.", asked, MaxSources)
	case asked > channels:
		return fault.New(fault.RankDeficient,
			"%d channels cannot give %d sources. Ask for no more sources than there are channels.", channels, asked)
	case o.Sources != 0 && o.Sources < len(o.Known):
		return fault.New(fault.BadOption, "%d sources are known, but 'sources' is only %d.", len(o.Known), o.Sources)
	}
	for i, known := range o.Known {
		what := fmt.Sprintf("Known source %d", i+1)
		if err := model.CheckPerChannel(fault.BadOption, what, known.Column, channels); err != nil {
			return err
		}
		if slices.Max(known.Column) == 0 && slices.Min(known.Column) == 0 {
			return fault.New(fault.BadOption, "%s is zero in every channel.", what)
		}
	}
	return nil
}

func checkOffset(offset []float64, channels int) error {
	if offset == nil {
		return nil
	}
	return model.CheckPerChannel(fault.BadOption, "The option 'offset'", offset, channels)
}

func (o Options) checkWhite(channels int) error {
	switch {
	case o.White == nil:
		return nil
	case o.Transfer == Linear:
		return fault.New(fault.BadOption, "The option 'white' needs the transfer 'srgb' or 'absorbance'.")
	}
	return model.CheckWhite(fault.BadOption, o.White, channels)
}
