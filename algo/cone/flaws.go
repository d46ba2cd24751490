package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// flaws finds the samples that are not mixtures: the missing, the padding, the saturated, the hot and the dead.
type flaws struct {
	// ceilings are the values at which the channels saturate, or +Inf.
	ceilings []float64
	// peaks bound, channel by channel, the squared height of a sample above both its neighbours. Nil allows any.
	peaks []noise
	// zeros says that an exact zero is padding or a dead pixel.
	zeros bool
	// seen, saturated and hot count the samples that find has met.
	seen, saturated, hot int

	slack  []float64
	places []int
	bad    []bool
}

// findCeiling returns the value at which a channel saturates, or +Inf: one near the top that is far more common than
// the values just below. Hot pixels may lie above it. glance holds a few of row's values.
func findCeiling(row, glance []float64) float64 {
	if len(glance) < 64 {
		return math.Inf(1)
	}
	bar, low := samples.Quantile(glance, 0.98), slices.Min(glance)
	var top []float64
	for t := 0; t < len(row); t += 1 + len(row)>>15 {
		if row[t] >= bar {
			top = append(top, row[t])
		}
	}
	looked := len(row) / (1 + len(row)>>15)
	slices.Sort(top)
	for from, to, before := 0, 0, 0; from < len(top); from, before = to, to-from {
		for to < len(top) && top[to] == top[from] {
			to++
		}
		pile := to - from
		if pile >= 6 && pile > 3*before && pile > len(top)-to && 2*pile < looked && runsUpTo(row, top[from], low, float64(pile)/float64(looked)) {
			return top[from]
		}
	}
	return math.Inf(1)
}

// runsUpTo reports whether row's values come up to a level, which a flat region's do not, and yet are much rarer
// just below it than the share that is at it.
func runsUpTo(row []float64, level, low, share float64) bool {
	reach := (level - low) / 8
	near, closest := 0.0, low
	for _, v := range row {
		if v < level && v > level-reach {
			near, closest = near+1, math.Max(closest, v)
		}
	}
	return near >= 3 && share*float64(len(row)) > 3*near*(level-closest)/reach
}

// straysToZero reports whether there are exact zeros, though all the other values stay well above zero, as they do
// over a detector's offset.
func straysToZero(patches, glance samples.Matrix) bool {
	totals := samples.Totals(glance)
	measured := glance.Where(func(t int) bool { return totals[t] != 0 })
	return len(measured[0]) >= 64 &&
		!slices.ContainsFunc(measured, func(row []float64) bool {
			return !(samples.Quantile(row, 0.01) > 0.02*math.Abs(samples.Quantile(row, 0.98)))
		}) &&
		slices.ContainsFunc(patches, func(row []float64) bool { return slices.Contains(row, 0) })
}

// watchForHotPixels sets the peaks. A hot pixel stands above its neighbours by far more than the noise, and by more
// than the channel's usual changes. Where neighbours are not alike, nothing marks one.
func (f *flaws) watchForHotPixels(patches, levels samples.Matrix, noises []noise) {
	const deviations = 6
	changes := sampleBins(patches, len(levels[0]), 2, func(pair []float64) float64 { return math.Abs(pair[0]-pair[1]) / math.Sqrt2 })
	if len(changes[0]) < 64 {
		return
	}
	peaks, alike := make([]noise, len(noises)), 0
	for c, n := range noises {
		usual := samples.Quantile(changes[c], 0.95)
		span := samples.Quantile(levels[c], 0.98) - samples.Quantile(levels[c], 0.02)
		if usual < span/4 {
			alike++
		}
		// A few photons in the dark are not a hot pixel, however far they stand out.
		photons := deviations * deviations * n.slope / 2
		bound := 2*deviations*deviations*(n.constant-n.slope*n.dark) + photons*photons + 16*usual*usual + span*span/16
		peaks[c] = noise{constant: bound, slope: 2 * deviations * deviations * n.slope}
	}
	if 2*alike >= len(noises) {
		f.peaks = peaks
	}
}

// blank makes block's flawed samples missing.
func (f *flaws) blank(block samples.Matrix) {
	places := f.find(block)
	for _, row := range block {
		for _, t := range places {
			row[t] = math.NaN()
		}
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
		if f.zeros {
			f.mark(kernel.AppendBelow(f.places, row, math.SmallestNonzeroFloat64))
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
