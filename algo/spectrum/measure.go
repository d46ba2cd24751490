package spectrum

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

const (
	// referenceValues bounds the values, over all channels, that a reference is measured on.
	referenceValues = 1 << 22
	// emptySubsampleLen is how many samples show that a channel has no values.
	emptySubsampleLen = 2048
	// Neighbours share their signal if their brightness correlates by more than leastNeighbourCorrelation, and by more
	// than chanceDeviations standard errors.
	leastNeighbourCorrelation = 0.05
	chanceDeviations          = 5
	// Without such neighbours, a slope needs leastSlopeSamples samples whose brightness varies by leastContrast of its mean.
	leastSlopeSamples = 16
	leastContrast     = 0.25
	// darkShare is the share of the samples that are taken for background.
	darkShare = 0.1
	// mostOffsetRatio is how far a detector's offset may differ between channels.
	mostOffsetRatio = 1.5
)

// Measure returns the column of the one source that d holds: everywhere, or else within d.Within. Its values mix
// linearly. offset has one entry a channel, or is nil if it is not known. The column's largest entry is ±1.
func Measure(d samples.Data, offset []float64, rng *rand.Rand) (known Known, err error) {
	channels, _ := d.Samples.Dims()
	d.Samples = zeroingEmptyChannels(d.Samples)
	x := withoutSaturated(samples.Subsample(d.Chosen().Samples, referenceValues/channels, rng))
	if len(x[0]) == 0 {
		return known, fault.New(fault.TooFewSamples, "No sample of the reference has a value in every channel. Check the region and the mask.")
	}
	positive := !slices.ContainsFunc(x, func(row []float64) bool { return slices.Min(row) < 0 })
	column := linalg.Centre(x)
	switch {
	case offset != nil:
		floats.Sub(column, offset)
	case d.Within != nil:
		floats.Sub(column, darkLevels(d.Samples, rng))
	default:
		slope := slopeOnBrightness(x, floats.Sum(column))
		if slope != nil {
			column = slope
		}
	}
	peak := floats.Norm(column, math.Inf(1))
	if !(peak > 0 && peak < math.Inf(1)) || (positive && slices.Max(column) < peak) {
		return known, fault.New(fault.BadInput, "The reference is no brighter than the background. Use a control or a region that shows the source.")
	}
	for c, v := range column {
		column[c] = v / peak
		if positive {
			// In light that is never negative, a negative leak is noise.
			column[c] = max(column[c], 0)
		}
	}
	return Known{Column: column}, nil
}

// zeroingEmptyChannels returns r with zeros in the channels that have no values, which would make every sample missing.
func zeroingEmptyChannels(r samples.Reader) samples.Reader {
	subsample := samples.SubsampleRuns(r, emptySubsampleLen, samples.Rand(0))
	empty := make([]bool, len(subsample))
	for c, row := range subsample {
		low, high := kernel.Range(row)
		empty[c] = low > high
	}
	if !slices.Contains(empty, false) {
		return r
	}
	return samples.Map(r, func(c int, values []float64) {
		if empty[c] {
			clear(values)
		}
	})
}

// withoutSaturated returns the samples of x that are clipped in no channel, or all of x if most are clipped.
func withoutSaturated(x samples.Matrix) samples.Matrix {
	saturated := make([]bool, len(x[0]))
	for _, row := range x {
		level := survey.SaturationLevel(row)
		for t, v := range row {
			saturated[t] = saturated[t] || v >= level
		}
	}
	kept := x.Where(func(t int) bool { return !saturated[t] })
	if 2*len(kept[0]) < len(x[0]) {
		return x
	}
	return kept
}

// slopeOnBrightness returns how the channels of the centred x rise with brightness, which no offset changes.
// It is nil if the samples are too even to tell. level is their mean sum over the channels.
func slopeOnBrightness(x samples.Matrix, level float64) []float64 {
	brightness := samples.Totals(x)
	count := len(brightness)
	power := kernel.Dot(brightness, brightness)
	// A neighbour's brightness shares the signal and not the noise, which would flatten the column.
	lag := 1
	correlation := kernel.Dot(brightness[1:], brightness[:count-1]) / power
	if !(correlation > max(leastNeighbourCorrelation, chanceDeviations/math.Sqrt(float64(count)))) {
		lag = 0
		deviation := math.Sqrt(power / float64(count))
		if count < leastSlopeSamples || !(deviation > leastContrast*math.Abs(level)) {
			return nil
		}
	}
	slope := make([]float64, len(x))
	for c, row := range x {
		slope[c] = kernel.Dot(row[lag:], brightness[:count-lag])
	}
	return slope
}

// darkLevels returns the channels' means where r is darkest, if they are as even as a detector's offset.
// Otherwise they are a dark material, and it returns zeros.
func darkLevels(r samples.Reader, rng *rand.Rand) []float64 {
	x := samples.Present(samples.SubsampleRuns(r, model.LevelsLen(r), rng))
	if len(x[0]) < 2 {
		return make([]float64, len(x))
	}
	// Choosing by a neighbour keeps a sample's own noise out of the choice.
	before := samples.Totals(x)[:len(x[0])-1]
	limit := samples.Quantile(before, darkShare)
	dark := x.Slice(1, len(x[0])).Where(func(t int) bool { return before[t] <= limit })
	levels := make([]float64, len(x))
	for c, row := range dark {
		levels[c] = samples.Quantile(row, 0.5)
	}
	if slices.Max(levels) > mostOffsetRatio*slices.Min(levels) {
		clear(levels)
	}
	return levels
}
