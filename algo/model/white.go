package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// CurvesFor returns the curves of a known transfer. Where white is nil it is estimated from all of d,
// because a region to fit on seldom holds blank glass.
func CurvesFor(d samples.Data, transfer Transfer, white []float64, rng *rand.Rand) (Curves, error) {
	curves := Curves{Kind: CurveKind(transfer), White: white}
	if transfer == Linear || white != nil {
		return curves, nil
	}
	subsample := samples.SubsampleRuns(d.Samples, LevelsLen(d.Samples), rng)
	var err error
	if transfer == Absorbance {
		curves.White, err = blankLevels(subsample)
	} else {
		var level float64
		level, err = fullWhite(subsample, d.FullScale)
		curves.White = slices.Repeat([]float64{level}, len(subsample))
	}
	return curves, err
}

// fullWhite returns the top of the range that a photograph is stored in.
func fullWhite(subsample samples.Matrix, fullScale float64) (float64, error) {
	if fullScale > 0 {
		return fullScale, nil
	}
	brightest := 0.0
	for _, row := range subsample {
		brightest = max(brightest, brightLevel(row))
	}
	for _, top := range []float64{1, math.MaxUint8, math.MaxUint16} {
		if brightest <= mostUnitValue*top {
			return top, nil
		}
	}
	return 0, fault.New(fault.BadInput,
		"The values reach %g, which is beyond the range of an sRGB picture. Give the option 'white', or use the transfer 'linear'.", brightest)
}

// blankLevels returns each channel's value where nothing absorbs.
func blankLevels(subsample samples.Matrix) ([]float64, error) {
	white := make([]float64, len(subsample))
	for c, row := range subsample {
		white[c] = brightLevel(row)
		if white[c] > 0 {
			continue
		}
		low, high := kernel.Range(row)
		if low < high {
			return nil, fault.New(fault.BadInput,
				"Channel %d has hardly a positive value, so it is not transmitted light. Use the transfer 'linear'.", c+1)
		}
		// A dead channel is left out of the fit, and any white serves.
		white[c] = 1
	}
	return white, nil
}

// brightLevel is the top of a channel's values but for a few stray ones, or 0 if it has none. It reorders row.
func brightLevel(row []float64) float64 {
	const strayShare = 0.005
	row = samples.Present(samples.Matrix{row})[0]
	if len(row) == 0 {
		return 0
	}
	return samples.Quantile(row, 1-strayShare)
}

// LevelsLen is how many samples of r are enough to judge its brightest and darkest levels.
func LevelsLen(r samples.Reader) int {
	const leastSamples, mostSamples, mostValues = 1 << 10, 1 << 15, 1 << 21
	channels, _ := r.Dims()
	return min(max(mostValues/channels, leastSamples), mostSamples)
}
