package separate

import (
	"cmp"
	"slices"

	"unblend/algo/align"
	"unblend/algo/fault"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
)

const (
	// leastDefaultMove is how far, in pixels, a photograph or a page must lie off the first to be aligned unasked.
	leastDefaultMove = 0.5
	// mostShiftedChannels is the most channels between which a shift is looked for unasked. More come from one
	// spectral detector, and lie on one grid.
	mostShiftedChannels = 8
)

// keepsDefaults reports whether the kind's mirroring and alignment still apply. Evening out a background says nothing about
// them, and the motion 'none' is about the alignment alone.
func (o Options) keepsDefaults() bool {
	others := slices.ContainsFunc(o.Corrections, func(c model.Correction) bool { return !c.OfBackground() && !isNoMotion(c) })
	return o.Corrections == nil || (len(o.Corrections) > 0 && !others)
}

func isNoMotion(c model.Correction) bool { return c.Motion == model.NoMotion }

// correctionsFor returns the corrections that are asked for, with their defaults filled in. The user's choice of
// mirroring holds, be it made in the options or on reading. Otherwise the back of a page is mirrored if it then
// matches the front.
func (o Options) correctionsFor(d Data) (corrections []model.Correction) {
	for _, c := range o.Corrections {
		switch {
		case isNoMotion(c):
			continue
		case c.Kind == model.Align:
			c = o.withMotion(c)
		case c.Kind == model.Background:
			c.Size = cmp.Or(c.Size, model.UsualObjectSize)
		case c.Reference != nil:
			c.Along = model.AlongChannels
		case c.OfSpectra() && c.Along == "":
			c.Along = o.spectraDirection(d)
		}
		corrections = append(corrections, c)
	}
	var mirrored []int
	switch {
	case d.File != nil && d.File.Mirrored != nil:
		mirrored = d.File.Mirrored
	case o.Kind == kind.Page && o.keepsDefaults() && kind.MatchInMirror(d):
		mirrored = []int{1}
	}
	if len(mirrored) == 0 {
		return corrections
	}
	place := 0
	for place < len(corrections) && corrections[place].OfBackground() {
		place++
	}
	return slices.Insert(corrections, place, model.Correction{Kind: model.Mirror, Channels: mirrored})
}

// withMotion returns an alignment with the kind's motion, unless it has one.
func (o Options) withMotion(c model.Correction) model.Correction {
	if c.Motion == "" {
		c.Motion, c.Flatbed = cmp.Or(o.Kind.Traits().Motion, model.Shift), c.Flatbed || o.Kind == kind.Page
	}
	return c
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

// unaskedAlignment returns the alignment that the recordings get if they turn out to need it, or nil.
func (o Options) unaskedAlignment(recordings []Data) []model.Correction {
	d := recordings[0]
	channels, _ := d.Samples.Dims()
	switch {
	case !o.keepsDefaults() || slices.ContainsFunc(o.Corrections, isNoMotion):
	case slices.ContainsFunc(recordings, func(d Data) bool { return !d.Image }):
	case o.Kind.Traits().Aligned && !isTiles(d):
		return []model.Correction{o.withMotion(model.Correction{Kind: model.Align})}
	case o.Kind == kind.Fluorescence && channels-len(o.Exclude) <= mostShiftedChannels && o.hasLinearCurves():
		return []model.Correction{{Kind: model.AlignLeaks}}
	}
	return nil
}

func (o Options) hasLinearCurves() bool { return o.Transfer == Linear && o.Method != pnlMethod.Name }

// isTiles reports whether d is a subsample of a larger image, whose planes are tiles from all over it.
func isTiles(d Data) bool { return d.Image && len(d.Axes) > 0 && d.Axes[0].Name == "tile" }

// corrected holds recordings after their corrections, ready to be fitted.
type corrected struct {
	data Data
	// kept are the corrections for the model. They hold nothing that was measured.
	kept []model.Correction
	// alignments has the transforms of each recording, if they were aligned.
	alignments [][]align.Transform
	// unasked says that the last correction is an alignment that the user did not ask for.
	unasked bool
	// saturated is the greatest share of a recording that was left out as clipped before it was corrected.
	saturated float64
	// baselines is nil unless they or the spikes are removed.
	baselines *baselines
}

// correct makes the corrections that need no mixing, each recording on its own. Those that do are made as well as
// they can be before there is one. The unasked alignment is made only if it moves anything far.
func (o Options) correct(recordings []Data, unasked []model.Correction) (c corrected, err error) {
	asked := o.correctionsFor(recordings[0])
	if i := slices.IndexFunc(asked, model.Correction.NeedsLinear); i >= 0 && !o.hasLinearCurves() {
		return c, fault.New(fault.BadOption,
			"The correction '%s' needs values that mix linearly as they are stored. Use the transfer 'linear'.", asked[i].Kind)
	}
	c.kept, c.unasked = slices.Concat(asked, unasked), unasked != nil
	each, err := c.correctEach(recordings, o)
	if err == nil && c.unasked && !c.movesFar(recordings) {
		c.kept, c.unasked = asked, false
		each, err = c.correctEach(recordings, o)
	}
	if err != nil {
		return c, fault.New(fault.BadOption, "%v", err)
	}
	if o.Kind == kind.Signals {
		levelAlike(each)
	}
	c.data = each[0]
	if len(each) > 1 {
		c.data = samples.Together(each)
	}
	if last := len(c.kept) - 1; last >= 0 && needsSpectra(c.kept[last]) {
		if c.baselines, err = startBaselines(c.kept[last], c.data, len(each), o); err == nil {
			c.data = c.baselines.corrected
		}
	}
	return c, err
}

// needsSpectra reports whether c needs the pure spectra, which startBaselines finds roughly.
func needsSpectra(c model.Correction) bool { return c.UsesMixing() && c.OfSpectra() }

// variesByPixel reports whether c takes equal values to unequal ones, and so hides the level at which they are clipped.
func variesByPixel(c model.Correction) bool { return c.OfBackground() && c.Kind != model.Offset }

// correctEach returns the recordings after the kept corrections but for one that needs the pure spectra, and sets
// their alignments.
func (c *corrected) correctEach(recordings []Data, o Options) (each []Data, err error) {
	channels, _ := recordings[0].Samples.Dims()
	m := unfitted(channels, o.Exclude)
	m.Corrections, c.alignments = c.kept, nil
	for _, d := range recordings {
		// Under a transfer, what is clipped is the blank glass or paper, from which white is taken.
		if o.Transfer == Linear && slices.ContainsFunc(c.kept, variesByPixel) {
			var share float64
			d, share = withoutSaturated(d, m.Used())
			c.saturated = max(c.saturated, share)
		}
		for i := range c.kept {
			if needsSpectra(c.kept[i]) {
				break
			}
			if c.kept[i].Kind == model.Scatter && len(each) == 0 {
				c.kept[i] = o.scatterFor(c.kept[i], d)
			}
			var measured model.Correction
			if d, measured, err = correctForFit(m, c.kept[i], d); err != nil {
				return nil, err
			}
			if measured.Transforms != nil {
				c.alignments = append(c.alignments, measured.Transforms)
			}
		}
		each = append(each, d)
	}
	return each, nil
}

// scatterFor returns a scatter correction with what it takes from the first recording for good: the channels that it
// is fitted on, and their mean spectrum. Later inputs are then brought to the scale that the model has.
func (o Options) scatterFor(c model.Correction, d Data) model.Correction {
	channels, _ := d.Samples.Dims()
	live := o.liveChannels(d.Chosen(), samples.Rand(uint64(o.Seed)))
	if len(c.Channels) == 0 && len(live) < channels {
		c.Channels = live
	}
	if c.Reference == nil && c.Along == model.AlongChannels {
		c.Reference, _ = model.ChannelMeans(d)
	}
	return c
}

// correctForFit makes one correction, and returns it with what it measured. Leaks are measured on aligned channels,
// which must be equally sharp: a blurred copy of a dye looks like a smaller leak.
func correctForFit(m Model, c model.Correction, d Data) (_ Data, _ model.Correction, err error) {
	measuredOn := d
	if _, count := d.Samples.Dims(); isTiles(d) && c.Motion != model.Homography {
		// Any one tile may be blank.
		measuredOn.Shape = []int{count / d.Width(), d.Width()}
	}
	if c, err = c.Measured(m, measuredOn); err != nil {
		return d, c, err
	}
	made := c
	if c.Kind == model.AlignLeaks {
		made = model.Correction{Kind: model.Align, Transforms: align.Halfway(c.Transforms)}
	}
	d, err = made.Apply(m, d)
	return d, c, err
}

// unfitted returns a model that says only which channels are used.
func unfitted(channels int, excluded []int) Model {
	m := Model{Mixing: samples.NewMatrix(channels, 0), Weights: slices.Repeat([]float64{1}, channels)}
	for _, c := range excluded {
		m.Weights[c] = 0
	}
	return m
}

// movesFar reports whether the alignment of any recording is worth making unasked.
func (c *corrected) movesFar(recordings []Data) bool {
	for i, transforms := range c.alignments {
		for _, t := range transforms {
			if t.Farthest(recordings[i].Width(), recordings[i].Height()) >= leastDefaultMove {
				return true
			}
		}
	}
	return false
}

// alignedInVain reports whether channels were aligned unasked to measure leaks, and m has none between them.
func (c *corrected) alignedInVain(m Model) bool {
	return c.unasked && c.kept[len(c.kept)-1].Kind == model.AlignLeaks && !slices.ContainsFunc(c.alignments, m.LeaksAcross)
}

// record adds the corrections and the options to the fitted model, and what was measured to its report.
func (c *corrected) record(fitted *Fitted, o Options) error {
	// A frame is large, so the record of the options does not repeat it.
	o.Corrections = slices.Clone(o.Corrections)
	for i := range o.Corrections {
		o.Corrections[i].Frame = nil
	}
	fitted.Model.Options, fitted.Model.Corrections, fitted.Report.Alignments = &o, c.kept, c.alignments
	if c.saturated > allowedFlawed {
		fitted.Report.warn("saturated",
			"%.1f%% of the samples are saturated. They were left out of the fit, and the result is unreliable there.", 100*c.saturated)
	}
	if last := len(c.kept) - 1; c.baselines != nil && c.kept[last].Kind == model.Baseline {
		c.kept[last].Degree = len(c.baselines.polynomials) - 1
		return c.baselines.finish(fitted)
	}
	return nil
}
