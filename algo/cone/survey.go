package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// survey is what a few patches tell of the data.
type survey struct {
	layout
	flaws
	// patches are mended, and may still have missing samples.
	patches samples.Matrix
	noises  []noise
	// gains bring the channels' noise to about one.
	gains []float64
	// level is the binary logarithm of the number of samples in a bin.
	level int
	// smooth says that neighbours are alike, and grainy that what they differ by is much of it noise.
	smooth, grainy bool
}

func newSurvey(p Problem, rng *rand.Rand) (*survey, error) {
	s := &survey{layout: newLayout(p.Samples, p.Width)}
	s.patches = s.layout.patches(rng)
	if looked := min(len(s.patches[0]), 4096); 4*len(present(s.patches, looked)[0]) < looked {
		// So few samples are present that they are better gathered into a line.
		s.layout = newLayout(samples.Draw(p.Samples, max(bandValues/s.channels, 1024), rng), 0)
		s.patches = s.layout.patches(rng)
	}
	for c, row := range s.patches {
		s.ceilings = append(s.ceilings, findCeiling(row))
		if p.Limits == nil {
			continue
		}
		// A limit must leave most of the samples.
		if seen := present(s.patches[c:c+1], 1024)[0]; len(seen) > 0 && samples.Quantile(seen, 0.75) < p.Limits[c] {
			s.ceilings[c] = min(s.ceilings[c], p.Limits[c])
		}
	}
	s.noises = measureNoise(s.patches, p.Sources)
	s.watchForHotPixels(s.patches, s.noises)
	for _, t := range s.find(s.patches) {
		for _, row := range s.patches {
			row[t] = math.NaN()
		}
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
	for c, row := range present(s.patches, 512) {
		power := kernel.Dot(row, row) / float64(max(len(row), 1))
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

// overview returns at most limit bins of the patches, of the given level where there are enough of those.
func (s *survey) overview(level, limit int) samples.Matrix {
	for ; ; level-- {
		if bins := present(coarser(s.patches, level), limit); level == 0 || len(bins[0]) >= 128 {
			return bins
		}
	}
}

// chooseLevel finds the bins that differ least from their neighbours in composition. Averaging leaves the mixing
// as it is and lessens the noise, until it starts to blend unlike pixels.
func (s *survey) chooseLevel(sources int) error {
	if sources < 2 || len(s.patches[0]) < 2*patchLen {
		return nil
	}
	_, axes, err := leadingAxes(s.about(make([]float64, s.channels), s.overview(2, 1024)), sources)
	if err != nil {
		return err
	}
	bins := times(scaled(axes, s.gains), s.patches)
	var costs, roughness []float64
	weight := 30.0
	for level := range patchLevel {
		r, noise, pairs := roughnessOf(bins)
		if level > 0 && (pairs < 64 || s.count>>level < int(150)*sources) {
			break
		}
		roughness, bins = append(roughness, r), coarser(bins, 1)
		s.grainy = s.grainy || (level == 0 && noise > 0.3*r)
		if level == 0 && noise < r && s.channels == sources {
			// Where the steps are much rougher than the measured noise, that too is mostly texture.
			weight *= math.Pow(noise/r, 2)
		}
		costs = append(costs, r+weight*min(math.Ldexp(noise, -level), r))
	}
	if s.smooth = slices.Min(roughness) < 0.6 || roughness[0] < 0.9; s.smooth {
		s.level = slices.IndexFunc(costs, func(cost float64) bool { return cost <= 1.2*slices.Min(costs) })
	}
	return nil
}

// roughnessOf returns the share of the bins' power, across their mean, that is in the steps between neighbours.
// It is 1 for noise. It also returns the share that noise of variance 1 would have, and how many pairs it saw.
func roughnessOf(bins samples.Matrix) (roughness, noise float64, count int) {
	n := len(bins)
	both := present(append(pairs(bins, math.Sqrt2/2, 1), steps(bins)...), 8192)
	sums, changes := both[:n], both[n:]
	moments, changeMoments, mean := cross(sums, sums), cross(changes, changes), make([]float64, n)
	for i, row := range moments {
		kernel.AddScaled(row, changeMoments[i], 1)
		row[i] *= 1 + 1e-9
		mean[i] = kernel.Sum(sums[i])
	}
	precision, _ := inverse(moments)
	total, axis := 0.0, apply(precision, mean)
	for i, row := range precision {
		total, noise = total+kernel.Dot(row, changeMoments[i]), noise+row[i]
	}
	total -= kernel.Dot(axis, apply(changeMoments, axis)) / kernel.Dot(axis, mean)
	if !(total >= 0) {
		return 1, 0, len(sums[0])
	}
	return 2 * total / float64(n-1), 2 * noise * float64(len(sums[0])) / float64(n-1), len(sums[0])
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
