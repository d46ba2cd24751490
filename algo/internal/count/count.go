// Package count estimates how many sources a mixture holds.
//
// Two things tell noise from signal. Noise is equally strong in every direction that holds no source, so the
// principal components end in a flat floor. And in an image or a series, noise is unrelated from one sample to
// the next while sources are not. Where neither shows, every dimension counts.
package count

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Estimate is the number of sources, with its evidence.
type Estimate struct {
	// Signals is the number of directions in which the samples may vary by more than noise.
	// It is the count for sources of any sign, which may themselves look like noise.
	Signals int
	// Nonnegative is the count for nonnegative sources. Fractions that sum to one vary in one direction
	// fewer than their number.
	Nonnegative int
	// Strengths are the amplitudes of the principal components, largest first and relative to the first.
	Strengths []float64
	// Noise is the strength that noise alone would reach, or 0 if none could be told from the sources.
	Noise float64
}

const (
	// mostChannels is the number of channels above which neighbouring ones are added together.
	mostChannels = 256
	// Where more than manySources directions fade into the noise, and a few hold the share explained of the
	// variance, the rest are taken for variations within those materials.
	manySources = 16
	explained   = 0.995
)

// Sources estimates the count in all. survey holds runs of its neighbouring samples, none missing.
func Sources(all samples.Reader, survey samples.Matrix) (Estimate, error) {
	x := binned(samples.Unsaturated(survey))
	levelSpikes(x)
	channels, count := x.Dims()
	lowest := make([]float64, channels)
	for c, row := range x {
		lowest[c], _ = kernel.Range(row)
	}
	means := linalg.Centre(x)
	covariance := linalg.Moments(x)
	found, err := principal(x, covariance, slices.Repeat([]float64{1}, channels))
	if err != nil {
		return Estimate{}, err
	}
	plain, smooth := found, 0
	if count > 4*channels {
		if found, smooth, err = allowingForNoise(x, covariance, plain); err != nil {
			return Estimate{}, err
		}
	}
	e := Estimate{Signals: max(found.aboveFloor, smooth)}
	varying := e.Signals
	if !found.hasFloor() && smooth > 0 && found.endsInNoise(x, smooth) {
		varying = smooth
	}
	rare := 0
	if _, total := all.Dims(); total > len(survey[0]) && smooth > 0 && len(survey) == channels && found.missRare(all, means, varying) {
		rare = 1
	}
	switch {
	case varying > manySources && varying > 6*plain.holding(explained) && !found.stepsDownAt(varying):
		e.Nonnegative = plain.holding(explained) + 1
	case 0 < varying && varying < channels && found.misses(means, slices.Min(lowest), varying):
		e.Nonnegative = min(varying+rare+1, channels)
	default:
		e.Nonnegative = varying + rare
	}
	e.Signals, e.Nonnegative = max(e.Signals, varying+rare, 1), max(e.Nonnegative, 1)
	for _, power := range found.powers {
		e.Strengths = append(e.Strengths, math.Sqrt(power/found.powers[0]))
	}
	if varying < len(e.Strengths) {
		e.Noise = e.Strengths[varying]
	}
	return e, nil
}

// binned returns a copy of x with at most mostChannels channels. Sums of channels mix the same sources.
func binned(x samples.Matrix) samples.Matrix {
	width := (len(x) + mostChannels - 1) / mostChannels
	bins := samples.NewMatrix((len(x)+width-1)/width, len(x[0]))
	for c, row := range x {
		kernel.AddScaled(bins[c/width], row, 1)
	}
	return bins
}
