package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// gathered is a bounded sample of all the bins, in their order.
type gathered struct {
	// bins are about the offset, and times the gains.
	bins   samples.Matrix
	offset []float64
	// stands says for how many bins of the data each one stands.
	stands []float64
}

// movedTo returns the same bins about another offset.
func (g gathered) movedTo(offset, gains []float64) gathered {
	moved := gathered{samples.NewMatrix(g.bins.Dims()), offset, g.stands}
	for c, row := range g.bins {
		kernel.Affine(moved.bins[c], row, 1, (g.offset[c]-offset[c])*gains[c])
	}
	return moved
}

// interest rates bins by their leverage: it is small in a dark background, and large for a rare source, whether
// that lies within the surveyed axes or off them.
type interest struct {
	axes samples.Matrix
	// along and total weigh the squares of a bin's projections and of its channels.
	along, total []float64
	// usual is what noise alone would score, and least is the lowest score.
	usual, least float64
	scratch      samples.Matrix
}

func newInterest(bins samples.Matrix, sources int, binNoise float64) (*interest, error) {
	powers, axes, err := leadingAxes(bins, sources)
	if err != nil {
		return nil, err
	}
	channels, count := bins.Dims()
	in := &interest{axes: axes, along: make([]float64, sources), total: make([]float64, channels), least: 0.02}
	off := 0.0
	if channels > sources {
		rest := -kernel.Sum(powers)
		for _, row := range bins {
			rest += kernel.Dot(row, row) / float64(count)
		}
		off = 1 / (max(rest, 0) + 10*binNoise + 1e-10*powers[0])
		kernel.Affine(in.total, in.total, 0, off)
		in.usual = off * min(rest, binNoise*float64(channels-sources))
	}
	for i, power := range powers {
		in.along[i] = 1/(power+quietest*binNoise+1e-12*powers[0]) - off
	}
	return in, nil
}

// quietest is the multiple of the noise's power below which an axis is not stretched further.
const quietest = 4

func (in *interest) rate(bins samples.Matrix) []float64 {
	count := len(bins[0])
	if in.scratch == nil || len(in.scratch[0]) < count {
		in.scratch = samples.NewMatrix(len(in.axes)+2, count)
	}
	work := in.scratch.Slice(0, count)
	scores, rest, projections := work[0], work[1], work[2:]
	kernel.Mul(projections, in.axes, bins)
	kernel.WeightedSquares(scores, in.along, projections)
	if in.total[0] > 0 {
		kernel.WeightedSquares(rest, in.total, bins)
		kernel.AddScaled(scores, rest, 1)
	}
	for t, score := range scores {
		if scores[t] = score - in.usual; scores[t] < in.least {
			scores[t] = in.least
		}
	}
	return scores
}

// gather reads all the data, and keeps about size bins, each with a chance in proportion to its interest.
func (s *survey) gather(offset []float64, sources, size int, rng *rand.Rand) (gathered, error) {
	overview := s.about(offset, s.overview(s.level))
	in, err := newInterest(overview, sources, math.Ldexp(1, -s.level))
	if err != nil {
		return gathered{}, err
	}
	pool := reservoir{rng: rng, credit: rng.Float64()}
	if all := s.count >> s.level; all > size {
		// The survey tells how high a bar leaves about enough. It errs low, since thinning can raise it later.
		pool.bar = barFor(in.rate(overview), 1.5*float64(size*len(overview[0]))/(float64(all)*s.presentShare*s.covered))
	}
	s.seen, s.saturated, s.hot = 0, 0, 0
	for block := range s.means(s.level, s.find) {
		for c, row := range block {
			kernel.Affine(row, row, s.gains[c], -offset[c]*s.gains[c])
		}
		pool.offer(block, in.rate(block))
		if len(pool.scores) > 3*size {
			pool.thin(3 * size / 2)
		}
	}
	pool.thin(size)
	g := gathered{samples.NewMatrix(s.channels, len(pool.scores)), offset, make([]float64, len(pool.scores))}
	for t, bin := range pool.bins {
		for c, v := range bin {
			g.bins[c][t] = v
		}
		g.stands[t] = max(1, pool.bar/pool.scores[t])
	}
	return g, nil
}

// reservoir holds each bin that it was offered with the chance score/bar, or for certain above the bar.
// It samples systematically, so what it holds is spread evenly over the data.
type reservoir struct {
	bins        [][]float64
	scores      []float64
	bar, credit float64
	rng         *rand.Rand
}

func (r *reservoir) offer(block samples.Matrix, scores []float64) {
	perScore, credit := 1/r.bar, r.credit
	for t, score := range scores {
		// A missing bin's score is NaN, and fails both tests.
		if score < r.bar {
			if credit += score * perScore; credit < 1 {
				continue
			}
			credit--
		} else if !(score < math.Inf(1)) {
			continue
		}
		r.bins, r.scores = append(r.bins, block.Column(t)), append(r.scores, score)
	}
	r.credit = credit
}

// thin raises the bar until about size bins are left.
func (r *reservoir) thin(size int) {
	if len(r.scores) <= size {
		return
	}
	lifted := slices.Clone(r.scores)
	for t, score := range lifted {
		lifted[t] = math.Max(score, r.bar)
	}
	r.bar = barFor(lifted, float64(size))
	kept, credit := 0, r.rng.Float64()
	for t, score := range lifted {
		if credit += math.Min(score/r.bar, 1); credit >= 1 {
			r.bins[kept], r.scores[kept] = r.bins[t], r.scores[t]
			kept, credit = kept+1, credit-1
		}
	}
	r.bins, r.scores = r.bins[:kept], r.scores[:kept]
}

// barFor returns the bar at which the chances min(1, score/bar) add up to about wanted, or 0 if they cannot.
func barFor(scores []float64, wanted float64) float64 {
	if wanted >= float64(len(scores)) {
		return 0
	}
	bar := math.Inf(1)
	for range 20 {
		below, certain := 0.0, 0.0
		for _, score := range scores {
			if score < bar {
				below += score
			} else {
				certain++
			}
		}
		next := below / (wanted - certain)
		if !(next < 0.99*bar) {
			break
		}
		bar = next
	}
	return bar
}
