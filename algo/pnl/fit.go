package pnl

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Settings choose how to fit.
type Settings struct {
	Criterion Criterion
	// Wary asks for curves only where the linear separation is plainly dependent, and they remove most of that.
	// Where it is not so, the fit costs little.
	Wary bool
	// Progress, if not nil, hears what share of the work is done.
	Progress func(done float64)
}

// Result is a separation: Curves[c](x[c]) = Mean[c] + Σₖ Mixing[c][k]·sources[k], for sources of mean zero.
type Result struct {
	// Curves has one curve a channel. It is nil if the linear separation stands, and so are Mixing and Mean.
	Curves []Curve
	Mixing *mat.Dense
	Mean   []float64
	// Exact says that the outputs pass the independence test, and account for all but a trace of every channel.
	Exact bool
	// Converged is false if the last descent stopped at its cap on steps.
	Converged bool
}

// LeastSamples is the fewest samples from which the curves of n sources can be learnt.
func LeastSamples(n int) int { return 100 * n }

// MostSamples is the most samples that are worth giving to a fit of n sources.
func MostSamples(n int) int { return max(1<<19/n, 1<<14) }

// Fit separates x, which has no missing sample and at least as many channels as sources. linear is the mixing matrix
// (channels × sources, at least two) that linear ICA found. Fit returns curves only if the data call for them.
func Fit(x samples.Matrix, linear *mat.Dense, settings Settings, rng *rand.Rand) (r Result, err error) {
	_, n := linear.Dims()
	if count := len(x[0]); count < LeastSamples(n) {
		return r, fault.New(fault.TooFewSamples,
			"%d samples are too few to learn the curves of %d sources. Give at least %d, or use the method 'fastica'.", count, n, LeastSamples(n))
	}
	chosen := spanningChannels(x, linear)
	f := fitter{settings: settings, rng: rng}
	square := mat.NewDense(n, n, nil)
	for k, c := range chosen {
		f.whole = append(f.whole, x[c])
		square.SetRow(k, linear.RawRowView(c))
	}
	f.x = samples.Subsample(f.whole, judgedDraw, rng)
	if f.linear, err = linalg.PseudoInverse(square); err != nil {
		return r, err
	}
	s, bent := f.run()
	if r.Converged = f.converged || !bent; !bent {
		return r, nil
	}
	return r, f.describe(&r, s, x, chosen)
}

// judgedDraw is the most samples that the independence test is given.
const judgedDraw = 1 << 15

// fitter is the state of a fit with as many channels as sources.
type fitter struct {
	// whole has every sample, and x those that the decisions are made on.
	whole, x samples.Matrix
	linear   *mat.Dense
	settings Settings
	rng      *rand.Rand
	// isolation is that of the linear separation's bursts.
	isolation float64
	// converged is false if the last descent stopped at its cap on steps.
	converged bool
	// all has every sample, and few those that the starts are tried on.
	all, few *landscape
}

// run returns the best separator, and whether its curves are called for.
func (f *fitter) run() (s separator, bent bool) {
	y := linalg.Mul(f.linear, f.x)
	if f.isolation = isolation(y); f.isolation > surelyStraight {
		return s, false
	}
	linear := leftoverBeyondNoise(y)
	if f.settings.Wary && (!linear.plain() || !f.promising()) {
		return s, false
	}
	f.all, f.few = f.landscapes(f.whole)
	ends := search(f.few, f.linear, f.rng, func(done float64) { f.tell(0.6 * done) })
	f.tell(0.6)
	if len(ends) == 0 {
		return s, false
	}
	s, m := f.refine(ends[0].separator)
	if other, ok := f.rescue(s, ends[1:]); ok {
		s, m = other, f.all.reduced(other, fine)
	}
	if !f.calledFor(s, m, linear) {
		return s, false
	}
	f.tell(0.8)
	if s = f.straighten(s, m); !slices.Contains(s.straight, false) {
		return s, false
	}
	switch f.settings.Criterion {
	case Information:
		f.converged = f.all.descend(information(), s, finalSteps, finalSlack).Converged
	case Quadratic:
		f.converged = f.all.descend(quadratic(), s, finalSteps, finalSlack).Converged
	}
	return s, true
}

func (f *fitter) tell(done float64) {
	if f.settings.Progress != nil {
		f.settings.Progress(done)
	}
}

// landscapes lays curves over x, and returns the landscapes of all its samples and of a few.
func (f *fitter) landscapes(x samples.Matrix) (all, few *landscape) {
	x = slices.Clone(withoutRest(x))
	families := make([]*family, len(x))
	for c, row := range x {
		var sorted []float64
		x[c], sorted = untie(row, f.rng)
		families[c] = newFamily(sorted)
	}
	return newLandscape(families, x), newLandscape(families, samples.Subsample(x, searchDraw+searchDrawEach*len(x), f.rng))
}

// curves returns the curves of s.
func (l *landscape) curves(s separator) []Curve {
	curves := make([]Curve, len(l.channels))
	for k, c := range l.channels {
		curves[k] = c.curve(s.coefficients[k])
	}
	return curves
}

// outputs returns what s makes of the samples as they were given, ties and all.
func outputs(x samples.Matrix, curves []Curve, matrix *mat.Dense) samples.Matrix {
	z := samples.ReadAll(x)
	for k, curve := range curves {
		curve.Apply(z[k])
	}
	return linalg.Mul(matrix, z)
}

func (f *fitter) outputs(s separator) samples.Matrix { return outputs(f.x, f.all.curves(s), s.matrix) }

func (f *fitter) leftover(s separator) leftover { return leftoverOf(f.outputs(s)) }
