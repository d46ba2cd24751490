package correct

import (
	"math/rand/v2"

	"unblend/algo/baseline"
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/screen"
)

// Baselines are measured on up to mostSpectra spectra, which hold up to mostSpectralValues values.
const (
	mostSpectra        = 4096
	mostSpectralValues = 1 << 21
)

// baselines are those of spectra that are being fitted. Removing them needs the pure spectra, so the fit works on
// data that rough ones have corrected, and its own are then freed of what baseline they have left.
type baselines struct {
	polynomials baseline.Polynomials
	// used lists the channels that are corrected.
	used []int
	// spectra are some of the uncorrected ones, bands × spectra.
	spectra samples.Matrix
}

// removeBaselines makes the last correction, which is 'baseline' or 'spikes', with rough pure spectra.
func (r *Result) removeBaselines(recordings int, s Settings) error {
	c, rng := &r.Kept[len(r.Kept)-1], samples.Rand(s.Seed)
	b, err := baselinesOf(r.Data, *c, recordings, s, rng)
	if err != nil {
		return err
	}
	// With 'spikes' some of the sources may be as smooth as a baseline, so those with peaks are counted.
	var known samples.Matrix
	sources := 0
	if c.Kind == model.Baseline {
		sources, c.Degree = s.Sources, len(b.polynomials)-1
	}
	if c.Kind == model.Baseline && c.Along == model.AlongChannels {
		r.baselines = b
		for _, source := range s.Known {
			known = append(known, samples.Matrix{source.Column}.Gather(b.used)[0])
		}
	}
	remover, err := baseline.Start(b.polynomials, b.spectra, known, sources, s.Kind.Traits().Priors.Priors, rng)
	if err != nil {
		return err
	}
	columns := remover.Spectra()
	if c.Along == model.AlongSamples {
		columns = remover.Amounts(b.spectra)
	}
	channels, _ := r.Data.Samples.Dims()
	rough := model.Model{Mixing: samples.NewMatrix(channels, len(columns)), Weights: make([]float64, channels), Corrections: []model.Correction{*c}}
	for i, channel := range b.used {
		rough.Mixing[channel], rough.Weights[channel] = columns.Column(i), 1
	}
	r.Data, _, err = rough.Correct(r.Data)
	return err
}

// baselinesOf takes the spectra that the baselines of d are measured on.
func baselinesOf(d samples.Data, c model.Correction, recordings int, s Settings, rng *rand.Rand) (_ *baselines, err error) {
	chosen := d.Chosen()
	b := &baselines{used: s.liveChannels(chosen, rng)}
	bands := b.used
	switch {
	case len(b.used) < 2:
		return nil, fault.New(fault.RankDeficient, "Fewer than two channels carry information. Check the input.")
	case c.Along == model.AlongChannels:
		b.spectra = samples.Subsample(samples.Select(chosen.Samples, b.used), min(mostSpectra, mostSpectralValues/len(b.used)), rng)
	case recordings > 1:
		return nil, fault.New(fault.BadOption, "The correction '%s' cannot be made on several tables with one spectrum a channel. Join them into one.", c.Kind)
	default:
		table, present, err := model.SpectraInChannels(d, b.used)
		if err != nil {
			return nil, fault.New(fault.BadOption, "%v", err)
		}
		b.spectra, bands = table.Rows(b.used).Gather(present).Transposed(), present
	}
	b.polynomials, err = baseline.NewPolynomials(bands, c.Degree)
	if err != nil {
		return nil, err
	}
	if len(b.spectra[0]) < 2 {
		return nil, fault.New(fault.TooFewSamples, "Fewer than two spectra have a value in every band. Check for NaN, infinity and the mask.")
	}
	return b, nil
}

// liveChannels returns the channels of d that a fit would keep. A dead one would bend what is fitted to a spectrum, and
// would no longer be constant once that is taken off.
func (s Settings) liveChannels(d samples.Data, rng *rand.Rand) []int {
	kept, _ := screen.Channels(d, samples.SubsampleRuns(d.Samples, screen.SubsampleLenOf(d.Samples), rng), s.Screening)
	return kept
}

// WithoutBaselines returns a fitted mixing with each column lowered onto zero and scaled to a peak of 1. It is nil
// unless the columns are spectra whose baselines are removed. Where the spectra are the sources, applying the model does that.
func (r *Result) WithoutBaselines(mixing samples.Matrix) (samples.Matrix, error) {
	b := r.baselines
	if b == nil {
		return nil, nil
	}
	pure, err := baseline.Pure(b.polynomials, b.spectra, mixing.Rows(b.used).Transposed())
	if err != nil {
		return nil, err
	}
	for _, spectrum := range pure {
		_, peak := kernel.Range(spectrum)
		kernel.Affine(spectrum, spectrum, 1/peak, 0)
	}
	lowered := samples.NewMatrix(mixing.Dims())
	for i, channel := range b.used {
		lowered[channel] = pure.Column(i)
	}
	return lowered, nil
}
