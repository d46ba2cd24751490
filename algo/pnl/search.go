package pnl

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/ica"
	"unblend/algo/internal/linalg"
	"unblend/algo/metric"
	"unblend/algo/samples"
)

const (
	// The starts are tried on searchSamples, and searchSamplesEach more for each source. That is enough to tell minima apart.
	searchSamples, searchSamplesEach = 1600, 200
	// The search stops at a minimum that passes the test once it has tried enoughStarts, one of each kind,
	// and at any minimum after mostStarts.
	enoughStarts, mostStarts = 4, 12
	// A minimum that passes the test is accepted once confirmed by a second start, and any other once confirmed by a third.
	reachedIfPassing, reachedIfFailing = 2, 3

	// Minima whose outputs are within sameMinimum dB of each other are one. Distinct ones are about −3 dB apart.
	sameMinimum = -10

	// A start descends at the broad bandwidth and then at the narrow one, and the fine one ranks the minima.
	// The broad one alone is biased, and the narrow one alone has many local minima.
	broad, narrow, fine = 0.32, 0.08, 0.02

	// A descent stops after so many steps, or when they gain less than so many nats over all the samples.
	// Chance gives each parameter half a nat.
	searchSteps, searchTolerance = 40, 0.25
	finalSteps, finalTolerance   = 150, 0.3
)

// tails are the shapes that the starts give the channels, in turn: long-tailed, flat and Gaussian.
// Each is the coefficient of the squared normal score in a curve's log slope.
var tails = [...]float64{0.06, -0.25, 0}

const (
	// gaussianStart is the place of the Gaussian among the tails.
	gaussianStart = 2
	// startSkew is the coefficient of the normal score that gives a channel about the skew of a sum of two exponential sources.
	startSkew = 0.5
)

// minimum is one that the search has found.
type minimum struct {
	separator
	value float64
	// reached counts the starts that led to it.
	reached int
	// passes says that the independence test does not reject its outputs.
	passes bool
}

// search descends the reduced criterion from one start after another, and returns the distinct minima, lowest first.
//
// As in the paper, it goes on while the independence test rejects. But the test alone passes some wrong minima and rejects
// sources that are a little dependent, so how often a minimum has been reached counts too.
func (o *objective) search(linear *mat.Dense, rng *rand.Rand, progress func(float64)) (minima []minimum) {
	for starts := 1; starts <= mostStarts; starts++ {
		progress(float64(starts-1) / float64(mostStarts))
		s, err := o.start(starts-1, linear, rng)
		if err != nil {
			continue
		}
		minima = o.descendFrom(s, minima)
		best := minima[0]
		confirmed := best.reached >= reachedIfPassing || starts >= enoughStarts
		if best.reached >= reachedIfFailing || (best.passes && confirmed) {
			break
		}
	}
	return minima
}

// searchFurther adds the minima that two channels reach from more starts: skewed either way, and turned away from linear ICA.
func (o *objective) searchFurther(minima []minimum, rng *rand.Rand) []minimum {
	for _, skews := range [][]float64{{startSkew, startSkew}, {startSkew, -startSkew}, {-startSkew, startSkew}, {-startSkew, -startSkew}} {
		s, err := o.shapedStart(0, skews, rng)
		if err == nil {
			minima = o.descendFrom(s, minima)
		}
	}
	for _, tail := range tails {
		s, err := o.shapedStart(tail, nil, rng)
		if err != nil {
			continue
		}
		// The second separation of two sources lies about half a right angle from the first.
		s.matrix = linalg.Dense(linalg.Mul(mat.NewDense(2, 2, []float64{1, 1, 1, -1}), linalg.Rows(s.matrix)))
		minima = o.descendFrom(s, minima)
	}
	return minima
}

// descendFrom returns minima with the one that s leads to in its place, or merged with one that is nearly the same.
func (o *objective) descendFrom(s separator, minima []minimum) []minimum {
	o.descend(o.reduced(s, broad), s, searchSteps, searchTolerance)
	o.descend(o.reduced(s, narrow), s, searchSteps, searchTolerance)
	found := minimum{separator: s, value: o.value(o.reduced(s, fine), s), reached: 1, passes: !o.dependence(s).rejected()}
	i := slices.IndexFunc(minima, func(m minimum) bool { return o.distance(m.separator, s) < sameMinimum })
	if i >= 0 {
		old := minima[i]
		if old.value < found.value {
			found = old
		}
		found.reached = old.reached + 1
		minima = slices.Delete(minima, i, i+1)
	}
	place := 0
	for place < len(minima) && !(found.value < minima[place].value) {
		place++
	}
	return slices.Insert(minima, place, found)
}

// start returns a separator to descend from. The first few give the channels each of the tails and run ICA on them,
// the next is the linear separation, and the rest whiten the channels at a random rotation.
func (o *objective) start(index int, linear *mat.Dense, rng *rand.Rand) (separator, error) {
	switch {
	case index < len(tails):
		return o.shapedStart(tails[index], nil, rng)
	case index == len(tails):
		s := o.straight(linear)
		clear(s.straight)
		return s, nil
	}
	s, n := o.shaped(tails[index%len(tails)], nil), len(o.channels)
	random := mat.NewDense(n, n, nil)
	random.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, random)
	y := linalg.Mul(random, o.z)
	linalg.Centre(y)
	_, axes, err := linalg.Principal(linalg.Moments(y))
	if err == nil {
		s.matrix = linalg.Dense(linalg.Mul(axes, linalg.Rows(random)))
	}
	return s, err
}

// shapedStart is shaped, followed by linear ICA.
func (o *objective) shapedStart(tail float64, skews []float64, rng *rand.Rand) (separator, error) {
	s := o.shaped(tail, skews)
	found, err := ica.FastICA(o.z, len(o.channels), rng)
	s.matrix = found.Unmixing
	return s, err
}

// shaped returns the separator whose curves give the channels a tail, and each its skew if skews is not nil. It unmixes nothing.
// It leaves the channels so shaped in o.z.
func (o *objective) shaped(tail float64, skews []float64) separator {
	s := o.straight(linalg.Identity(len(o.channels)))
	clear(s.straight)
	for k, c := range o.channels {
		skew := 0.0
		if skews != nil {
			skew = skews[k]
		}
		c.shapeTails(s.coefficients[k], tail, skew)
	}
	o.standardise(s)
	return s
}

// straight returns the separator with the given matrix, and curves that are held straight.
func (o *objective) straight(matrix *mat.Dense) separator {
	n := len(o.channels)
	s := separator{samples.NewMatrix(n, terms), make([]bool, n), mat.DenseCopyOf(matrix), samples.NewMatrix(n, shapeLen)}
	for k := range n {
		s.straight[k] = true
		copy(s.shapes[k], gaussianShape[:])
	}
	return s
}

// distance returns the centred M-SSE between the outputs of two separators, in dB.
func (o *objective) distance(a, b separator) float64 {
	o.outputs(a)
	first := samples.ReadAll(o.y)
	o.outputs(b)
	score, err := metric.CentredMSSE(first, o.y)
	if err != nil {
		return 0
	}
	return score.MSSE
}
