package survey

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Input is the data, and what is known or assumed about them.
type Input struct {
	// Samples holds the channels. It may have missing samples.
	Samples samples.Reader
	// Width is the length of an image's rows, or 0 if the samples lie in a line.
	Width int
	// Sources is their number, or 0 to have them counted.
	Sources int
	// Offset has one entry a channel, or is nil to have it estimated.
	Offset []float64
	// Limits, if not nil, are the channels' values beyond which mixing is not linear. They count as saturated.
	Limits []float64
	Priors
}

// Priors are what the kind of data lets a survey assume.
type Priors struct {
	// Background says that some of the data show no source at all, so that their darkest level is the offset. That
	// level may drift across an image. Otherwise the darkest part may be a material.
	Background bool
	// OwnChannels says that a source may be faint in all channels but one, whose scale is arbitrary.
	OwnChannels bool
	// RareSources says that a source may fill only a few samples of a large input.
	RareSources bool
	// Faintest is the amplitude, as a share of the first principal component's, below which a component that fades
	// into the others is variation within the sources, and not a source.
	Faintest float64
}

// Survey is what is known of the data before a fit.
type Survey struct {
	// Bins is the sample that estimators are fitted on.
	Bins Bins
	// Count is the number of sources, with its evidence.
	Count Count
	// Offset and Gains have one entry a channel.
	Offset, Gains []float64
	// OffsetIsSure is false if the data show no background, so that the offset is only a guess.
	OffsetIsSure bool
	// Ordered says that neighbouring samples are alike.
	Ordered bool
	// Saturated and Spikes are the shares of the samples that were left out for these flaws.
	Saturated, Spikes float64

	layout
	flaws
	priors Priors
	// patches have their flawed samples missing.
	patches samples.Matrix
	// share is about the share of the data that is like the patches' present samples. The rest is flawed or dark.
	share  float64
	noises []noise
	// level is the binary logarithm of the number of samples in a bin.
	level int
	// places gives the first sample of each of the Bins.
	places []int
}

// The size of the sample of bins. A few hundred points place a facet as well as the data's own variation allows.
const (
	binsPerSource = 384
	fewestBins    = 2560
	mostBins      = 4096
)

// binsFor returns the size of the sample of bins.
func (s *Survey) binsFor(sources int) int {
	// Thousands of channels leave next to no noise in the sources' subspace, so a third as many bins do.
	const mostValues, sparing = 1 << 21, 3
	size := min(max(binsPerSource*sources, fewestBins), mostBins)
	return max(min(size, mostValues/s.channels), size/sparing)
}

var errNoSamples = fault.New(fault.TooFewSamples,
	"Too few samples are neither missing nor saturated. Check the mask and the exposure, or ask for fewer sources.")

// New surveys the data.
func New(in Input, rng *rand.Rand) (*Survey, error) {
	s := &Survey{priors: in.Priors}
	if err := s.readPatches(in, rng); err != nil {
		return nil, err
	}
	s.setGains()
	s.Ordered = s.neighboursAreAlike()
	sources := in.Sources
	if sources == 0 {
		first, err := s.count(s.patchBins(s.smoothingLevel(), make([]float64, s.channels)))
		if err != nil {
			return nil, err
		}
		sources = first.Sources
		if !s.Ordered && groupSizeFor(sources) > groupSize && s.channels > groupSize {
			// The groups of channels were too small to predict so many sources, which were then taken for noise.
			s.noises = measureNoise(s.patches, s.levels(), sources)
			s.setGains()
		}
	}
	if err := s.chooseLevel(sources); err != nil {
		return nil, err
	}
	s.Offset, s.OffsetIsSure = in.Offset, true
	if in.Offset == nil {
		s.Offset, s.OffsetIsSure = s.estimateOffset()
	}
	err := s.gather(sources, s.binsFor(sources), rng)
	if err != nil {
		return nil, err
	}
	if s.Bins.Len() < max(in.Sources, 1) {
		return nil, errNoSamples
	}
	s.Count.Sources = in.Sources
	if in.Sources == 0 {
		s.Count, err = s.countAll()
	}
	return s, err
}

const (
	// levelValues bounds the values, over all channels, that the channels' levels are judged on.
	levelValues = 1 << 14
	// With less than leastPresent of the patches' samples present, neighbours are too rare to be of use.
	leastPresent = 0.25
)

// readPatches reads the patches, and measures the flaws and the noise on them.
func (s *Survey) readPatches(in Input, rng *rand.Rand) error {
	s.layout = newLayout(in.Samples, in.Width)
	s.patches, s.share = s.layout.patches(rng), 1
	if presentShare(s.patches) < leastPresent {
		s.layout = newLayout(samples.Subsample(in.Samples, max(bandValues/s.channels, fewestBins), rng), 0)
		s.patches = s.layout.patches(rng)
	}
	if lit, share := s.litPatches(s.patches, rng); lit != nil {
		s.patches, s.share = lit, share
	}
	s.findPadding(s.patches)
	levels := s.levels()
	if len(levels[0]) == 0 {
		return errNoSamples
	}
	s.findCeilings(s.patches, levels, in.Limits)
	s.noises = measureNoise(s.patches, levels, in.Sources)
	s.findSpikeLimits(s.patches, levels, s.noises)
	s.blank(s.patches)
	s.share *= presentShare(s.patches)
	if s.share == 0 {
		return errNoSamples
	}
	return nil
}

// levels returns a few samples of the patches, none missing.
func (s *Survey) levels() samples.Matrix {
	const fewest, most = 256, 1024
	return subsample(s.patches, min(max(levelValues/s.channels, fewest), most))
}

func presentShare(x samples.Matrix) float64 {
	const looked = 512
	return float64(len(subsample(x, looked)[0])) / float64(max(min(len(x[0]), looked), 1))
}

const (
	// Among more than manyChannels, none is taken to have less than leastVariance of the median noise: a nearly dead
	// channel has little noise, and less signal.
	manyChannels  = 8
	leastVariance = 0.25
	// noiseFloor is the share of a channel's power that is added to its noise, to keep exact data's gains alike.
	noiseFloor = 1e-8
)

// setGains weighs the channels by their noise.
func (s *Survey) setGains() {
	variances := make([]float64, s.channels)
	for c, n := range s.noises {
		variances[c] = n.typical
	}
	least := 0.0
	if s.channels > manyChannels {
		least = leastVariance * samples.Quantile(variances, 0.5)
	}
	s.Gains = nil
	for c, row := range s.levels() {
		power := kernel.Dot(row, row) / float64(len(row))
		variance := max(variances[c], least) + noiseFloor*power
		if !(power > 0) {
			// The patches missed whatever this channel shows.
			variance = slices.Max(variances)
		}
		s.Gains = append(s.Gains, 1/math.Sqrt(variance))
	}
}

// Ungained returns columns of the gained channels, given as rows, in the caller's units.
func (s *Survey) Ungained(columns samples.Matrix) samples.Matrix {
	out := samples.NewMatrix(len(columns), s.channels)
	for k, column := range columns {
		for c, gain := range s.Gains {
			out[k][c] = column[c] / gain
		}
	}
	return out
}

// NoiseVariances returns each channel's variance in a single sample at its mean level, in the caller's units.
func (s *Survey) NoiseVariances() []float64 {
	variances := make([]float64, s.channels)
	for c, n := range s.noises {
		variances[c] = n.typical
	}
	return variances
}
