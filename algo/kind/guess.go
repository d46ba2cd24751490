package kind

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/model"
	"unblend/algo/samples"
)

// Guess returns the likeliest kind of d, which has passed its Check. transfer is the one that the user chose, or empty.
func Guess(d samples.Data, transfer model.Transfer) Kind {
	if d.Image {
		return guessImage(d, transfer)
	}
	return guessSeries(d, transfer)
}

const (
	// A guess looks at up to subsampleChannels channels, evenly spread, and subsampleLen samples of each.
	subsampleChannels = 6
	subsampleLen      = 2048
	// strayShare is the share of a channel's values, at each end, that is left out of its range.
	strayShare = 0.005
	// fewChannels is the most channels that are taken to be separate filters or shots. More are the bands of a spectrum.
	fewChannels = 8
)

// profile is a subsample of one channel, in runs of neighbouring samples.
type profile struct {
	values []float64
	// low and high are its range without stray values, unless nothing else varies.
	low, high float64
}

// profiles returns the same samples, none missing, of some of the channels that vary.
func profiles(d samples.Data) []profile {
	channels, _ := d.Samples.Dims()
	chosen := make([]int, min(channels, subsampleChannels))
	for i := range chosen {
		chosen[i] = (2*i + 1) * channels / (2 * len(chosen))
	}
	x := samples.SubsampleRuns(samples.Select(d.Samples, chosen), subsampleLen, samples.Rand(0))
	x = slices.DeleteFunc(x, func(row []float64) bool {
		low, high := kernel.Range(row)
		return !(low < high)
	})
	if len(x) == 0 {
		return nil
	}
	x = samples.Present(x)
	if len(x[0]) < 2 {
		return nil
	}
	all := make([]profile, len(x))
	for c, row := range x {
		low, high := samples.Quantile(row, strayShare), samples.Quantile(row, 1-strayShare)
		if low == high {
			low, high = kernel.Range(row)
		}
		all[c] = profile{row, low, high}
	}
	return all
}

// meanOver returns the mean of a measure over the channels in which it is defined, or 0 if there are none.
func meanOver(x []profile, measure func(profile) float64) float64 {
	var sum, count float64
	for _, p := range x {
		value := measure(p)
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			sum += value
			count++
		}
	}
	return sum / max(count, 1)
}

// medianPosition returns where the median lies in a channel's range: near 0 for sparse sources on a dark ground, and
// near 1 for ink on paper.
func medianPosition(p profile) float64 {
	return (samples.Quantile(p.values, 0.5) - p.low) / (p.high - p.low)
}

// leastCorrelation returns the lowest correlation between two channels.
func leastCorrelation(x []profile) float64 {
	least := 1.0
	for c, p := range x {
		for _, other := range x[:c] {
			least = min(least, correlation(p.values, other.values))
		}
	}
	return least
}

func correlation(a, b []float64) float64 {
	pair := samples.ReadAll(samples.Matrix{a, b})
	linalg.Centre(pair)
	return kernel.Dot(pair[0], pair[1]) / (floats.Norm(pair[0], 2) * floats.Norm(pair[1], 2))
}

// spectralWords are found in the names and units of the axes that spectra are measured along.
var spectralWords = []string{"wave", "lambda", "shift", "m/z", "ppm", "energy", "theta", "cm-1", "cm⁻¹", "1/cm"}

func isSpectral(axis *samples.Axis) bool {
	if axis == nil {
		return false
	}
	label := strings.ToLower(axis.Name + " " + axis.Unit)
	return slices.Contains(strings.Fields(label), "nm") ||
		slices.ContainsFunc(spectralWords, func(word string) bool { return strings.Contains(label, word) })
}
