package separate

import (
	"cmp"
	"slices"

	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
)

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
