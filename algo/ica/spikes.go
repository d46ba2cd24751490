package ica

import (
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// A spike lies more than spikeReach times the span of its channel's middle nine tenths outside that span.
const spikeReach = 4

// withoutSpikes returns a copy of the samples of x that have no spike in any channel.
func withoutSpikes(x samples.Matrix) samples.Matrix {
	if len(x[0]) == 0 {
		return x
	}
	var spiked []bool
	for c, few := range thinned(x, 255) {
		low, high := samples.Quantile(few, 0.05), samples.Quantile(few, 0.95)
		low, high = low-spikeReach*(high-low), high+spikeReach*(high-low)
		if least, most := kernel.Range(x[c]); low < high && (least < low || most > high) {
			if spiked == nil {
				spiked = make([]bool, len(x[c]))
			}
			for t, v := range x[c] {
				spiked[t] = spiked[t] || v < low || v > high
			}
		}
	}
	if spiked == nil {
		return samples.ReadAll(x)
	}
	return x.Where(func(t int) bool { return !spiked[t] })
}

// despiteSpikes returns r, unless it leaves the calm samples dependent and a fit to those alone does not.
// The spikes of a source lie along its column and sharpen the fit, but a few glitches of a sensor can ruin it.
func despiteSpikes(r Result, calm samples.Matrix, rng *rand.Rand) Result {
	if len(calm[0]) == 0 {
		return r
	}
	few := thinned(calm, tangleDraw)
	worst := func(b Basis) float64 {
		return slices.Max(slices.Concat(entanglement(standardised(b.Components(few)))...))
	}
	before := worst(r.Basis)
	if !(before > tangleBar(len(few[0]))) {
		return r
	}
	_, n := r.Mixing.Dims()
	if other, _, err := fitDraw(calm, n, rng); err == nil && worst(other.Basis) < before/4 {
		return other
	}
	return r
}
