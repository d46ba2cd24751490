package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/samples"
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
		column := known.inBands(channels)
		for c, value := range column {
			if !math.IsNaN(value) {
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
type band struct{ low, centre, high float64 }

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
		bands[c] = band{centre - gap/2, centre, centre + gap/2}
	}
	return bands
}

// inBands returns k in each band, or NaN in one that it does not reach. Where k's grid is the finer, that is its mean
// over the band, so that no peak falls between two channels. Elsewhere it is its value at the band's centre, so a
// spectrum on the channels' own grid stays as it is.
func (k Known) inBands(bands []band) []float64 {
	positions, order := slices.Clone(k.Positions), make([]int, len(k.Positions))
	floats.ArgsortStable(positions, order)
	line := polyline{positions, samples.Matrix{k.Column}.Gather(order)[0]}
	values := make([]float64, len(bands))
	for c, b := range bands {
		first, _ := slices.BinarySearch(positions, b.low)
		end, _ := slices.BinarySearch(positions, b.high)
		switch {
		case end == 0 || b.low >= positions[len(positions)-1]:
			values[c] = math.NaN()
		case end-first > 1:
			values[c] = line.mean(b.low, b.high)
		default:
			values[c] = line.at(b.centre)
		}
	}
	return values
}

// polyline is the straight lines through some points, whose positions never fall.
type polyline struct{ positions, values []float64 }

// at returns the value at a position, or beyond the ends that of the nearer end.
func (p polyline) at(position float64) float64 {
	i, exact := slices.BinarySearch(p.positions, position)
	if exact || i == 0 || i == len(p.positions) {
		return p.values[min(i, len(p.values)-1)]
	}
	share := (position - p.positions[i-1]) / (p.positions[i] - p.positions[i-1])
	return p.values[i-1] + share*(p.values[i]-p.values[i-1])
}

// mean returns the mean over the part of a range that p covers.
func (p polyline) mean(low, high float64) float64 {
	var area, length float64
	first, _ := slices.BinarySearch(p.positions, low)
	for i := max(first-1, 0); i+1 < len(p.positions) && p.positions[i] < high; i++ {
		from, to := max(low, p.positions[i]), min(high, p.positions[i+1])
		if from < to {
			area += (to - from) * p.at((from+to)/2)
			length += to - from
		}
	}
	return area / length
}
