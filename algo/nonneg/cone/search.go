package cone

import (
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// fit is a local optimum, with its support among held-out points.
type fit struct {
	*parameters
	*support
	points *points
	// last is the stage that it ended with.
	last      stage
	cost      float64
	converged bool
}

// The likelihood has local optima, so it is minimised by continuation: in stages, with less and less added blur.
var (
	// fromCorners holds large point masses fixed, which draws the facets onto those that there are.
	fromCorners = stage{blur: 0.03, reach: 0.3, facetsOnly: true, steps: 10, tolerance: 1e-3}
	// shrinking pulls a wide cone onto the points so weakly that it stops at the outermost. Its blur is each of
	// shrinkingBlurs in turn.
	shrinking      = stage{reach: 0.5, slack: 0.85, facetsOnly: true, steps: 30, tolerance: 3e-4}
	shrinkingBlurs = []float64{0.1, 0.03, 0.01}
	// fromHull takes short steps, so that each facet stops at the first point mass that it meets.
	fromHull = stage{blur: 0.01, reach: 0.05}
	// enclosing is the minimum-volume cone that holds all the points.
	enclosing = stage{blur: 0.003, reach: 0.05, slack: 0.95, facetsOnly: true, steps: 200, tolerance: 3e-5}
	// freeingApex lets the facets leave the offset.
	freeingApex = stage{blur: 0.05, reach: 0.5, facetsOnly: true, steps: 25, tolerance: 3e-4}
)

// search finds the likeliest cone whose first columns are the known ones.
//
// It starts at the points' corners, which is right where sources are somewhere alone. If that ends on facets that are
// not all supported, it also shrinks wide cones onto the points, and keeps the best.
func (p *points) search() (*fit, error) {
	const narrow = 0.05
	known := p.subspace.Known
	if len(known) == len(p.values) {
		// The noise hides every source that is not known.
		facets, _ := linalg.Inverse(known.Transposed())
		s := newParameters(facets)
		return &fit{parameters: s, support: p.examine(s), points: p, converged: true}, nil
	}
	corners := p.corners()
	if p.around(corners, 0) == nil {
		corners = slices.Concat(known, p.fan())
	}
	start := p.around(corners, narrow)
	if start == nil {
		return nil, fault.New(fault.NoSolution, "The samples do not show so many sources. Ask for fewer sources.")
	}
	training, _ := p.split()
	insideNoise, outsideNoise := seldom, never
	if p.subspace.NoiseMeasured {
		insideNoise, outsideNoise = evens, somewhat
	}
	start, _ = training.descend(start.with(evens, insideNoise), fromCorners)
	// A start in the wrong basin is slow to settle, so the wide cones get their turn before it does.
	best := p.sharpen(start.with(somewhat, insideNoise), fromCorners, 1)
	var other *fit
	var hull *parameters
	if !best.allSupported() {
		other, hull = p.fromOutside(corners, outsideNoise)
	}
	if other != nil && other.allSupported() {
		return other.refined(), nil
	}
	if !best.converged {
		best = p.sharpen(best.parameters, best.last, settlingRounds)
	}
	if best.allSupported() {
		return best.refined(), nil
	}
	if other != nil && other.penalisedCost() < best.penalisedCost() {
		best = other
	}
	if p.clean && hull != nil && best.outside >= mostOutside {
		// The likelihood cuts off sound points, so the sources are far from exponential, and the hull is the answer. Its own
		// objective is no likelihood, so it keeps the cost of the fit that it replaces.
		s, result := p.descend(hull.with(never, seldom), enclosing)
		return &fit{s, p.examine(s), p, enclosing, best.cost, result.Converged}, nil
	}
	return best.refined(), nil
}

// fromOutside shrinks wide cones onto the points. It returns the best fit from them and the smallest hull, or nil.
func (p *points) fromOutside(corners samples.Matrix, noise float64) (best *fit, hull *parameters) {
	const wide = 1
	training, _ := p.split()
	for _, columns := range []samples.Matrix{corners, p.reflected(corners)} {
		if columns == nil {
			break
		}
		start := p.around(columns, wide)
		if start == nil {
			break
		}
		shrunk := training.hull(start)
		f := p.sharpen(shrunk.with(seldom, noise), fromHull, settlingRounds)
		if f.allSupported() {
			return f, shrunk
		}
		if hull == nil || p.logVolume(shrunk) < p.logVolume(hull) {
			hull = shrunk
		}
		if best == nil || f.penalisedCost() < best.penalisedCost() {
			best = f
		}
	}
	return best, hull
}

// penalisedCost ranks fits. The likelihood forgives points outside too readily: the price of each hundredth of them
// is about the gain from a cone that is narrower by a quarter.
func (f *fit) penalisedCost() float64 {
	const outsidePrice = 30
	return f.cost + outsidePrice*f.outside
}

// logVolume measures how wide a cone is about the points' mean.
func (p *points) logVolume(s *parameters) float64 {
	_, logDet := linalg.Inverse(p.atUnitMeans(s.facets))
	return -logDet
}

// hull shrinks a wide cone until it just holds the points, as if they had no noise.
func (p *points) hull(s *parameters) *parameters {
	s = s.with(never, never+seldom)
	s.misfit = seldom + somewhat
	st := shrinking
	for _, st.blur = range shrinkingBlurs {
		s, _ = p.descend(s, st)
	}
	return s
}

// settlingRounds is how many descents at the least blur a fit may take to converge.
const settlingRounds = 7

// sharpen fits everything to the training points, with less and less blur, until the noise is all that is left.
// It then descends up to rounds times.
func (p *points) sharpen(s *parameters, st stage, rounds int) *fit {
	const (
		leastBlur, factor = 1e-3, 3
		steps             = 25
		tolerance         = 1e-4 // for each source
		sharpShare        = 0.2  // of the points have less noise than the blur that counts as none
	)
	st.facetsOnly, st.steps, st.tolerance = false, steps, tolerance*float64(len(s.absent))
	training, heldOut := p.split()
	s, result := training.descend(s, st)
	for rounds > 0 {
		sharpest := 1.0
		for _, row := range training.deviations(s) {
			sharpest = min(sharpest, samples.Quantile(row, sharpShare))
		}
		st.blur /= factor
		done := st.blur < max(leastBlur, sharpest)
		if done {
			st.blur = leastBlur
			rounds--
		}
		s, result = training.descend(s, st)
		if done && result.Converged {
			break
		}
	}
	return &fit{s, heldOut.examine(s), p, st, result.Value, result.Converged}
}

// refined returns f fitted to all the points. Where the facets are supported but noisy, it also allows for the noise
// that they share.
func (f *fit) refined() *fit {
	const noisy, rounds, steps = 0.1, 3, 6
	g := *f
	g.parameters, _ = f.points.descend(f.parameters, f.last)
	if f.points.subspace.NoiseMeasured && f.allSupported() && slices.Max(f.blurs) >= noisy {
		s, st := g.parameters, g.last
		st.unbiased, st.steps = true, steps
		for range rounds {
			s, _ = f.points.descend(s, st)
		}
		if f.points.examine(s).allSupported() {
			g.parameters, g.last = s, st
		}
	}
	return &g
}

// withBestApex lets the facets leave the offset. It returns that fit if it is clearly likelier and all its facets are
// supported, and otherwise f.
func (f *fit) withBestApex() *fit {
	const leastGain = 0.02 // for each source
	n := len(f.facets)
	start := f.with(somewhat, evens)
	start.noise = f.noise
	start.facets = samples.ReadAll(f.facets).Append(make([]float64, n))
	free := f.points.withFreeApex()
	training, _ := free.split()
	start, _ = training.descend(start, freeingApex)
	moved := free.sharpen(start, fromCorners, settlingRounds)
	if !moved.allSupported() || (f.allSupported() && f.cost-moved.cost < leastGain*float64(n)) {
		return f
	}
	return moved.refined()
}
