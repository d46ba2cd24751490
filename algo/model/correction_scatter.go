package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Scatter is multiplicative scatter correction. Each spectrum is fitted as a + b × reference, and becomes (spectrum − a) / b.
const Scatter CorrectionKind = "scatter"

var scatterCorrector = corrector{
	settings: []string{"channels", "along", "reference"},
	linear:   true,
	check:    checkScatter,
	apply: func(c Correction, _ Model, d samples.Data) (samples.Reader, error) {
		levels, gains, err := scatterOf(c, d)
		return c.combine(c.combine(d.Samples, levels, subtract), gains, floats.Div), err
	},
	reach: spectraReach,
	restore: func(c Correction, _ Model, part restored) (samples.Reader, error) {
		_, gains, err := scatterOf(c, part.input)
		return c.combine(part.Samples, gains, multiply), err
	},
}

const (
	// leastScatterBands leaves some bands beyond the two terms that are fitted.
	leastScatterBands = 4
	// A spectrum with less than leastScatterGain of the reference is blank, and comes out missing.
	leastScatterGain = 0.01
)

func checkScatter(c Correction, code fault.Code, channels int) error {
	switch {
	case c.Reference == nil:
		return checkAlong(c, code, channels)
	case c.Along != "" && c.Along != AlongChannels:
		return fault.New(code, "The correction 'scatter' takes a reference only along the channels.")
	}
	return CheckPerChannel(code, "The reference of the correction 'scatter'", c.Reference, channels)
}

// scatterOf returns the terms a and b of the spectrum that each value of d lies in.
func scatterOf(c Correction, d samples.Data) (levels, gains samples.Reader, err error) {
	channels, _ := d.Samples.Dims()
	var used []int
	for channel := range channels {
		if c.changes(channel) {
			used = append(used, channel)
		}
	}
	if c.Along == AlongSamples {
		return scatterAlongSamples(d, used)
	}
	if c.Reference == nil {
		return nil, nil, fault.New(fault.BadModel, "The model's correction 'scatter' has lost its reference spectrum.")
	}
	regression, err := regressionOn(samples.Matrix{c.Reference}.Gather(used)[0])
	if err != nil {
		return nil, nil, err
	}
	term := func(which int) samples.Reader {
		return samples.Blockwise(d.Samples, func(_ int, block samples.Matrix) {
			terms := scatterTerms(regression, block.Rows(used))
			for _, row := range block {
				copy(row, terms[which])
			}
		})
	}
	return term(0), term(1), nil
}

// scatterAlongSamples is for a table with one spectrum a channel. Their mean is the reference.
func scatterAlongSamples(d samples.Data, used []int) (levels, gains samples.Reader, err error) {
	table, bands, err := SpectraInChannels(d, used)
	if err != nil {
		return nil, nil, err
	}
	spectra := table.Rows(used).Gather(bands)
	regression, err := regressionOn(floats.ScaleTo(make([]float64, len(bands)), 1/float64(len(used)), samples.Totals(spectra)))
	if err != nil {
		return nil, nil, err
	}
	terms := scatterTerms(regression, spectra.Transposed())
	term := func(which int) samples.Reader {
		return samples.Map(table, func(channel int, values []float64) {
			copy(values, slices.Repeat([]float64{terms[which][slices.Index(used, channel)]}, len(values)))
		})
	}
	return term(0), term(1), nil
}

// regressionOn returns the two rows that take a spectrum to its intercept and its slope on the reference.
func regressionOn(reference []float64) (samples.Matrix, error) {
	low, high := kernel.Range(reference)
	if len(reference) < leastScatterBands || low == high {
		return nil, fault.New(fault.ModelMismatch,
			"Scatter correction needs spectra of at least %d bands, whose mean is not flat.", leastScatterBands)
	}
	slope := slices.Clone(reference)
	mean := linalg.Centre(samples.Matrix{slope})[0]
	floats.Scale(1/kernel.Dot(slope, slope), slope)
	intercept := make([]float64, len(slope))
	kernel.Affine(intercept, slope, -mean, 1/float64(len(slope)))
	return samples.Matrix{intercept, slope}, nil
}

// scatterTerms returns the rows a and b for some spectra, which are bands × spectra.
func scatterTerms(regression, spectra samples.Matrix) samples.Matrix {
	terms := linalg.Product(regression, spectra)
	for _, blank := range kernel.AppendBelow(nil, terms[1], leastScatterGain) {
		terms[1][blank] = math.NaN()
	}
	return terms
}
