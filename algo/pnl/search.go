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
	// The starts are tried on searchDraw samples, and searchDrawEach more for each source.
	searchDraw, searchDrawEach = 1600, 200
	// The search stops at an end that passes the test once it has tried enoughStarts, and at any end after mostStarts.
	enoughStarts, mostStarts = 4, 12

	// Ends whose outputs are within sameEnd dB of each other are one.
	sameEnd = -10

	// A start descends at the broad bandwidth and then at the narrow one, and the fine one ranks the ends.
	// The broad one alone is biased, and the narrow one alone has many local minima.
	broad, narrow, fine = 0.32, 0.08, 0.02

	// A descent stops after so many steps, or when they gain less than so many nats over all the samples.
	searchSteps, searchSlack = 40, 0.25
	finalSteps, finalSlack   = 150, 0.3
)

// tails are the shapes that the starts give the channels, in turn: long-tailed, flat and Gaussian.
// Each is the coefficient of the squared normal score in a curve's log slope.
var tails = [...]float64{0.06, -0.25, 0}

// gaussianStart is the place of the Gaussian among the tails.
const gaussianStart = 2

// end is a minimum that the search has found.
type end struct {
	separator
	value float64
	// reached counts the starts that led to it.
	reached int
	passes  bool
}

// search descends the reduced criterion from one start after another, and returns the distinct ends, lowest first.
//
// As in the paper, it goes on while the independence test rejects. But the test alone passes some wrong ends and rejects
// sources that are a little dependent, so how often an end has been reached counts too.
func search(l *landscape, linear *mat.Dense, rng *rand.Rand, progress func(float64)) (ends []end) {
	for starts := 1; starts <= mostStarts; starts++ {
		progress(float64(starts-1) / float64(mostStarts))
		s, err := l.start(starts-1, linear, rng)
		if err != nil {
			continue
		}
		l.descend(l.reduced(s, broad), s, searchSteps, searchSlack)
		l.descend(l.reduced(s, narrow), s, searchSteps, searchSlack)
		ends = l.record(ends, end{s, l.value(l.reduced(s, fine), s), 1, !l.leftover(s).rejected()})
		if best := ends[0]; best.reached >= 3 || (best.passes && (best.reached >= 2 || starts >= enoughStarts)) {
			break
		}
	}
	return ends
}

// record returns ends with a new one in its place, or merged with one that is nearly the same.
func (l *landscape) record(ends []end, found end) []end {
	if i := slices.IndexFunc(ends, func(e end) bool { return l.distance(e.separator, found.separator) < sameEnd }); i >= 0 {
		old := ends[i]
		if old.value < found.value {
			found = old
		}
		found.reached, ends = old.reached+1, slices.Delete(ends, i, i+1)
	}
	place := 0
	for place < len(ends) && !(found.value < ends[place].value) {
		place++
	}
	return slices.Insert(ends, place, found)
}

// start returns a separator to descend from. The first few give the channels each of the tails and run ICA on them,
// the next is the linear separation, and the rest whiten the channels at a random rotation.
func (l *landscape) start(index int, linear *mat.Dense, rng *rand.Rand) (separator, error) {
	s, n := l.straight(linear), len(l.channels)
	clear(s.straight)
	if index == len(tails) {
		return s, nil
	}
	for k, c := range l.channels {
		c.shapeTails(s.coefficients[k], tails[index%len(tails)])
	}
	l.standardise(s)
	if index < len(tails) {
		found, err := ica.FastICA(l.z, n, rng)
		s.matrix = found.Unmixing
		return s, err
	}
	random := mat.NewDense(n, n, nil)
	random.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, random)
	y := linalg.Mul(random, l.z)
	linalg.Centre(y)
	_, axes, err := linalg.Principal(linalg.Moments(y))
	if err == nil {
		s.matrix = linalg.Dense(linalg.Mul(axes, linalg.Rows(random)))
	}
	return s, err
}

// straight returns the separator with the given matrix, and curves that are held straight.
func (l *landscape) straight(matrix *mat.Dense) separator {
	n := len(l.channels)
	s := separator{samples.NewMatrix(n, terms), make([]bool, n), mat.DenseCopyOf(matrix), samples.NewMatrix(n, shapeLen)}
	for k := range n {
		s.straight[k] = true
		copy(s.shapes[k], gaussianShape[:])
	}
	return s
}

// distance returns the centred M-SSE between the outputs of two separators, in dB.
func (l *landscape) distance(a, b separator) float64 {
	l.outputs(a)
	first := samples.ReadAll(l.y)
	l.outputs(b)
	score, err := metric.CentredMSSE(first, l.y)
	if err != nil {
		return 0
	}
	return score.MSSE
}
