package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// A spike is at most spikeWidth bands wide, and so stands spikeSteepness times as high as what lies that far away.
	spikeWidth     = 3
	spikeSteepness = 3
	// It exceeds the fit by spikeDeviations times the noise, plus peakVariation of any peak there, whose noise is higher.
	spikeDeviations = 7
	peakVariation   = 0.25
	// A spectrum is searched only if its highest residual is suspectRatio times their root mean square. Noise alone does
	// that in one of 50 spectra of suspectBands bands. In longer ones the ratio is raised, to keep that share.
	suspectRatio = 3.5
	suspectBands = 100
	// spikeRounds bounds the refits of one spectrum. Each finds the spikes that are over half as high as the highest left.
	spikeRounds = 12
	// medianToDeviation takes the median size of normal noise to its standard deviation.
	medianToDeviation = 1.4826
)

// RemoveSpikes replaces each narrow excess over the fit by the fit. A sharp peak of a pure spectrum is part of the fit, and stays.
func (r *Remover) RemoveSpikes(x samples.Matrix) {
	residuals := r.product(r.span, linalg.Product(r.span, x))
	subtract(residuals, x)
	bands := float64(len(x))
	squaredRatio := suspectRatio*suspectRatio + 2*math.Log(max(bands/suspectBands, 1))
	scales := linalg.SquaredLengths(residuals)
	for t, power := range scales {
		scales[t] = math.Sqrt(bands / (squaredRatio * power))
	}
	suspect := make([]bool, len(scales))
	var below []int
	for _, row := range residuals {
		// These are the fit less the spectra, so a spike is far below zero.
		kernel.Product(row, row, scales)
		below = kernel.AppendBelow(below[:0], row, -1)
		for _, t := range below {
			suspect[t] = true
		}
	}
	for t := range suspect {
		if !suspect[t] {
			continue
		}
		for band, v := range r.withoutSpikes(x.Column(t)) {
			x[band][t] = v
		}
	}
}

// withoutSpikes corrects one spectrum in place, and returns it.
func (r *Remover) withoutSpikes(spectrum []float64) []float64 {
	var spikes []int
	residual, sizes := make([]float64, len(spectrum)), make([]float64, len(spectrum))
	for range spikeRounds {
		fit := linalg.Combine(linalg.MulVec(r.span, spectrum), r.span)
		for _, band := range spikes {
			spectrum[band] = fit[band]
		}
		for band, v := range floats.SubTo(residual, spectrum, fit) {
			sizes[band] = math.Abs(v)
		}
		least := max(spikeDeviations*medianToDeviation*samples.Quantile(sizes, 0.5), floats.Max(residual)/2)
		for band, v := range residual {
			if v <= least {
				continue
			}
			_, beside := flanks(residual, band)
			foot, _ := flanks(fit, band)
			if v > spikeSteepness*beside && v > peakVariation*(fit[band]-foot) {
				// The fit is still drawn towards the spike, so the spectrum beside it is the better first guess.
				spectrum[band], _ = flanks(spectrum, band)
				spikes = append(spikes, band)
			}
		}
		if spikes == nil {
			break
		}
	}
	return spectrum
}

// flanks returns the lower and the higher of the values a spike's width to either side of a band.
func flanks(spectrum []float64, band int) (low, high float64) {
	before, after := band-spikeWidth, band+spikeWidth
	if before < 0 {
		before = after
	} else if after >= len(spectrum) {
		after = before
	}
	return min(spectrum[before], spectrum[after]), max(spectrum[before], spectrum[after])
}

// capSpikes returns a copy of the spectra x in which nothing narrow is far higher than the other spectra are in that
// band. It needs no pure spectra: a peak recurs, and a spike does not.
func capSpikes(x samples.Matrix) samples.Matrix {
	// Fewer than spikeShare of the spectra have a spike in any one band. No peak is over mostExcess times those below that share.
	const spikeShare, mostExcess = 0.02, 3
	capped := samples.ReadAll(x)
	if len(x[0]) < 2 {
		return capped
	}
	share := 1 - max(spikeShare, 1/float64(len(x[0])-1))
	places := make([]float64, len(x))
	for band := range places {
		places[band] = float64(band)
	}
	for band, row := range capped {
		before, after := flanks(places, band)
		heights := slices.Clone(row)
		for t, foot := range x[int(before)] {
			heights[t] -= min(foot, x[int(after)][t])
		}
		usual := math.Abs(samples.Quantile(heights, share))
		for t, height := range heights {
			if height > mostExcess*usual {
				row[t] += usual - height
			}
		}
	}
	return capped
}

// withoutSpiked returns the spectra x but for those with a spike that would pass for a source, as one on top of a peak
// does after capSpikes. It shows as a principal component that lies mostly in one spectrum and in a few adjacent bands.
func withoutSpiked(x samples.Matrix) (samples.Matrix, error) {
	// A later round finds the spikes that shared a component, or lay beyond the first mostComponents.
	const rounds, mostComponents, mostly = 4, 16, 0.4
	for range rounds {
		_, axes, err := linalg.LeadingAxes(x, min(mostComponents, len(x[0])))
		if err != nil {
			return nil, err
		}
		var spiked []int
		for k, powers := range linalg.Product(axes, x) {
			kernel.Product(powers, powers, powers)
			kernel.Product(axes[k], axes[k], axes[k])
			narrow := spikeWidth*floats.Max(samples.MovingAverage(axes[k], spikeWidth/2)) > mostly
			t := floats.MaxIdx(powers)
			if narrow && powers[t] > mostly*kernel.Sum(powers) {
				spiked = append(spiked, t)
			}
		}
		// Spikes are rare. If so many spectra have them, they are the sharp peaks of a few pure ones.
		if spiked == nil || 2*len(spiked) > len(x[0]) {
			break
		}
		x = x.Where(func(t int) bool { return !slices.Contains(spiked, t) })
	}
	return x, nil
}
