package correct

import (
	"cmp"
	"slices"

	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
)

// mostShiftedChannels is the most channels between which a shift is looked for by default. More come from one
// spectral detector, and lie on one grid.
const mostShiftedChannels = 8

// keepsDefaults reports whether the kind's mirroring and alignment still apply. Evening out a background says nothing about
// them, and the motion 'none' is about the alignment alone.
func (s Settings) keepsDefaults() bool {
	others := slices.ContainsFunc(s.Corrections, func(c model.Correction) bool { return !c.OfBackground() && !isNoMotion(c) })
	return s.Corrections == nil || (len(s.Corrections) > 0 && !others)
}

func isNoMotion(c model.Correction) bool { return c.Motion == model.NoMotion }

// asked returns the corrections that are asked for, with their defaults filled in. The user's choice of
// mirroring holds, be it made in the options or on reading. Otherwise the back of a page is mirrored if it then
// matches the front.
func (s Settings) asked(d samples.Data) (corrections []model.Correction) {
	for _, c := range s.Corrections {
		switch {
		case isNoMotion(c):
			continue
		case c.Kind == model.Align:
			c = s.withMotion(c)
		case c.Kind == model.Background:
			c.Size = cmp.Or(c.Size, model.UsualObjectSize)
		case c.Reference != nil:
			c.Along = model.AlongChannels
		case c.OfSpectra() && c.Along == "":
			c.Along = s.SpectraAlong
		}
		corrections = append(corrections, c)
	}
	var mirrored []int
	switch {
	case d.File != nil && d.File.Mirrored != nil:
		mirrored = d.File.Mirrored
	case s.Kind == kind.Page && s.keepsDefaults() && kind.MatchInMirror(d):
		mirrored = []int{1}
	}
	if len(mirrored) == 0 {
		return corrections
	}
	// The corrections of the detector belong to its own pixels, so they come first.
	place := 0
	for place < len(corrections) && corrections[place].OfBackground() {
		place++
	}
	return slices.Insert(corrections, place, model.Correction{Kind: model.Mirror, Channels: mirrored})
}

// withMotion returns an alignment with the kind's motion, unless it has one.
func (s Settings) withMotion(c model.Correction) model.Correction {
	if c.Motion == "" {
		c.Motion, c.Flatbed = cmp.Or(s.Kind.Traits().Motion, model.Shift), c.Flatbed || s.Kind == kind.Page
	}
	return c
}

// DefaultAlignment returns the alignment that the recordings get if they turn out to need it, or nil.
func (s Settings) DefaultAlignment(recordings []samples.Data) []model.Correction {
	d := recordings[0]
	channels, _ := d.Samples.Dims()
	turnedOff := !s.keepsDefaults() || slices.ContainsFunc(s.Corrections, isNoMotion)
	switch {
	case turnedOff || slices.ContainsFunc(recordings, func(d samples.Data) bool { return !d.Image }):
		return nil
	case (s.Kind.Traits().Aligned || s.areSeparatePictures(d)) && !isTiles(d):
		return []model.Correction{s.withMotion(model.Correction{Kind: model.Align})}
	case s.Kind == kind.Fluorescence && channels-len(s.Screening.Exclude) <= mostShiftedChannels && s.LinearCurves:
		return []model.Correction{{Kind: model.AlignLeaks}}
	}
	return nil
}

// areSeparatePictures reports whether d is pictures that each came as a file. They may be shots by a camera that moved.
func (s Settings) areSeparatePictures(d samples.Data) bool {
	return s.Kind == kind.Pictures && d.File != nil && len(d.File.Names) > 1
}

// isTiles reports whether d is a subsample of a larger image, whose planes are tiles from all over it.
func isTiles(d samples.Data) bool { return d.Image && len(d.Axes) > 0 && d.Axes[0].Name == "tile" }
