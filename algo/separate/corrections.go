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

// correctionsFor returns the corrections that are asked for, with their defaults filled in. The user's choice of
// mirroring comes first, be it made in the options or on reading. Otherwise the back of a page is mirrored if it then
// matches the front.
func (o Options) correctionsFor(d Data) (corrections []model.Correction) {
	var mirrored []int
	switch {
	case d.File != nil && d.File.Mirrored != nil:
		mirrored = d.File.Mirrored
	case o.Kind == kind.Page && o.Corrections == nil && kind.MatchInMirror(d):
		mirrored = []int{1}
	}
	if len(mirrored) > 0 {
		corrections = append(corrections, model.Correction{Kind: model.Mirror, Channels: mirrored})
	}
	for _, c := range o.Corrections {
		c.Channels = append([]int{}, c.Channels...)
		switch {
		case c.Kind == model.Align:
			c.Motion = cmp.Or(c.Motion, o.Kind.Traits().Motion, model.Shift)
		case c.Kind == model.Baseline && c.Along == "":
			c.Along = model.AlongChannels
			if kind.ChannelsAreMixtures(d) {
				c.Along = model.AlongSamples
			}
		}
		corrections = append(corrections, c)
	}
	return corrections
}

// unaskedAlignment returns the alignment that the recordings get if they turn out to need it, or nil.
func (o Options) unaskedAlignment(recordings []Data) []model.Correction {
	d := recordings[0]
	channels, _ := d.Samples.Dims()
	switch {
	case o.Corrections != nil || slices.ContainsFunc(recordings, func(d Data) bool { return !d.Image }):
	case o.Kind.Traits().Aligned && !isTiles(d):
		return []model.Correction{{Kind: model.Align, Channels: []int{}, Motion: o.Kind.Traits().Motion}}
	case o.Kind == kind.Fluorescence && channels-len(o.Exclude) <= mostShiftedChannels && o.hasLinearCurves():
		return []model.Correction{{Kind: model.AlignLeaks, Channels: []int{}}}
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
	// baselines is nil unless they are removed.
	baselines *baselines
}

// correct makes the corrections that need no mixing, each recording on its own. Those that do are made as well as
// they can be before there is one. The unasked alignment is made only if it moves anything far.
func (o Options) correct(recordings []Data, unasked []model.Correction) (c corrected, err error) {
	asked := o.correctionsFor(recordings[0])
	if last := len(asked) - 1; last >= 0 && asked[last].UsesMixing() && !o.hasLinearCurves() {
		return c, fault.New(fault.BadOption,
			"The correction '%s' needs values that mix linearly as they are stored. Use the transfer 'linear'.", asked[last].Kind)
	}
	c.kept, c.unasked = slices.Concat(asked, unasked), unasked != nil
	each, err := c.correctEach(recordings, o.Exclude)
	if err == nil && c.unasked && !c.movesFar(recordings) {
		c.kept, c.unasked = asked, false
		each, err = c.correctEach(recordings, o.Exclude)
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
	if last := len(c.kept) - 1; last >= 0 && c.kept[last].Kind == model.Baseline {
		if c.baselines, err = startBaselines(c.kept[last], c.data, len(each), o); err == nil {
			c.data = c.baselines.corrected
		}
	}
	return c, err
}

// correctEach returns the recordings after the kept corrections but for a baseline, and sets their alignments.
func (c *corrected) correctEach(recordings []Data, excluded []int) (each []Data, err error) {
	channels, _ := recordings[0].Samples.Dims()
	m := unfitted(channels, excluded)
	c.alignments = nil
	for _, d := range recordings {
		for _, step := range c.kept {
			if step.Kind == model.Baseline {
				break
			}
			if d, step, err = correctForFit(m, step, d); err != nil {
				return nil, err
			}
			if step.Transforms != nil {
				c.alignments = append(c.alignments, step.Transforms)
			}
		}
		each = append(each, d)
	}
	return each, nil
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
	m.Corrections = []model.Correction{c}
	if c.Kind == model.AlignLeaks {
		m.Corrections[0] = model.Correction{Kind: model.Align, Transforms: align.Halfway(c.Transforms)}
	}
	d, _, err = m.Correct(d)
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

// record adds the corrections to the fitted model, and what they measured to its report.
func (c *corrected) record(fitted *Fitted) error {
	fitted.Model.Corrections, fitted.Report.Alignments = c.kept, c.alignments
	if c.baselines != nil {
		return c.baselines.finish(fitted)
	}
	return nil
}
