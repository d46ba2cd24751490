package cone

import (
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/descent"
	"unblend/algo/samples"
)

// placed is a fitted shape, with the evidence for it.
type placed struct {
	*shape
	*evidence
	// last is the stage that it ended with.
	last      stage
	cost      float64
	converged bool
}

// demerit ranks fits. The likelihood forgives points outside too readily, and between near ties, piles decide.
func (p *placed) demerit() float64 {
	demerit := p.cost + 30*p.outside
	for j := range p.piles {
		if p.piled(j) {
			demerit -= 0.1
		}
	}
	return demerit
}

// locate finds the likeliest cone whose first columns are the known ones. cleaned says that no point is a flaw.
//
// It starts at the cloud's corners, which is right where sources are somewhere alone. If that does not end on piles,
// it also shrinks a wide cone onto the points, and lets the noise grow only as far as the edges are soft.
func (c *cloud) locate(sp *space, cleaned bool) (*placed, error) {
	fixed := len(sp.known)
	if fixed == len(c.points) {
		// The noise hides every source that is not known.
		faces, _ := inverse(sp.known.Transposed())
		s := &shape{faces: faces, piles: make([]float64, fixed)}
		return &placed{s, c.examine(s), stage{fixed: fixed}, 0, true}, nil
	}
	corners := c.corners(sp.known)
	if c.shapeOf(corners, fixed, 0) == nil {
		corners = slices.Concat(sp.known, c.fan(sp.known))
	}
	near := c.shapeOf(corners, fixed, 0.05)
	if near == nil {
		return nil, fault.New(fault.NoSolution, "The samples outline no cone with so many edges. Ask for fewer sources.")
	}
	best := c.fromInside(near, sp)
	if best.firm() {
		return c.debias(best, sp), nil
	}
	hull := c.hull(c.shapeOf(corners, fixed, 1), fixed)
	second := c.fromOutside(hull, sp)
	// Noise that was not measured can explain any soft outline away, so it must show in piles to be believed.
	believed := sp.measured || slices.Min(best.contrasts) >= piledContrast
	holds := second.firm() || (cleaned && second.outside < mostOutside && best.outside >= mostOutside)
	if holds || !believed || second.demerit() < best.demerit() {
		best = second
	}
	if cleaned && best.outside >= mostOutside {
		return c.enclose(hull, fixed), nil
	}
	return c.debias(best, sp), nil
}

// with returns s with the same log-odds for every pile, and these for the noise.
func (s *shape) with(pile, noise float64) *shape {
	return &shape{s.faces, slices.Repeat([]float64{pile}, len(s.piles)), noise, s.misfit}
}

// fromInside fits from a cone at the corners. Large piles, held for a while, draw its faces onto those that there are.
func (c *cloud) fromInside(s *shape, sp *space) *placed {
	noise := -2.0
	if sp.measured {
		noise = 0
	}
	st := stage{blur: 0.03, reach: 0.3, fixed: len(sp.known), rigid: true, steps: 10, tolerance: 1e-3}
	s, _ = c.coarse().settle(s.with(0, noise), st)
	return c.sharpen(s.with(-1, noise), st)
}

// hull shrinks a wide cone until it just holds the points, as if they had no noise.
func (c *cloud) hull(s *shape, fixed int) *shape {
	s, coarse := s.with(-5, -7), c.coarse()
	s.misfit = -3
	for _, blur := range []float64{0.1, 0.03, 0.01} {
		s, _ = coarse.settle(s, stage{blur: blur, reach: 0.5, fixed: fixed, slack: 0.85, rigid: true, steps: 30, tolerance: 3e-4})
	}
	return s
}

// fromOutside fits from the hull in short steps, so that each face stops at the first pile that it meets.
func (c *cloud) fromOutside(hull *shape, sp *space) *placed {
	noise := -5.0
	if sp.measured {
		noise = -1
	}
	return c.sharpen(hull.with(-2, noise), stage{blur: 0.01, reach: 0.05, fixed: len(sp.known)})
}

// enclose serves where the likelihood cuts off sound points, because the sources are not as it takes them to be.
// It pulls on the hull gently, which small piles withstand. If there are none, the hull itself is the answer.
func (c *cloud) enclose(hull *shape, fixed int) *placed {
	st := stage{blur: 0.003, reach: 0.05, fixed: fixed, slack: 0.6, rigid: true, steps: 40, tolerance: 1e-4}
	s, result := c.settle(hull.with(-2.5, 0.5), st)
	if e := c.examine(s); e.firm() {
		return &placed{s, e, st, result.Value, true}
	}
	st.slack, st.tolerance = 0.95, 3e-5
	s, result = c.settle(hull.with(-5, -2), st)
	return &placed{s, c.examine(s), st, result.Value, true}
}

// debias returns a fit that rests on piles after allowing for the noise that its faces share.
func (c *cloud) debias(fit *placed, sp *space) *placed {
	if !sp.measured || !fit.firm() || slices.Max(fit.blurs) < 0.1 {
		return fit
	}
	s, st := fit.shape, fit.last
	st.unbiased, st.steps = true, 6
	for range 3 {
		s, _ = c.settle(s, st)
	}
	if e := c.examine(s); e.firm() {
		return &placed{s, e, st, fit.cost, fit.converged}
	}
	return fit
}

// coarse returns enough of the points for the first stages.
func (c *cloud) coarse() *cloud {
	if len(c.weights) < 2000 {
		return c
	}
	return c.subset(func(t int) bool { return t%2 == 0 })
}

// sharpen fits everything from a start, with less and less blur, until the noise is all that is left.
func (c *cloud) sharpen(s *shape, st stage) *placed {
	const least = 1e-3
	st.rigid, st.steps, st.tolerance = false, 25, 1e-4*float64(len(s.piles))
	coarse := c.coarse()
	s, _ = coarse.settle(s, st)
	var result descent.Result
	for range 8 {
		sharpest := 1.0
		for _, row := range coarse.deviations(s) {
			sharpest = min(sharpest, samples.Quantile(row, 0.2))
		}
		done := st.blur/3 < max(least, sharpest)
		if st.blur /= 3; done {
			st.blur = least
		}
		s, result = c.settle(s, st)
		if done && result.Converged {
			break
		}
	}
	return &placed{s, c.examine(s), st, result.Value, result.Converged}
}
