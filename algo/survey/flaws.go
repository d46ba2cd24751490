package survey

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// flaws finds the samples that are not mixtures: the missing, the padding, the saturated and the spikes.
type flaws struct {
	// ceilings are the values at which the channels saturate, or +Inf.
	ceilings []float64
	// spikeLimits bound, channel by channel, the squared height of a sample above both its neighbours. Nil allows any.
	spikeLimits []noise
	// padded says that an exact zero is padding or a dead pixel.
	padded bool
	// seen, saturated and spikes count the samples that find has met.
	seen, saturated, spikes int

	slack  []float64
	places []int
	bad    []bool
}

// fewestLevels is the fewest samples from which a channel's usual range is judged.
const fewestLevels = 64

// findPadding looks for exact zeros among values that otherwise stay well above zero, as they do over a detector's
// offset. It makes those in the patches missing.
func (f *flaws) findPadding(patches samples.Matrix) {
	const lowest, leastOffset = 0.01, 0.02
	levels := subsample(patches, max(levelValues/len(patches), 4*fewestLevels))
	totals := samples.Totals(levels)
	levels = levels.Where(func(t int) bool { return totals[t] != 0 })
	reachesZero := func(row []float64) bool {
		return !(samples.Quantile(row, lowest) > leastOffset*math.Abs(samples.Quantile(row, 1-lowest)))
	}
	hasZero := func(row []float64) bool { return slices.Contains(row, 0) }
	f.padded = len(levels[0]) >= fewestLevels && !slices.ContainsFunc(levels, reachesZero) && slices.ContainsFunc(patches, hasZero)
	if f.padded {
		f.blank(patches)
	}
}

// findCeilings sets each channel's saturation level, or its limit if that is lower and leaves most of the samples.
// Those beyond the limit in every channel do not count: they are a black surround, of any size.
func (f *flaws) findCeilings(patches, levels samples.Matrix, limits []float64) {
	const leastLeft = 0.75
	if limits != nil {
		all := levels
		levels = all.Where(func(t int) bool { return isBelowInAny(all.Column(t), limits) })
	}
	for c, row := range patches {
		f.ceilings = append(f.ceilings, SaturationLevel(row))
		if limits != nil && len(levels[c]) > 0 && samples.Quantile(levels[c], leastLeft) < limits[c] {
			f.ceilings[c] = min(f.ceilings[c], limits[c])
		}
	}
}

func isBelowInAny(sample, limits []float64) bool {
	for c, value := range sample {
		if value < limits[c] {
			return true
		}
	}
	return false
}

// findSpikeLimits sets the spikeLimits. A spike, such as a hot pixel or a cosmic ray, stands above its neighbours by
// far more than the noise and than the channel's usual changes. Where neighbours are not alike, nothing marks one.
func (f *flaws) findSpikeLimits(patches, levels samples.Matrix, noises []noise) {
	const (
		deviations = 6    // of the noise
		usualShare = 0.95 // of the changes between neighbours are usual
		excess     = 4    // a spike is this many usual changes high, and one over this many of the channel's range
		rangeShare = 0.02 // of the values, at each end, are left out of that range
	)
	changes := measureBins(patches, len(levels[0]), 2, func(pair []float64) float64 { return math.Abs(pair[0]-pair[1]) / math.Sqrt2 })
	if len(changes[0]) < fewestLevels {
		return
	}
	limits, smooth := make([]noise, len(noises)), 0
	for c, n := range noises {
		usual := excess * samples.Quantile(changes[c], usualShare)
		span := samples.Quantile(levels[c], 1-rangeShare) - samples.Quantile(levels[c], rangeShare)
		if usual < span {
			smooth++
		}
		// A difference has twice a sample's variance. A few photons in the dark are no spike, however they stand out.
		const factor = 2 * deviations * deviations
		photons, height := factor*n.photon/4, span/excess
		constant := factor*(n.constant-n.photon*n.dark) + photons*photons + usual*usual + height*height
		limits[c] = noise{constant: constant, photon: factor * n.photon}
	}
	if 2*smooth >= len(noises) {
		f.spikeLimits = limits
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
		if f.spikeLimits != nil && count > 3 {
			// The first and last samples have one neighbour, and are judged by the two next to them.
			for _, t := range [][3]int{{1, 0, 2}, {count - 2, count - 1, count - 3}} {
				kernel.PeakSlack(f.slack[t[1]:][:1], []float64{row[t[0]], row[t[1]], row[t[2]]}, f.spikeLimits[c].constant, f.spikeLimits[c].photon)
			}
			kernel.PeakSlack(f.slack[1:count-1], row, f.spikeLimits[c].constant, f.spikeLimits[c].photon)
			peaks := kernel.AppendBelow(f.places, f.slack[:count], 0)
			narrow := slices.DeleteFunc(peaks[len(f.places):], func(t int) bool { return isSmallObject(block, c, t) })
			f.spikes += f.mark(peaks[:len(f.places)+len(narrow)])
		}
		if f.ceilings != nil && f.ceilings[c] < math.Inf(1) {
			kernel.Affine(f.slack[:count], row, -1, f.ceilings[c])
			f.saturated += f.mark(kernel.AppendBelow(f.places, f.slack[:count], math.SmallestNonzeroFloat64))
		}
		if f.padded {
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

// isSmallObject reports whether a peak in channel c of a spectrum, at sample t, shows in nearby channels too. A cosmic
// ray hits a channel or two, and an object that fills one pixel shows across its bands.
func isSmallObject(block samples.Matrix, c, t int) bool {
	const nearby, leastShare = 3, 0.3
	if len(block) <= manyChannels {
		return false
	}
	neighbour := t - 1
	if t == 0 {
		neighbour = 1
	}
	height := func(c int) float64 { return block[c][t] - block[c][neighbour] }
	shows := func(other int) bool { return other >= 0 && other < len(block) && height(other) > leastShare*height(c) }
	return shows(c-nearby) || shows(c+nearby)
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
