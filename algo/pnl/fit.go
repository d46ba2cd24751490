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
	// Unasked says that the user did not ask for curves. They are then kept only where the linear separation is clearly dependent
	// and they remove most of that. Where it is not so, the fit costs little.
	Unasked bool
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
	// Ambiguous says that other curves may give other outputs that are independent too, so the data cannot tell which are the sources.
	Ambiguous bool
	// Dependent says that the linear separation stands although its outputs are clearly dependent.
	Dependent bool
	// Converged is false if the last descent stopped at its cap on steps.
	Converged bool
}

// LeastSamples is the fewest samples from which the curves of n sources can be learnt.
func LeastSamples(n int) int {
	// A source has about twenty parameters, and each needs a few samples.
	const perSource = 100
	return perSource * n
}

// MostSamples is the most samples that are worth giving to a fit of n sources.
func MostSamples(n int) int {
	// Beyond this the curves' few knots limit the accuracy more than the samples do.
	const mostValues, enoughForAny = 1 << 19, 1 << 14
	return max(mostValues/n, enoughForAny)
}

// Fit separates x, which has no missing sample and at least as many channels as sources. linear is the mixing matrix
// (channels × sources, at least two) that linear ICA found. Fit returns curves only if the data call for them.
func Fit(x samples.Matrix, linear *mat.Dense, settings Settings, rng *rand.Rand) (r Result, err error) {
	_, n := linear.Dims()
	count := len(x[0])
	if count < LeastSamples(n) {
		return r, fault.New(fault.TooFewSamples,
			"%d samples are too few to learn the curves of %d sources. Give at least %d, or use another method.", count, n, LeastSamples(n))
	}
	chosen := spanningChannels(x, linear)
	f := fitter{settings: settings, rng: rng}
	square := mat.NewDense(n, n, nil)
	for k, c := range chosen {
		f.whole = append(f.whole, x[c])
		square.SetRow(k, linear.RawRowView(c))
	}
	f.x = samples.Subsample(f.whole, testedSamples, rng)
	f.linear, err = linalg.PseudoInverse(square)
	if err != nil {
		return r, err
	}
	s, bent := f.run()
	if !bent {
		return Result{Converged: true, Dependent: !settings.Unasked && dependenceBeyondNoise(linalg.Mul(f.linear, f.x)).clear()}, nil
	}
	r.Converged, r.Ambiguous = f.converged, f.ambiguous
	return r, f.fillResult(&r, s, x, chosen)
}

const (
	// testedSamples is the most samples that the independence test is given.
	testedSamples = 1 << 15
	// About so much of the work is done after the search, and after refining.
	searchShare, refinedShare = 0.6, 0.8
)

// fitter is the state of a fit with as many channels as sources.
type fitter struct {
	// whole has every sample, and x those that the decisions are made on.
	whole, x samples.Matrix
	linear   *mat.Dense
	settings Settings
	rng      *rand.Rand
	// isolation is that of the linear separation's outputs: see the function of that name.
	isolation float64
	// converged and ambiguous are as in Result.
	converged, ambiguous bool
	// all has every sample, and few those that the starts are tried on.
	all, few *objective
}

// run returns the best separator, and whether its curves are needed.
func (f *fitter) run() (s separator, bent bool) {
	y := linalg.Mul(f.linear, f.x)
	f.isolation = isolation(y)
	if f.isolation > surelyStraight {
		return s, false
	}
	linear := dependenceBeyondNoise(y)
	if f.settings.Unasked && (!linear.clear() || !f.promising()) {
		return s, false
	}
	f.all, f.few = f.objectives(f.whole)
	minima := f.few.search(f.linear, f.rng, func(done float64) { f.tell(searchShare * done) })
	f.tell(searchShare)
	if len(minima) == 0 {
		return s, false
	}
	best, ambiguous := f.refineBest(minima)
	f.converged, f.ambiguous = best.converged, ambiguous
	if !f.curvesNeeded(best.separator, best.measure, linear) {
		return s, false
	}
	// The second separation of two skewed sources can be exact, as the sum and ratio of exponentials are, and the search may miss it.
	f.ambiguous = ambiguous || (len(f.x) == 2 && best.measure.skewed)
	f.tell(refinedShare)
	s = f.straighten(best.separator, best.measure)
	if !slices.Contains(s.straight, false) {
		return s, false
	}
	switch f.settings.Criterion {
	case Information:
		f.converged = f.all.descend(information(), s, finalSteps, finalTolerance).Converged
	case Quadratic:
		f.converged = f.all.descend(quadratic(), s, finalSteps, finalTolerance).Converged
	}
	return s, true
}

func (f *fitter) tell(done float64) {
	if f.settings.Progress != nil {
		f.settings.Progress(done)
	}
}

// objectives places the knots of each channel of x, and returns the objective on all its samples and on a subsample.
func (f *fitter) objectives(x samples.Matrix) (all, few *objective) {
	x = slices.Clone(withoutRest(x))
	families := make([]*family, len(x))
	for c, row := range x {
		var sorted []float64
		x[c], sorted = untie(row, f.rng)
		families[c] = newFamily(sorted)
	}
	return newObjective(families, x), newObjective(families, samples.Subsample(x, searchSamples+searchSamplesEach*len(x), f.rng))
}

// curves returns the curves of s.
func (o *objective) curves(s separator) []Curve {
	curves := make([]Curve, len(o.channels))
	for k, c := range o.channels {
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

func (f *fitter) dependence(s separator) dependence { return dependenceOf(f.outputs(s)) }
