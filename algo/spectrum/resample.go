package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
)

// Resample returns the spectra in the channels at the given positions. One without positions stays as it is. Each
// must reach every channel but the excluded ones.
func Resample(spectra []Known, positions []float64, excluded []int) ([]Known, error) {
	spectra, channels := slices.Clone(spectra), bandsAt(positions)
	for k, known := range spectra {
		if known.Positions == nil {
			continue
		}
		if !known.hasGrid() {
			return nil, fault.New(fault.BadOption, "Known source %d needs a position for each entry of its column, and at least two.", k+1)
		}
		column := known.meansOver(channels)
		for c, mean := range column {
			if !math.IsNaN(mean) {
				continue
			}
			if !slices.Contains(excluded, c) {
				return nil, fault.New(fault.BadOption,
					"Known source %d runs from %g to %g, and channel %d lies at %g. Give both in one unit, or leave out the channels beyond it.",
					k+1, slices.Min(known.Positions), slices.Max(known.Positions), c+1, positions[c])
			}
			column[c] = 0
		}
		spectra[k] = Known{Name: known.Name, Column: column}
	}
	return spectra, nil
}

func (k Known) hasGrid() bool { return len(k.Positions) >= 2 && len(k.Positions) == len(k.Column) }

// band is the stretch of wavelengths that a channel stands for.
type band struct{ low, high float64 }

// bandsAt returns the bands of channels at the given positions. Each reaches halfway to its nearest neighbour.
func bandsAt(positions []float64) []band {
	rising, bands := slices.Compact(slices.Sorted(slices.Values(positions))), make([]band, len(positions))
	for c, centre := range positions {
		i, _ := slices.BinarySearch(rising, centre)
		gap := math.Inf(1)
		if i > 0 {
			gap = centre - rising[i-1]
		}
		if i+1 < len(rising) {
			gap = min(gap, rising[i+1]-centre)
		}
		bands[c] = band{centre - gap/2, centre + gap/2}
	}
	return bands
}

// meansOver returns the mean of the straight lines through k's points over each band, so that no peak of a finer grid
// falls between two channels. It is NaN for a band that k does not reach.
func (k Known) meansOver(bands []band) []float64 {
	positions, order := slices.Clone(k.Positions), make([]int, len(k.Positions))
	floats.ArgsortStable(positions, order)
	means := make([]float64, len(bands))
	for c, b := range bands {
		var area, length float64
		first, _ := slices.BinarySearch(positions, b.low)
		for i := max(first-1, 0); i+1 < len(positions) && positions[i] < b.high; i++ {
			from, to := max(b.low, positions[i]), min(b.high, positions[i+1])
			if from < to {
				before, after := k.Column[order[i]], k.Column[order[i+1]]
				share := ((from+to)/2 - positions[i]) / (positions[i+1] - positions[i])
				area, length = area+(to-from)*(before+share*(after-before)), length+to-from
			}
		}
		means[c] = area / length
	}
	return means
}
