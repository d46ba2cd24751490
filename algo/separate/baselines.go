package separate

import (
	"math/rand/v2"

	"unblend/algo/baseline"
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/model"
	"unblend/algo/samples"
)

// Baselines are measured on up to mostSpectra spectra, which hold up to mostSpectralValues values.
const (
	mostSpectra        = 4096
	mostSpectralValues = 1 << 21
)

// baselines are those of spectra that are being fitted. Removing them needs the pure spectra, so the fit works on
// data that rough ones have corrected, and its own are then freed of what baseline they have left.
type baselines struct {
	corrected   Data
	along       model.Direction
	polynomials baseline.Polynomials
	// used lists the channels that are corrected.
	used []int
	// spectra are some of the uncorrected ones, bands × spectra.
	spectra samples.Matrix
}

func startBaselines(c model.Correction, d Data, recordings int, o Options) (*baselines, error) {
	b := &baselines{along: c.Along}
	rng, chosen := samples.Rand(uint64(o.Seed)), d.Chosen()
	b.used = o.liveChannels(chosen, rng)
	bands := b.used
	var known samples.Matrix
	switch {
	case len(b.used) < 2:
		return nil, fault.New(fault.RankDeficient, "Fewer than two channels carry information. Check the input.")
	case c.Along == model.AlongChannels:
		b.spectra = samples.Subsample(samples.Select(chosen.Samples, b.used), min(mostSpectra, mostSpectralValues/len(b.used)), rng)
		for _, source := range o.Known {
			known = append(known, samples.Matrix{source.Column}.Gather(b.used)[0])
		}
	case recordings > 1:
		return nil, fault.New(fault.BadOption, "The correction '%s' cannot be made on several tables with one spectrum a channel. Join them into one.", c.Kind)
	default:
		table, present, err := model.SpectraInChannels(d, b.used)
		if err != nil {
			return nil, fault.New(fault.BadOption, "%v", err)
		}
		b.spectra, bands = table.Rows(b.used).Gather(present).Transposed(), present
	}
	var err error
	if b.polynomials, err = baseline.NewPolynomials(bands, c.Degree); err != nil {
		return nil, err
	}
	if len(b.spectra[0]) < 2 {
		return nil, fault.New(fault.TooFewSamples, "Fewer than two spectra have a value in every band. Check for NaN, infinity and the mask.")
	}
	if c.Kind == model.Spikes {
		// Some of the sources may be as smooth as a baseline, so those with peaks are counted.
		known, o.Sources = nil, 0
	}
	remover, err := baseline.Start(b.polynomials, b.spectra, known, o.Sources, o.Kind.Traits().Priors.Priors, rng)
	if err != nil {
		return nil, err
	}
	columns := remover.Spectra()
	if c.Along == model.AlongSamples {
		columns = remover.Amounts(b.spectra)
	}
	channels, _ := d.Samples.Dims()
	m := Model{Mixing: samples.NewMatrix(channels, len(columns)), Weights: make([]float64, channels), Corrections: []model.Correction{c}}
	for i, channel := range b.used {
		m.Mixing[channel], m.Weights[channel] = columns.Column(i), 1
	}
	b.corrected, _, err = m.Correct(d)
	return b, err
}

// liveChannels returns the channels of d that a fit would keep. A dead one would bend what is fitted to a spectrum, and
// come to life when that is taken off.
func (o Options) liveChannels(d Data, rng *rand.Rand) []int {
	p := &problem{data: d, options: o}
	p.dropIdleChannels(samples.SubsampleRuns(d.Samples, subsampleLen, rng))
	return p.kept
}

// finish lowers the fitted spectra onto zero. Where the spectra are the sources, applying the model does that.
func (b *baselines) finish(fitted *Fitted) error {
	if b.along == model.AlongSamples {
		return nil
	}
	mixing := samples.Matrix(fitted.Model.Mixing).Rows(b.used)
	pure, err := baseline.Pure(b.polynomials, b.spectra, mixing.Transposed())
	if err != nil {
		return err
	}
	for j, spectrum := range pure {
		if j < len(fitted.Report.Sources) && fitted.Report.Sources[j].Known {
			continue
		}
		_, peak := kernel.Range(spectrum)
		kernel.Affine(spectrum, spectrum, 1/peak, 0)
		for i, channel := range b.used {
			change := spectrum[i] - mixing[i][j]
			changeEntry(fitted, channel, j, func(v float64) float64 { return max(v+change, 0) })
		}
	}
	return nil
}
