package kind

import (
	"math"
	"slices"
	"strings"

	"unblend/algo/model"
	"unblend/algo/samples"
)

const (
	// mostNegativePower is the share of the power that noise and baseline errors put below zero in nonnegative
	// data. A signal about zero has a half.
	mostNegativePower = 0.1
	// leastOrdered is the correlation between neighbours from which their order means something.
	leastOrdered = 0.5
	// Below sparsePosition, the median lies so low in a channel's range that the values are peaks on a floor.
	sparsePosition = 0.35
	// A channel whose lowest value is over highBaseline times its highest varies about a level, such as a converter's
	// midpoint, and does not rise from zero.
	highBaseline = 0.4
	// A turn is a rise or a fall by more than turnHeight times the channel's range.
	turnHeight = 0.15
	// A recording has at least leastTurns turns: a dozen heartbeats. Broad spectra have fewer.
	leastTurns = 24
	// A spectrum of sharp bands on a background has fewer than mostSpectrumTurns.
	mostSpectrumTurns = 100
	// A recording has at least recordingLength times as many samples as channels.
	recordingLength = 20
)

// guessSeries tells recordings, tables of spectra, and unordered tables of amounts (as in cytometry) apart.
func guessSeries(d samples.Data, transfer model.Transfer) Kind {
	switch {
	case isSpectral(sampleAxis(d)) || isSpectral(d.ChannelAxis):
		return Spectra
	case d.File != nil && d.File.Format == "wav":
		return Signals
	case transfer == model.SRGB:
		return Photographs
	}
	channels, count := d.Samples.Dims()
	if transfer == model.Absorbance {
		if channels > fewChannels {
			return Spectra
		}
		return Stains
	}
	x := profiles(d)
	if negativePower(x) > mostNegativePower {
		return Signals
	}
	ordered := meanOver(x, neighbourCorrelation) > leastOrdered
	sparse := meanOver(x, medianPosition) < sparsePosition
	onBaseline := meanOver(x, lowOverHigh) > highBaseline
	switch {
	case channels > fewChannels && count < recordingLength*channels:
		return Spectra
	case isTime(sampleAxis(d)) && (onBaseline || !sparse):
		return Signals
	case !ordered && onBaseline && !sparse:
		return Signals
	case !ordered && channels > mostDetectors:
		return Spectra
	case !ordered:
		return Fluorescence
	}
	turns := meanOver(x, countTurns)
	if (onBaseline && turns >= leastTurns) || (!sparse && turns >= mostSpectrumTurns) {
		return Signals
	}
	return Spectra
}

// ChannelsAreMixtures reports whether d, a table of spectra, has one spectrum a channel. Its sources are then the pure
// spectra, and its mixing holds the amounts. Otherwise it has one spectrum a sample.
func ChannelsAreMixtures(d samples.Data) bool {
	switch {
	case d.Image || isSpectral(d.ChannelAxis):
		return false
	case isSpectral(sampleAxis(d)):
		return true
	}
	channels, count := d.Samples.Dims()
	return channels <= count && meanOver(profiles(d), neighbourCorrelation) > leastOrdered
}

func sampleAxis(d samples.Data) *samples.Axis {
	if len(d.Axes) == 0 {
		return nil
	}
	return &d.Axes[len(d.Axes)-1]
}

func isTime(axis *samples.Axis) bool {
	if axis == nil {
		return false
	}
	words := strings.Fields(strings.ToLower(axis.Name))
	return slices.Contains(words, "time") || slices.Contains(words, "t")
}

func neighbourCorrelation(p profile) float64 {
	return correlation(p.values[1:], p.values[:len(p.values)-1])
}

// negativePower returns the share of the sum of squares that comes from negative values. The channels are pooled,
// since a blank among spectra is noise about zero.
func negativePower(x []profile) float64 {
	var negative, all float64
	for _, p := range x {
		for _, v := range p.values {
			all += v * v
			if v < 0 {
				negative += v * v
			}
		}
	}
	return negative / all
}

func lowOverHigh(p profile) float64 {
	return p.low / p.high
}

// countTurns counts the changes of direction that are followed by a move of more than turnHeight of the range.
func countTurns(p profile) float64 {
	height := turnHeight * (p.high - p.low)
	turns, direction, extreme := 0.0, 1.0, p.values[0]
	for _, v := range p.values {
		onward := direction * (v - extreme)
		if onward > 0 {
			extreme = v
		} else if math.Abs(onward) > height {
			turns, direction, extreme = turns+1, -direction, v
		}
	}
	return turns
}
