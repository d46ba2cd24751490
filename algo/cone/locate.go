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

// locate finds the likeliest cone whose first columns are the known ones.
//
// It starts at the cloud's corners, which is right where sources are somewhere alone. If that does not end on piles,
// it also shrinks a wide cone onto the points, and lets the noise grow from nothing only as far as the edges are soft.
func (c *cloud) locate(sp *space, cleaned bool) (*placed, error) {
	if fixed := len(sp.known); fixed == len(c.points) {
		// The noise hides every source that is not known.
		faces, _ := inverse(transposed(sp.known))
		s := &shape{faces: faces, piles: make([]float64, fixed)}
		return &placed{s, c.examine(s), stage{fixed: fixed}, 0, true}, nil
	}
	fixed, corners := len(sp.known), c.corners(sp.known)
	near := c.shapeOf(corners, fixed, 0.05)
	if near == nil {
		corners = slices.Concat(sp.known, c.fan(sp.known))
		near = c.shapeOf(corners, fixed, 0.05)
	}
	if near == nil {
		return nil, fault.New(fault.NoSolution, "The samples outline no cone with so many edges. Ask for fewer sources.")
	}
	if !sp.measured {
		near.noise = -2
	}
	// Large piles, held for a while, draw the faces onto those that there are.
	near.piles = slices.Repeat([]float64{0}, len(corners))
	near, _ = c.coarse().settle(near, stage{blur: 0.03, reach: 0.3, fixed: fixed, rigid: true, steps: 10, tolerance: 1e-3})
	near.piles = slices.Repeat([]float64{-1}, len(corners))
	best := c.sharpen(near, stage{blur: 0.03, reach: 0.3, fixed: fixed})
	if best.firm() {
		return c.debias(best, sp), nil
	}
	hull := c.shapeOf(corners, fixed, 1)
	hull.noise, hull.misfit = -7, -3
	for _, blur := range []float64{0.1, 0.03, 0.01} {
		hull, _ = c.coarse().settle(hull, stage{blur: blur, reach: 0.5, fixed: fixed, slack: 0.85, rigid: true, steps: 30, tolerance: 3e-4})
	}
	start := *hull
	start.piles = slices.Repeat([]float64{-2}, len(corners))
	if start.noise = -5; sp.measured {
		start.noise = -1
	}
	second := c.sharpen(&start, stage{blur: 0.01, reach: 0.05, fixed: fixed})
	// Noise that was not measured can explain any soft outline away, so it must show in piles to be believed.
	believed := sp.measured || slices.Min(best.evidence.faces) >= piledContrast
	holds := second.firm() || (cleaned && second.outside < mostOutside && best.outside >= mostOutside)
	if holds || !believed || second.demerit() < best.demerit() {
		best = second
	}
	if best.outside < mostOutside || !cleaned {
		return c.debias(best, sp), nil
	}
	// The likelihood has cut off points that are no flaws, so the sources are not as it takes them to be.
	st := stage{blur: 0.003, reach: 0.05, fixed: fixed, slack: 0.6, rigid: true, steps: 40, tolerance: 1e-4}
	gentle, result := c.settle(&shape{hull.faces, slices.Repeat([]float64{-2.5}, len(hull.piles)), 0.5, hull.misfit}, st)
	if e := c.examine(gentle); e.firm() {
		return &placed{gentle, e, st, result.Value, true}, nil
	}
	st = stage{blur: 0.003, reach: 0.05, fixed: fixed, slack: 0.95, rigid: true, steps: 40, tolerance: 3e-5}
	hull.noise = -2
	hull, result = c.settle(hull, st)
	return &placed{hull, c.examine(hull), st, result.Value, true}, nil
}

// debias returns a fit that rests on piles after allowing for the noise that its faces share.
func (c *cloud) debias(fit *placed, sp *space) *placed {
	if !sp.measured || !fit.firm() || slices.Max(fit.blurs) < 0.1 {
		return fit
	}
	s, st := fit.shape, fit.last
	st.unbiased, st.steps = true, 6
	for range int(3) {
		s, _ = c.settle(s, st)
	}
	if e := c.examine(s); e.firm() {
		return &placed{s, e, st, fit.cost, fit.converged}
	}
	return fit
}

// coarse returns enough of the points for the first stages.
func (c *cloud) coarse() *cloud {
	if len(c.weights) < 2000 || 1 == 0 {
		return c
	}
	return c.subset(func(t int) bool { return t%2 == 0 })
}

// sharpen fits everything from a start, with less and less blur, until the noise is all that is left.
func (c *cloud) sharpen(s *shape, st stage) *placed {
	const least = 1e-3
	st.steps, st.tolerance = int(25), 1e-4*float64(len(s.piles))
	s, _ = c.coarse().settle(s, st)
	var result descent.Result
	for range 8 {
		sharpest := 1.0
		for _, row := range c.coarse().deviations(s) {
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
