package survey

import (
	"math"
	"math/rand/v2"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// leverage rates bins by how much they say about the mixing: little in a dark background, and much for a rare source,
// whether that lies within the patches' principal axes or off them.
type leverage struct {
	axes samples.Matrix
	// along and total weigh the squares of a bin's projections and of its channels.
	along, total []float64
	// usual is what noise alone scores off the axes.
	usual   float64
	scratch samples.Matrix
}

const (
	// WhiteningFloor is the multiple of the noise's power that is added to an axis's before it is whitened, so that
	// noise is not stretched into a source.
	WhiteningFloor = 4
	// leastLeverage gives even the background a few bins.
	leastLeverage = 0.02
	// rounding is the share of the first axis's power that stands in for the noise of exact data.
	rounding = 1e-10
)

func newLeverage(bins samples.Matrix, sources int, binNoise float64) (*leverage, error) {
	powers, axes, err := linalg.LeadingAxes(bins, sources)
	if err != nil {
		return nil, err
	}
	channels, count := bins.Dims()
	l := &leverage{axes: axes, along: make([]float64, sources), total: make([]float64, channels)}
	floor, off := WhiteningFloor*binNoise+rounding*powers[0], 0.0
	if channels > sources {
		rest := kernel.Sum(linalg.SquaredLengths(bins))/float64(count) - kernel.Sum(powers)
		off = 1 / (max(rest, 0) + 2*floor)
		kernel.Affine(l.total, l.total, 0, off)
		l.usual = off * min(rest, binNoise*float64(channels-sources))
	}
	for i, power := range powers {
		l.along[i] = 1/(power+floor) - off
	}
	return l, nil
}

// of returns the bins' leverages, until its next call.
func (l *leverage) of(bins samples.Matrix) []float64 {
	count := len(bins[0])
	if l.scratch == nil || len(l.scratch[0]) < count {
		l.scratch = samples.NewMatrix(len(l.axes)+2, count)
	}
	work := l.scratch.Slice(0, count)
	scores, rest, projections := work[0], work[1], work[2:]
	kernel.Mul(projections, l.axes, bins)
	kernel.WeightedSquares(scores, l.along, projections)
	if l.total[0] > 0 {
		kernel.WeightedSquares(rest, l.total, bins)
		kernel.AddScaled(scores, rest, 1)
	}
	for t := range scores {
		scores[t] -= l.usual
		if scores[t] < leastLeverage {
			scores[t] = leastLeverage
		}
	}
	return scores
}

// rowGap returns how many rows of a large image to pass over after each row of bins.
func (s *Survey) rowGap() int {
	const (
		// Up to wholeValues, over all channels, every row is read.
		wholeValues = 1 << 24
		// Where a rare source matters, an object that spans smallestObject rows is always met.
		smallestObject = 3
		// Otherwise ampleSamples are hundreds for each bin that is kept.
		ampleSamples = 1 << 20
	)
	switch {
	case s.width == 0:
		return 0
	case !s.priors.RareSources:
		return max(s.length/ampleSamples-1, 0) * binHeight(s.level)
	case s.length > wholeValues/s.channels:
		return smallestObject - 1
	}
	return 0
}

// readShare returns the share of the samples that gather reads.
func (s *Survey) readShare() float64 {
	return float64(binHeight(s.level)) / float64(binHeight(s.level)+s.rowGap())
}

// gather reads the data, and keeps about size bins, each with a probability in proportion to its leverage.
func (s *Survey) gather(sources, size int, rng *rand.Rand) error {
	known := s.patchBins(s.level, s.Offset)
	if known.Len() == 0 {
		return errNoSamples
	}
	leverage, err := newLeverage(known.Values, sources, math.Ldexp(1, -s.level))
	if err != nil {
		return err
	}
	pool, spare := reservoir{rng: rng, credit: rng.Float64()}, size*3/2
	if all := s.readShare() * float64(s.length>>s.level); all > float64(size) {
		// The patches tell which threshold leaves about enough. It errs low, since thinning can raise it later.
		pool.threshold = Threshold(leverage.of(known.Values), float64(spare*known.Len())/(all*s.share))
	}
	s.seen, s.saturated, s.spikes = 0, 0, 0
	for places, block := range s.means(s.level, s.rowGap(), s.find) {
		s.toGained(block, s.Offset)
		pool.offer(block, leverage.of(block), places)
		if len(pool.bins) > 2*spare {
			pool.thin(spare)
		}
	}
	pool.thin(size)
	s.Saturated, s.Spikes = float64(s.saturated)/float64(s.seen), float64(s.spikes)/float64(s.seen)
	values, weights := samples.NewMatrix(s.channels, len(pool.bins)), make([]float64, len(pool.bins))
	for t, bin := range pool.bins {
		for c, v := range bin.values {
			values[c][t] = v
		}
		weights[t] = max(1, pool.threshold/bin.score)
		s.places = append(s.places, bin.place)
	}
	s.Bins = s.withNoise(values, weights, s.level, s.Offset)
	s.Bins.principal = &principalAxes{}
	return nil
}

// reservoir holds each bin that it was offered with the probability score/threshold, or for certain above that.
// It samples systematically, so what it holds is spread evenly over the data.
type reservoir struct {
	bins              []scoredBin
	threshold, credit float64
	rng               *rand.Rand
}

type scoredBin struct {
	values []float64
	score  float64
	place  int
}

func (r *reservoir) offer(block samples.Matrix, scores []float64, places progression) {
	perScore, credit := 1/r.threshold, r.credit
	for t, score := range scores {
		// A missing bin's score is NaN, and fails both tests.
		if score < r.threshold {
			credit += score * perScore
			if credit < 1 {
				continue
			}
			credit--
		} else if !(score < math.Inf(1)) {
			continue
		}
		r.bins = append(r.bins, scoredBin{block.Column(t), score, places.first + t*places.step})
	}
	r.credit = credit
}

// thin raises the threshold until about size bins are left.
func (r *reservoir) thin(size int) {
	if len(r.bins) <= size {
		return
	}
	scores := make([]float64, len(r.bins))
	for t, bin := range r.bins {
		scores[t] = math.Max(bin.score, r.threshold)
	}
	r.threshold = Threshold(scores, float64(size))
	kept, credit := r.bins[:0], r.rng.Float64()
	for t, score := range scores {
		credit += math.Min(score/r.threshold, 1)
		if credit >= 1 {
			kept = append(kept, r.bins[t])
			credit--
		}
	}
	r.bins = kept
}

// Threshold returns the value at which the terms min(1, score/threshold) add up to about wanted, or 0 if they cannot.
func Threshold(scores []float64, wanted float64) float64 {
	const mostSteps, settled = 20, 0.99
	if wanted >= float64(len(scores)) {
		return 0
	}
	threshold := math.Inf(1)
	for range mostSteps {
		below, certain := 0.0, 0.0
		for _, score := range scores {
			if score < threshold {
				below += score
			} else {
				certain++
			}
		}
		next := below / (wanted - certain)
		if !(next < settled*threshold) {
			break
		}
		threshold = next
	}
	return threshold
}
