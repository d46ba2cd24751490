package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// onDark reports whether a good part of the samples lie at the offset, with no source in them.
func (s *survey) onDark(offset []float64) bool {
	totals := samples.Totals(s.about(offset, s.overview(s.level)))
	return len(totals) > 0 && math.Abs(samples.Quantile(totals, 0.1)) < 0.02*samples.Quantile(totals, 0.995)
}

// onPaper reports whether many samples are as bright as any, in all channels at once, and none is negative.
func (s *survey) onPaper() bool {
	bins := s.glance
	if s.width == 0 || s.channels > 8 {
		return false
	}
	marked := make([]float64, len(bins[0]))
	for _, row := range bins {
		if len(row) < 128 || slices.Min(row) < -0.1*slices.Max(row) {
			return false
		}
		white := samples.Quantile(row, 0.98)
		for t, v := range row {
			if v < 0.85*white {
				marked[t] = 1
			}
		}
	}
	return kernel.Sum(marked) < 0.75*float64(len(marked))
}

// photons reports whether the noise grows with the light, as a photon count's does.
func (s *survey) photons() bool {
	growing := 0
	for _, n := range s.noises {
		if n.typical > 1.3*n.constant {
			growing++
		}
	}
	return s.grainy && 2*growing > s.channels
}
