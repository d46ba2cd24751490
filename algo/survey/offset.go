package survey

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// backgroundLevel is the level of bins at which noise no longer hides the mode of an image's background.
	backgroundLevel = 4
	// A background holds at least backgroundShare of the bins, within backgroundDepth of their range above the darkest.
	backgroundShare = 0.05
	backgroundDepth = 0.025
	// A detector's offset is alike in all channels to within this factor. A dark material's spectrum is not.
	evenOffset = 1.5
)

// estimateOffset returns the level of a dark background, and true. Where the data show none, it returns a guess.
func (s *Survey) estimateOffset() (offset []float64, sure bool) {
	const fewest = 64
	zero, level := make([]float64, s.channels), s.level
	if s.Ordered {
		level = max(level, backgroundLevel)
	}
	bins := s.patchBins(level, zero)
	if bins.Len() < fewest {
		return zero, true
	}
	if dark := darkestMode(bins); dark != nil {
		dark = s.Ungained(samples.Matrix{dark})[0]
		if s.priors.Background || slices.Max(dark) < evenOffset*slices.Min(dark) {
			return dark, true
		}
	}
	if !s.priors.Background {
		return zero, true
	}
	// A detector's offset lies under all the samples of all channels.
	floor := math.Inf(1)
	for c, row := range bins.Values {
		floor = min(floor, samples.Quantile(row, trimmed)/s.Gains[c])
	}
	return slices.Repeat([]float64{max(floor, 0)}, s.channels), false
}

// darkestMode returns the mean of the darkest bins, if they gather in a mode and no channel falls well below it.
func darkestMode(bins Bins) []float64 {
	const (
		steps      = 4    // few enough that the mean shift cannot wander up a slope
		deviations = 4    // how far noise may put a channel below the mode
		mostWidth  = 0.05 // the widest mode, as a share of the range: unordered data's noise may be measured far too high
		mostNoise  = 0.2  // the same bound on a channel's noise
		leastWidth = 2e-3 // the narrowest, for data with no noise
	)
	totals := samples.Totals(bins.Values)
	low, high := trimmedRange(totals)
	width := min(2*math.Sqrt(kernel.Sum(bins.Constant)), mostWidth*(high-low)) + leastWidth*(high-low)
	if samples.Quantile(totals, backgroundShare)-low > width+backgroundDepth*(high-low) {
		return nil
	}
	var mode samples.Matrix
	centre := samples.Quantile(totals, backgroundShare/2)
	for range steps {
		mode = bins.Values.Where(func(t int) bool { return math.Abs(totals[t]-centre) <= width })
		centre = kernel.Sum(samples.Totals(mode)) / float64(len(mode[0]))
	}
	if !bins.NoiseMeasured && math.Abs(centre) < width {
		// The noise is not known well enough to tell this mode from one at zero.
		return make([]float64, len(mode))
	}
	if above := bins.Where(func(t int) bool { return math.Abs(totals[t]-centre-2*width) < width }); above.Len() > len(mode[0]) {
		// The bins only grow more common from the darkest on.
		return nil
	}
	dark := linalg.Centre(mode)
	for c, row := range bins.Values {
		least, most := samples.Quantile(row, backgroundShare/2), samples.Quantile(row, 1-trimmed)
		noise := deviations * math.Sqrt(bins.Constant[c])
		if !bins.NoiseMeasured {
			noise = min(noise, mostNoise*(most-least))
		}
		if dark[c]-least > noise+backgroundDepth*(most-least) {
			return nil
		}
	}
	return dark
}
