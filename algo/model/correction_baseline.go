package model

import (
	"unblend/algo/baseline"
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Baseline is the correction that takes smooth baselines and cosmic spikes out of spectra.
const Baseline CorrectionKind = "baseline"

// Direction says which way spectra run: along 'channels' if each sample is one, and along 'samples' if each channel is.
type Direction string

// The directions.
const (
	AlongChannels Direction = "channels"
	AlongSamples  Direction = "samples"
)

var baselineCorrector = corrector{
	settings: []string{"degree", "along"},
	check:    checkBaseline,
	apply:    applyBaseline,
	reach: func(c Correction) int {
		if c.Along == AlongSamples {
			return WholePlane
		}
		return 0
	},
}

func checkBaseline(c Correction, code fault.Code, _ int) error {
	if c.Degree < 0 || c.Degree > baseline.MaxDegree {
		return fault.New(code, "The degree of the correction 'baseline' must be from 1 to %d.", baseline.MaxDegree)
	}
	if c.Along != "" && c.Along != AlongChannels && c.Along != AlongSamples {
		return fault.New(code, "The correction 'baseline' cannot run along %q. Use 'channels' or 'samples'.", c.Along)
	}
	return nil
}

func applyBaseline(c Correction, m Model, d samples.Data) (samples.Reader, error) {
	used := m.Used()
	columns := samples.Matrix(m.Mixing).Rows(used).Transposed()
	if c.Along == AlongSamples {
		return removeAlongSamples(c, used, columns, d)
	}
	polynomials, err := baseline.NewPolynomials(used, c.Degree)
	if err != nil {
		return nil, err
	}
	remover, err := baseline.NewRemover(polynomials, columns)
	if err != nil {
		return nil, err
	}
	return samples.Blockwise(d.Samples, func(_ int, block samples.Matrix) { remover.Remove(block.Rows(used)) }), nil
}

// removeAlongSamples corrects a table whose channels in use are spectra, which hold the given amounts.
func removeAlongSamples(c Correction, used []int, amounts samples.Matrix, d samples.Data) (samples.Reader, error) {
	table, bands, err := SpectraInChannels(d, used)
	if err != nil {
		return nil, err
	}
	polynomials, err := baseline.NewPolynomials(bands, c.Degree)
	if err != nil {
		return nil, err
	}
	spectra := table.Rows(used).Gather(bands).Transposed()
	remover, err := baseline.ForAmounts(polynomials, spectra, amounts)
	if err != nil {
		return nil, err
	}
	remover.Remove(spectra)
	for i, band := range bands {
		for k, channel := range used {
			table[channel][band] = spectra[i][k]
		}
	}
	return table, nil
}

// mostTableValues limits a table of spectra in channels, of which several copies are held.
const mostTableValues = 1 << 24

// SpectraInChannels reads a table with one spectrum a channel, and lists the bands that all the used channels have.
func SpectraInChannels(d samples.Data, used []int) (table samples.Matrix, bands []int, err error) {
	channels, count := d.Samples.Dims()
	if len(d.Shape) > 1 || channels*count > mostTableValues {
		return nil, nil, fault.New(fault.ModelMismatch,
			"A baseline along the samples needs a table of at most %d values, with one spectrum a channel.", mostTableValues)
	}
	table = samples.ReadAll(d.Samples)
	totals := samples.Totals(table.Rows(used))
	for band := range totals {
		if kernel.Finite(totals[band : band+1]) {
			bands = append(bands, band)
		}
	}
	return table, bands, nil
}
