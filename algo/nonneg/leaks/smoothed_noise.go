package leaks

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// The quietShare of the patches with the least power show little but noise.
	quietShare = 0.25
	// That takes fewestPatches to tell. With under leastQuietNoise of the mean noise, they are a noiseless background.
	fewestPatches   = 16
	leastQuietNoise = 0.01
	// A faint texture also raises their detail, but by less than leastExcess times.
	leastExcess = 2
	// From one scale to the next, a specimen's detail gains at least leastGrowth times on white noise, as its power
	// falls at least with the square of the frequency.
	leastGrowth = 4
)

// allowForSmoothedNoise scales each channel's noise up to the detail of its quiet patches, as far as that is noise.
//
// Resampling, as by an alignment, takes more from the finest wavelet than from the detail. Noise would then pass for a
// dye that does not leak. The two are told apart by scale: such noise soon stops growing, and a specimen's detail goes on.
func (p *pyramid) allowForSmoothedNoise() {
	for c := range p.levels {
		var ratios []float64
		for _, b := range p.bands {
			noises := patchPowers(b.noise, c)
			if len(noises) < fewestPatches || samples.Quantile(noises, quietShare) <= leastQuietNoise*kernel.Mean(noises) {
				break
			}
			ratios = append(ratios, samples.Quantile(patchPowers(b.detail, c), quietShare)/samples.Quantile(noises, quietShare))
		}
		steady := 1.0
		for i := 1; i < len(ratios); i++ {
			steady = max(steady, (leastGrowth*ratios[i-1]-ratios[i])/(leastGrowth-1))
		}
		if steady < leastExcess {
			continue
		}
		for i, ratio := range ratios {
			row := p.bands[i].noise[c]
			kernel.Affine(row, row, math.Sqrt(min(max(ratio, 1), steady)), 0)
		}
	}
}
