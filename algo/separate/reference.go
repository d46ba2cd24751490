package separate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/kind"
	"unblend/algo/samples"
)

// ReferenceOptions say how a control's values become light that mixes linearly. Give the same as to the fit.
type ReferenceOptions struct {
	// Kind sets the default transfer. It is guessed by default.
	Kind kind.Kind `json:"kind,omitempty"`
	// Transfer has the default that it has in a fit.
	Transfer Transfer `json:"transfer,omitempty"`
	// White is each channel's value for full white or blank glass. It is estimated by default.
	White []float64 `json:"white,omitempty"`
	// Offset is each channel's value where no source is present, after the transfer. It is estimated by default.
	Offset []float64 `json:"offset,omitempty"`
}

// referenceValues bounds the values, over all channels, that a reference is measured on.
const referenceValues = 1 << 22

// Reference measures the mixing column of the one source that d holds: everywhere, or else within d.Within.
// The column's largest entry is ±1.
func Reference(d Data, o ReferenceOptions) (known KnownSource, err error) {
	defer fault.Recover(&err)
	options, _, err := Options{Kind: o.Kind, Transfer: o.Transfer, White: o.White, Offset: o.Offset}.Resolve(d)
	if err != nil {
		return known, err
	}
	d = d.WithoutMarkers()
	channels, _ := d.Samples.Dims()
	rng := samples.Rand(0)
	curves, err := transferCurves(d, options.Transfer, o.White, rng)
	if err != nil {
		return known, err
	}
	x := samples.Unsaturated(samples.Subsample(curves.Straighten(d.Chosen()), referenceValues/channels, rng))
	if len(x[0]) == 0 {
		return known, fault.New(fault.TooFewSamples, "No sample of the reference has a value in every channel. Check the region and the mask.")
	}
	positive := !slices.ContainsFunc(x, func(row []float64) bool { return slices.Min(row) < 0 })
	column := linalg.Centre(x)
	if o.Offset != nil {
		floats.Sub(column, o.Offset)
	} else if d.Within != nil {
		floats.Sub(column, darkLevels(curves.Straighten(d), rng))
	} else if slope := slopeOnBrightness(x, floats.Sum(column)); slope != nil {
		column = slope
	}
	peak := floats.Norm(column, math.Inf(1))
	if !(peak > 0 && peak < math.Inf(1)) || (positive && slices.Max(column) < peak) {
		return known, fault.New(fault.BadInput, "The reference is no brighter than the background. Use a control or a region that shows the source.")
	}
	for c, v := range column {
		// In light that is never negative, a negative leak is noise.
		if column[c] = v / peak; positive {
			column[c] = max(column[c], 0)
		}
	}
	return KnownSource{Column: column}, nil
}

// slopeOnBrightness returns how the channels of the centred x rise with brightness, which no offset changes.
// It is nil if the samples are too even to tell. level is their mean sum over the channels.
func slopeOnBrightness(x samples.Matrix, level float64) []float64 {
	brightness := samples.Totals(x)
	count := len(brightness)
	power := kernel.Dot(brightness, brightness)
	// A neighbour's brightness shares the signal and not the noise, which would flatten the column.
	lag := 1
	if alike := kernel.Dot(brightness[1:], brightness[:count-1]) / power; !(alike > max(0.05, 5/math.Sqrt(float64(count)))) {
		if lag = 0; count < 16 || !(power/float64(count) > level*level/16) {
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
	x := samples.Present(samples.SubsampleRuns(r, surveyLen(r), rng))
	if len(x[0]) < 2 {
		return make([]float64, len(x))
	}
	// Choosing by a neighbour keeps a sample's own noise out of the choice.
	before := samples.Totals(x)[:len(x[0])-1]
	limit := samples.Quantile(before, 0.1)
	dark := x.Slice(1, len(x[0])).Where(func(t int) bool { return before[t] <= limit })
	levels := make([]float64, len(x))
	for c, row := range dark {
		levels[c] = samples.Quantile(row, 0.5)
	}
	if slices.Max(levels) > 1.5*slices.Min(levels) {
		clear(levels)
	}
	return levels
}
