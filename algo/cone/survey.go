package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// survey is what a few patches tell of the data.
type survey struct {
	layout
	flaws
	// patches have their flawed samples missing. glance holds a few of their samples, flawed or not, but none missing.
	patches, glance samples.Matrix
	overviews       [patchLevel]samples.Matrix
	// presentShare is the share of the samples that are neither missing nor flawed.
	presentShare float64
	// covered is the share of the data that is like the patches. The rest is background.
	covered float64
	noises  []noise
	// gains bring the channels' noise to about one.
	gains []float64
	// level is the binary logarithm of the number of samples in a bin.
	level int
	// independent is about how many unrelated samples the data are worth.
	independent float64
	// padded says that more than a few samples were left out for being zero.
	padded bool
	// smooth says that neighbours are alike, and grainy that what they differ by is much of it noise.
	smooth, grainy bool
}

// glanceValues bounds the values, over all channels, that the channels' levels are judged on.
const glanceValues = 1 << 14

var errNoSamples = fault.New(fault.TooFewSamples,
	"Too few samples are neither missing nor saturated. Check the mask and the exposure, or ask for fewer sources.")

func newSurvey(p Problem, rng *rand.Rand) (*survey, error) {
	s := &survey{layout: newLayout(p.Samples, p.Width)}
	s.patches = s.layout.patches(rng)
	few := min(max(glanceValues/s.channels, 256), 1024)
	if s.glance = present(s.patches, few); 4*len(s.glance[0]) < min(few, len(s.patches[0])) {
		// So few samples are present that they are better gathered into a line.
		s.layout = newLayout(samples.Subsample(p.Samples, max(bandValues/s.channels, 1024), rng), 0)
		s.patches = s.layout.patches(rng)
		s.glance = present(s.patches, few)
	}
	s.covered = 1
	if lit, share := s.litPatches(s.patches, rng); lit != nil {
		s.patches, s.glance, s.covered = lit, present(lit, few), min(2*share, 1)
	}
	s.ceilings = slices.Repeat([]float64{math.Inf(1)}, s.channels)
	if s.zeros = straysToZero(s.patches, s.glance); s.zeros {
		s.blank(s.patches)
		before := len(s.glance[0])
		s.glance = present(s.patches, few)
		s.padded = 50*len(s.glance[0]) < 49*before
	}
	if len(s.glance[0]) == 0 {
		return nil, errNoSamples
	}
	for c, row := range s.glance {
		s.ceilings[c] = findCeiling(s.patches[c], row)
		// A limit must leave most of the samples.
		if p.Limits != nil && samples.Quantile(row, 0.75) < p.Limits[c] {
			s.ceilings[c] = min(s.ceilings[c], p.Limits[c])
		}
	}
	s.noises = measureNoise(s.patches, s.glance, p.Sources)
	s.watchForHotPixels(s.patches, s.glance, s.noises)
	s.blank(s.patches)
	s.presentShare = float64(len(present(s.patches[:1], 1024)[0])) / float64(min(len(s.patches[0]), 1024))
	if s.presentShare == 0 {
		return nil, errNoSamples
	}
	s.setGains(p.Sources)
	return s, s.chooseLevel(p.Sources)
}

// setGains weighs the channels by their noise. A nearly dead channel has little noise and less signal, so where
// there are channels to spare, none counts for much more than the usual one.
func (s *survey) setGains(sources int) {
	s.gains = make([]float64, s.channels)
	for c, n := range s.noises {
		s.gains[c] = n.typical
	}
	least := 0.0
	if s.channels > sources+2 {
		least = samples.Quantile(s.gains, 0.5) * 0.25
	}
	noisiest := slices.Max(s.gains)
	for c, row := range s.glance {
		power := kernel.Dot(row, row) / float64(len(row))
		if s.gains[c] = 1 / math.Sqrt(max(s.gains[c], least)+1e-8*power); power == 0 {
			// The patches missed whatever this channel shows.
			s.gains[c] = 1 / math.Sqrt(noisiest)
		}
	}
}

// about returns x less origin, times the gains.
func (s *survey) about(origin []float64, x samples.Matrix) samples.Matrix {
	out := samples.NewMatrix(x.Dims())
	for c, row := range x {
		kernel.Affine(out[c], row, s.gains[c], -origin[c]*s.gains[c])
	}
	return out
}

// overview returns a few bins of the patches, of the given level where there are enough of those.
// The caller must not change them.
func (s *survey) overview(level int) samples.Matrix {
	if s.overviews[level] == nil {
		size := 1 << level
		bins := sampleBins(s.patches, min(max(4*glanceValues/s.channels, 512), 4096), size, func(bin []float64) (sum float64) {
			for _, v := range bin {
				sum += v
			}
			return sum / float64(size)
		})
		if s.overviews[level] = bins; level > 0 && len(bins[0]) < 128 {
			s.overviews[level] = s.overview(level - 1)
		}
	}
	return s.overviews[level]
}

// binNoise returns each gained channel's variance in a bin: at the offset, and its growth with the level above that.
func (s *survey) binNoise(offset []float64) (constant, slopes []float64) {
	share := math.Ldexp(1, -s.level)
	for c, n := range s.noises {
		// The line is followed down to the offset, but a bin is never surer than to a fraction of a photon.
		atOffset := max(n.constant+n.slope*(offset[c]-n.dark), n.constant/10, n.slope*n.slope*share/2)
		constant, slopes = append(constant, atOffset*s.gains[c]*s.gains[c]*share), append(slopes, n.slope*s.gains[c]*share)
	}
	return constant, slopes
}
