package model

import (
	"unblend/algo/baseline"
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Direction says which way spectra run: along 'channels' if each sample is one, and along 'samples' if each channel is.
type Direction string

// The directions.
const (
	AlongChannels Direction = "channels"
	AlongSamples  Direction = "samples"
)

func checkAlong(c Correction, code fault.Code, _ int) error {
	if c.Along != "" && c.Along != AlongChannels && c.Along != AlongSamples {
		return fault.New(code, "The correction '%s' cannot run along %q. Use 'channels' or 'samples'.", c.Kind, c.Along)
	}
	return nil
}

func spectraReach(c Correction) int {
	if c.Along == AlongSamples {
		return WholePlane
	}
	return 0
}

// cleaning changes some spectra (bands × spectra) in place, knowing the pure ones.
type cleaning func(*baseline.Remover, samples.Matrix)

// cleanSpectra returns d with its spectra cleaned, whichever way they run.
func cleanSpectra(c Correction, m Model, d samples.Data, clean cleaning) (samples.Reader, error) {
	used := m.Used()
	columns := samples.Matrix(m.Mixing).Rows(used).Transposed()
	if c.Along == AlongSamples {
		return cleanAlongSamples(c, used, columns, d, clean)
	}
	polynomials, err := baseline.NewPolynomials(used, c.Degree)
	if err != nil {
		return nil, err
	}
	remover, err := baseline.NewRemover(polynomials, columns)
	if err != nil {
		return nil, err
	}
	return samples.Blockwise(d.Samples, func(_ int, block samples.Matrix) { clean(remover, block.Rows(used)) }), nil
}

// cleanAlongSamples corrects a table whose channels in use are spectra, which hold the given amounts.
func cleanAlongSamples(c Correction, used []int, amounts samples.Matrix, d samples.Data, clean cleaning) (samples.Reader, error) {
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
	clean(remover, spectra)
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
			"Correcting spectra along the samples needs a table of at most %d values, with one spectrum a channel.", mostTableValues)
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
