package separate

import (
	"cmp"
	"slices"

	"unblend/algo/nonneg"
	"unblend/algo/nonneg/stains"
)

// choose is the one rule: the first of the kind's candidates whose assumption the data bear out is taken. If there is
// none, the cone is, and its ranges show what is left open.
func choose(s *surveyed) (candidate, *nonneg.Estimate, error) {
	c, e, err := s.firstThatHolds("")
	if e == nil && err == nil {
		c = coneCandidate
		e, err = s.run(c)
	}
	s.report.Reason = c.reason
	if err == nil && !e.Holds {
		s.report.Reason = "The sources were taken to be nonnegative. The data do not show each of them clearly absent somewhere, " +
			"so other answers may fit as well: the ranges show how far."
	}
	return c, e, err
}

// firstThatHolds tries the kind's candidates, or only those of the method named. Its estimate is nil if none holds.
func (s *surveyed) firstThatHolds(only MethodName) (candidate, *nonneg.Estimate, error) {
	all := append(slices.Clip(candidates), leakCandidate, independentCandidate)
	for _, id := range s.priors.Candidates {
		c := all[slices.IndexFunc(all, func(c candidate) bool { return c.id() == id })]
		if only != "" && c.name != only {
			continue
		}
		if e, err := s.runFor(c, true); err != nil || (e != nil && e.Holds) {
			return c, e, err
		}
	}
	return candidate{}, nil, nil
}

// run returns a candidate's estimate for the present number of sources. Each is fitted once.
func (s *surveyed) run(c candidate) (*nonneg.Estimate, error) { return s.runFor(c, false) }

// runFor is run for a candidate that may be on trial, and so give up early.
func (s *surveyed) runFor(c candidate, onTrial bool) (*nonneg.Estimate, error) {
	key := attempt{c.id(), s.shared.Sources}
	if e := s.estimates[key]; e != nil {
		return e, nil
	}
	s.listener.tell("Fitting the sources", 0)
	given := s.shared
	given.Rand, given.OnTrial = s.stream(c.id()), onTrial
	e, err := c.estimate(s, given)
	if err == nil {
		s.estimates[key] = e
	}
	return e, err
}

type attempt struct {
	id      string
	sources int
}

// holdsWith sets the number of sources, and reports whether any candidate then holds.
func (s *surveyed) holdsWith(sources int) bool {
	s.shared.Sources = sources
	_, e, _ := s.firstThatHolds("")
	return e != nil
}

// admitFaintDyes counts a few faint components as dyes, if the cone with them rests on all its facets.
// A dye's variation is nowhere absent, and so gives no facet.
func (s *surveyed) admitFaintDyes() {
	// More than these are the dyes' variation, which is not worth a second fit.
	const mostFaint = 3
	counted, count := s.shared.Sources, s.shared.Survey.Count
	all := count.Sources + count.Faint
	if count.Faint > mostFaint || all <= counted || all > MaxSources {
		return
	}
	s.shared.Sources = all
	if e, err := s.run(coneCandidate); err != nil || !e.Holds {
		s.shared.Sources = counted
	}
}

// thirdStain is how far off the plane of two stains, in degrees, a fifth of the tissue must lie to suggest another.
// Real two-stain slides stay within it.
const thirdStain = 4

// keepTissue settles the number of stains, and for two leaves out what is not made of them. A third is proved only if
// each of the three is absent from much of the tissue, which ink and folds do not bring about.
func (s *surveyed) keepTissue() error {
	given := s.shared
	given.Rand = s.stream("tissue")
	tissue, thickness, err := stains.Tissue(given)
	if err != nil {
		return err
	}
	if s.options.Sources == 0 && len(s.shared.Known) < 3 && (thickness < thirdStain || !s.holdsWith(3)) {
		s.shared.Sources = 2
	}
	if s.shared.Sources == 2 {
		s.shared.Bins = tissue.Bins
	}
	return nil
}

// faintLayer is the strength below which a component may be a layer's variation. Light that a scene polarises itself
// makes about half of it.
const faintLayer = 0.15

// settleLayers lowers the number of layers, by faint components only, until each has edges of its own. If that does not
// happen, it takes the kind's usual number, or else the survey's.
func (s *surveyed) settleLayers() {
	counted, strengths := s.shared.Sources, s.shared.Survey.Count.Strengths
	fewest := max(2, len(s.shared.Known)+1)
	if counted <= fewest || (counted == len(s.kept) && s.priors.UsualSources == 0 && !s.aligned) {
		// Pictures that were mixed on purpose fill every channel. Those that had moved are shots of a real scene.
		return
	}
	for n := counted; !s.holdsWith(n); n-- {
		if n == fewest || strengths[n-1] > faintLayer {
			s.shared.Sources = max(cmp.Or(s.priors.UsualSources, counted), len(s.shared.Known))
			return
		}
	}
}
