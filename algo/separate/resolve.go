package separate

import (
	"cmp"
	"slices"

	"unblend/algo/correct"
	"unblend/algo/fault"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/screen"
	"unblend/algo/spectrum"
)

// Resolve checks the data and the options. It returns the options with the kind, the transfer and the method filled
// in, and that method.
func (o Options) Resolve(d Data) (Options, Method, error) {
	if err := d.Check(); err != nil {
		return o, Method{}, err
	}
	o, err := o.inChannels(d)
	if err != nil {
		return o, Method{}, err
	}
	channels, _ := d.Samples.Dims()
	o.Method = cmp.Or(o.Method, autoMethod.Name)
	for _, c := range o.Carry {
		if !slices.Contains(o.Exclude, c) {
			o.Exclude = append(slices.Clip(o.Exclude), c)
		}
	}
	method, err := methodNamed(o.Method)
	err = cmp.Or(
		err,
		o.Kind.Check(),
		fault.OneOf("The option 'transfer'", o.Transfer, Linear, SRGB, Absorbance),
		fault.OneOf("The option 'amounts'", o.Amounts, Unconstrained, Nonnegative, SumToOne),
		fault.OneOf("The option 'spectraAlong'", o.SpectraAlong, model.AlongChannels, model.AlongSamples),
		fault.OneOf("The option 'criterion'", o.Criterion, MutualInformation, Reduced, Quadratic),
		method.accepts("criterion", o.Criterion != ""),
		method.accepts("known", len(o.Known) > 0),
		method.accepts("leaks", len(o.Leaks) > 0),
		method.accepts("offset", o.Offset != nil),
		o.checkSources(channels),
		checkOffset(o.Offset, channels),
		o.checkExclude(channels),
		o.checkLeaks(channels),
		o.checkUnimodal(d),
		model.CheckCorrections(fault.BadOption, o.Corrections, channels),
	)
	if err != nil {
		return o, method, err
	}
	o = o.withKind(d)
	return o, method, o.checkWhite(channels)
}

// GuessKind returns the kind that Fit takes d for under the options o, which is o.Kind if that is given.
func GuessKind(d Data, o Options) (kind.Kind, error) {
	o, _, err := o.Resolve(d)
	return o.Kind, err
}

// withKind returns o, which has been checked, with its kind, its transfer and the direction of a table's spectra filled in.
func (o Options) withKind(d Data) Options {
	if o.Method == pnlMethod.Name {
		// It learns the curves itself.
		o.Transfer = cmp.Or(o.Transfer, Linear)
	}
	if o.Kind == "" {
		o.Kind = kind.Guess(withoutChannels(d.WithoutMarkers(), o.Exclude), o.Transfer)
		if d.File == nil {
			// Arrays may already have been made linear, which nothing in them would show.
			o.Transfer = cmp.Or(o.Transfer, Linear)
		}
	}
	o.Transfer = cmp.Or(o.Transfer, o.Kind.Traits().Transfer)
	if o.Kind == kind.Spectra {
		o.SpectraAlong = o.spectraDirection(d)
	}
	return o
}

// spectraDirection returns the way in which the spectra of d run: as the options or a correction say, or else by its look.
func (o Options) spectraDirection(d Data) model.Direction {
	given := o.SpectraAlong
	for _, c := range o.Corrections {
		given = cmp.Or(given, c.Along)
	}
	if given == "" && kind.ChannelsAreMixtures(d.WithoutMarkers()) {
		return model.AlongSamples
	}
	return cmp.Or(given, model.AlongChannels)
}

// withoutChannels returns d without the excluded channels.
func withoutChannels(d Data, excluded []int) Data {
	if len(excluded) == 0 {
		return d
	}
	channels, _ := d.Samples.Dims()
	var kept []int
	var names []string
	for c := range channels {
		if slices.Contains(excluded, c) {
			continue
		}
		kept = append(kept, c)
		if d.Names != nil {
			names = append(names, d.Names[c])
		}
	}
	d.Samples, d.Names = samples.Select(d.Samples, kept), names
	return d
}

// inChannels returns o with whatever it gives by wavelength, or by another position on d's channel axis, given by channel.
func (o Options) inChannels(d Data) (Options, error) {
	hasPositions := func(known KnownSource) bool { return known.Positions != nil }
	if len(o.ExcludeRanges) == 0 && !slices.ContainsFunc(o.Known, hasPositions) {
		return o, nil
	}
	channels, _ := d.Samples.Dims()
	if d.ChannelAxis == nil || len(d.ChannelAxis.Values) != channels {
		return o, fault.New(fault.BadOption,
			"Ranges and spectra that are given by wavelength need the wavelength of each channel, which this input does not state.")
	}
	axis := d.ChannelAxis.Values
	for _, ends := range o.ExcludeRanges {
		if len(ends) != 2 {
			return o, fault.New(fault.BadOption, "Each of 'excludeRanges' must be a pair of numbers, its two ends.")
		}
		before := len(o.Exclude)
		for c, position := range axis {
			if position >= slices.Min(ends) && position <= slices.Max(ends) {
				o.Exclude = append(slices.Clip(o.Exclude), c)
			}
		}
		if len(o.Exclude) == before {
			return o, fault.New(fault.BadOption, "No channel lies from %g to %g. They run from %g to %g.", ends[0], ends[1], axis[0], axis[len(axis)-1])
		}
	}
	var err error
	o.ExcludeRanges = nil
	o.Known, err = spectrum.Resample(o.Known, axis, o.Exclude)
	return o, err
}

// givenOffset returns the offset that the user has settled, or nil. After the correction 'offset' it is zero, since an
// estimated one would undo whatever was typed. A smooth background rests a little below the mean, which the fit makes up for.
func (o Options) givenOffset(channels int) []float64 {
	has := func(wanted model.CorrectionKind) bool {
		return slices.ContainsFunc(o.Corrections, func(c model.Correction) bool { return c.Kind == wanted })
	}
	if o.Offset == nil && o.Transfer == Linear && o.Kind != kind.Signals && has(model.Offset) && !has(model.Background) {
		return make([]float64, channels)
	}
	return o.Offset
}

// screening returns the resolved options that say which channels take part.
func (o Options) screening() screen.Settings {
	return screen.Settings{Exclude: o.Exclude, Dyes: o.Kind == kind.Fluorescence && o.Transfer == Linear, Needed: o.neededChannels()}
}

// correcting returns the resolved options that bear on the corrections of recordings like d.
func (o Options) correcting(d Data) correct.Settings {
	if slices.ContainsFunc(o.Corrections, model.Correction.OfSpectra) {
		o.SpectraAlong = o.spectraDirection(d)
	}
	return correct.Settings{
		Kind: o.Kind, Transfer: o.Transfer, LinearCurves: o.Transfer == Linear && o.Method != pnlMethod.Name,
		Corrections: o.Corrections, SpectraAlong: o.SpectraAlong, Screening: o.screening(),
		Known: o.Known, Sources: o.Sources, Seed: uint64(o.Seed),
	}
}
