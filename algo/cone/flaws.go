package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// flaws finds the samples that are not mixtures: the missing, the saturated and the hot.
type flaws struct {
	// ceilings are the values at which the channels saturate, or +Inf.
	ceilings []float64
	// peaks bound, channel by channel, the squared height of a sample above both its neighbours. Nil allows any.
	peaks []noise
	// seen, saturated and hot count the samples that find has met.
	seen, saturated, hot int

	slack  []float64
	places []int
	bad    []bool
}

// findCeiling returns the value at which a channel saturates, or +Inf: one near the top that is far more common than
// the values just below. Hot pixels may lie above it.
func findCeiling(row []float64) float64 {
	row = present(samples.Matrix{row}, 8192)[0]
	if len(row) < 64 {
		return math.Inf(1)
	}
	top := samples.Quantile(row, 0.997)
	above := slices.DeleteFunc(slices.Clone(row), func(v float64) bool { return v < top })
	slices.Sort(above)
	ceiling, pile := top, 0
	for from, to := 0, 0; from < len(above); from = to {
		for to < len(above) && above[to] == above[from] {
			to++
		}
		if to-from > pile {
			ceiling, pile = above[from], to-from
		}
	}
	// A flat region at the top is no saturation unless the values run up to it, and many lie elsewhere.
	low, _ := kernel.Range(row)
	near, beyond, closest := 0, 0, low
	for _, v := range row {
		if v > ceiling {
			beyond++
		} else if v < ceiling && v > ceiling-(ceiling-low)/8 {
			near++
			closest = math.Max(closest, v)
		}
	}
	expected := float64(near) * (ceiling - closest) / ((ceiling - low) / 8)
	if pile < 4 || near < 3 || beyond > pile || float64(pile) < 3*expected || 2*pile > len(row) {
		return math.Inf(1)
	}
	return ceiling
}

// watchForHotPixels sets the peaks. A hot pixel stands above its neighbours by far more than the noise, and by more
// than the channel's usual changes. Where neighbours are not alike, nothing marks one.
func (f *flaws) watchForHotPixels(patches samples.Matrix, noises []noise) {
	const deviations = 6
	levels, changes := present(patches, 1024), present(steps(patches), 1024)
	if len(changes[0]) < 64 {
		return
	}
	peaks, alike := make([]noise, len(noises)), 0
	for c, n := range noises {
		for t, change := range changes[c] {
			changes[c][t] = math.Abs(change)
		}
		usual := samples.Quantile(changes[c], 0.95)
		span := samples.Quantile(levels[c], 0.98) - samples.Quantile(levels[c], 0.02)
		if usual < span/4 {
			alike++
		}
		// A few photons in the dark are not a hot pixel, however far they stand out.
		photons := math.Pow(deviations*deviations*n.slope/2, 2)
		bound := 2*deviations*deviations*(n.constant-n.slope*n.dark) + photons + 16*usual*usual + span*span/16
		peaks[c] = noise{constant: bound, slope: 2 * deviations * deviations * n.slope}
	}
	if 2*alike >= len(noises) {
		f.peaks = peaks
	}
}

// find returns the places of block's flawed samples, until its next call.
func (f *flaws) find(block samples.Matrix) []int {
	count := len(block[0])
	if len(f.bad) < count {
		f.slack, f.bad = make([]float64, count), make([]bool, count)
	}
	f.seen += count
	f.places = f.places[:0]
	for c, row := range block {
		if f.peaks != nil && count > 3 {
			// The first and last samples have one neighbour, and are judged by the two next to them.
			for _, t := range [][3]int{{1, 0, 2}, {count - 2, count - 1, count - 3}} {
				kernel.PeakSlack(f.slack[t[1]:][:1], []float64{row[t[0]], row[t[1]], row[t[2]]}, f.peaks[c].constant, f.peaks[c].slope)
			}
			kernel.PeakSlack(f.slack[1:count-1], row, f.peaks[c].constant, f.peaks[c].slope)
			f.hot += f.mark(kernel.AppendBelow(f.places, f.slack[:count], 0))
		}
		if ceiling := f.ceilings[c]; ceiling < math.Inf(1) {
			kernel.Affine(f.slack[:count], row, -1, ceiling)
			f.saturated += f.mark(kernel.AppendBelow(f.places, f.slack[:count], math.SmallestNonzeroFloat64))
		}
		if !kernel.Finite(row) {
			for t, v := range row {
				if v-v != 0 {
					f.mark(append(f.places, t))
				}
			}
		}
	}
	for _, t := range f.places {
		f.bad[t] = false
	}
	return f.places
}

// mark takes f.places with more appended, keeps those that are new, and counts them.
func (f *flaws) mark(extended []int) int {
	before := len(f.places)
	f.places = extended[:before]
	for _, t := range extended[before:] {
		if !f.bad[t] {
			f.bad[t], f.places = true, append(f.places, t)
		}
	}
	return len(f.places) - before
}
