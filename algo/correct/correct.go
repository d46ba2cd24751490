// Package correct is the first stage of a fit. It chooses the corrections, from those that are asked for and the
// defaults of the data's kind, and makes them as far as they can be made before there is a model. Package model holds
// the corrections themselves.
package correct

import (
	"slices"

	"unblend/algo/align"
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/screen"
	"unblend/algo/spectrum"
)

// leastDefaultMove is how far, in pixels, a channel must lie off the first to be aligned by default.
const leastDefaultMove = 0.5

// Settings are the options of a fit that bear on its corrections. They have been checked, and their defaults filled in.
type Settings struct {
	Kind     kind.Kind
	Transfer model.Transfer
	// LinearCurves says that the values mix linearly as they are stored: there is no transfer, and no curve is learnt.
	LinearCurves bool
	// Corrections are those that are asked for. They are nil for the kind's defaults.
	Corrections  []model.Correction
	SpectraAlong model.Direction
	Screening    screen.Settings
	Known        []spectrum.Known
	// Sources is their number, or 0 if it is not known.
	Sources int
	Seed    uint64
}

// Result holds recordings after their corrections, ready to be fitted.
type Result struct {
	// Data holds all the recordings together.
	Data samples.Data
	// Kept are the corrections for the model. They hold nothing that was measured.
	Kept []model.Correction
	// Alignments has the transforms of each recording, if they were aligned.
	Alignments [][]align.Transform
	// Saturated is the greatest share of a recording that was left out as clipped before it was corrected.
	Saturated float64

	// byDefault says that the last correction is an alignment that the user did not ask for.
	byDefault bool
	// baselines is nil unless the columns of the mixing are spectra whose baselines are removed.
	baselines *baselines
}

// Recordings makes the corrections that need no mixing, each recording on its own. Those that do are made as well as
// they can be before there is one. alignment is the DefaultAlignment or nil, and is made only if it moves anything far.
func Recordings(recordings []samples.Data, s Settings, alignment []model.Correction) (*Result, error) {
	asked := s.asked(recordings[0])
	for _, c := range asked {
		if c.NeedsLinear() && !s.LinearCurves {
			return nil, fault.New(fault.BadOption,
				"The correction '%s' needs values that mix linearly as they are stored. Use the transfer 'linear'.", c.Kind)
		}
	}
	r := &Result{Kept: slices.Concat(asked, alignment), byDefault: alignment != nil}
	each, err := r.correctEach(recordings, s)
	if err == nil && r.byDefault && !r.movesFar(recordings) {
		r.Kept, r.byDefault = asked, false
		each, err = r.correctEach(recordings, s)
	}
	if err != nil {
		return nil, fault.New(fault.BadOption, "%v", err)
	}
	if s.Kind == kind.Signals {
		levelAlike(each)
	}
	r.Data = each[0]
	if len(each) > 1 {
		r.Data = samples.Together(each)
	}
	if slices.ContainsFunc(r.Kept, needsSpectra) {
		return r, r.removeBaselines(len(each), s)
	}
	return r, nil
}

// needsSpectra reports whether c needs the pure spectra, which removeBaselines finds roughly.
func needsSpectra(c model.Correction) bool { return c.UsesMixing() && c.OfSpectra() }

// variesByPixel reports whether c takes equal values to unequal ones, and so hides the level at which they are clipped.
func variesByPixel(c model.Correction) bool { return c.OfBackground() && c.Kind != model.Offset }

// correctEach returns the recordings after the kept corrections but for one that needs the pure spectra, and sets
// their alignments.
func (r *Result) correctEach(recordings []samples.Data, s Settings) (each []samples.Data, err error) {
	channels, _ := recordings[0].Samples.Dims()
	m := model.Unfitted(channels, s.Screening.Exclude)
	m.Corrections, r.Alignments = r.Kept, nil
	for _, d := range recordings {
		// Under a transfer, what is clipped is the blank glass or paper, from which white is taken.
		if s.Transfer == model.Linear && slices.ContainsFunc(r.Kept, variesByPixel) {
			var share float64
			d, share = screen.WithoutSaturated(d, m.Used())
			r.Saturated = max(r.Saturated, share)
		}
		for i := range r.Kept {
			if needsSpectra(r.Kept[i]) {
				break
			}
			if r.Kept[i].Kind == model.Scatter && len(each) == 0 {
				r.Kept[i] = s.scatterFor(r.Kept[i], d)
			}
			var measured model.Correction
			d, measured, err = correctForFit(m, r.Kept[i], d)
			if err != nil {
				return nil, err
			}
			if measured.Transforms != nil {
				r.Alignments = append(r.Alignments, measured.Transforms)
			}
		}
		each = append(each, d)
	}
	return each, nil
}

// scatterFor returns a scatter correction with what it takes from the first recording for good: the channels that it
// is fitted on, and their mean spectrum. Later inputs are then brought to the scale that the model has.
func (s Settings) scatterFor(c model.Correction, d samples.Data) model.Correction {
	channels, _ := d.Samples.Dims()
	live := s.liveChannels(d.Chosen(), samples.Rand(s.Seed))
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
func correctForFit(m model.Model, c model.Correction, d samples.Data) (_ samples.Data, _ model.Correction, err error) {
	measuredOn := d
	_, count := d.Samples.Dims()
	if isTiles(d) && c.Motion != model.Homography {
		// Any one tile may be blank, so all are taken as one tall picture.
		measuredOn.Shape = []int{count / d.Width(), d.Width()}
	}
	c, err = c.Measured(m, measuredOn)
	if err != nil {
		return d, c, err
	}
	made := c
	if c.Kind == model.AlignLeaks {
		made = model.Correction{Kind: model.Align, Transforms: align.Halfway(c.Transforms)}
	}
	d, err = made.Apply(m, d)
	return d, c, err
}

// movesFar reports whether the alignment of any recording is worth making by default.
func (r *Result) movesFar(recordings []samples.Data) bool {
	for i, transforms := range r.Alignments {
		for _, t := range transforms {
			if t.Farthest(recordings[i].Width(), recordings[i].Height()) >= leastDefaultMove {
				return true
			}
		}
	}
	return false
}

// AlignedInVain reports whether channels were aligned by default to measure leaks, and m has none between them.
func (r *Result) AlignedInVain(m model.Model) bool {
	return r.byDefault && r.Kept[len(r.Kept)-1].Kind == model.AlignLeaks && !slices.ContainsFunc(r.Alignments, m.LeaksAcross)
}

// levelAlike moves each recording of signals to the first one's mean. A step between them would be taken for a source.
func levelAlike(recordings []samples.Data) {
	if len(recordings) < 2 {
		return
	}
	first, _ := model.ChannelMeans(recordings[0])
	for i, d := range recordings[1:] {
		means, _ := model.ChannelMeans(d)
		recordings[i+1].Samples = samples.Map(d.Samples, func(c int, values []float64) { kernel.Affine(values, values, 1, first[c]-means[c]) })
	}
}
