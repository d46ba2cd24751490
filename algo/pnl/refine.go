package pnl

// refine takes the search's end to the minimum of the reduced criterion over all the samples. It returns that criterion too.
func (f *fitter) refine(s separator) (_ separator, m measure) {
	l := f.all
	if m = l.reduced(s, fine); !m.powers {
		// Under kernels that were fitted to a slightly wrong end, nothing shows that a power density would lead away from it.
		other := s.clone()
		l.descend(l.underPowers(other), other, searchSteps, searchSlack)
		if rival := l.reduced(other, fine); l.value(rival, other) < l.value(m, s) {
			s, m = other, rival
		}
	}
	f.converged = l.descend(m, s, finalSteps, finalSlack).Converged
	return s, m
}

// mostPaired is the most sources for which a descent over all their pairs is cheap.
const mostPaired = 4

// rescue looks for a separator that passes the test, if s fails it: from s, and from the best other end. Kernels bias Ĉ
// where a source has sharp peaks, as a sine wave does, which can shift its minimum or rank a wrong one first. Q̂ has no such bias.
func (f *fitter) rescue(s separator, others []end) (separator, bool) {
	if len(f.x) > mostPaired || f.leftover(s).pValue > beyondDoubt {
		return s, false
	}
	tries := []separator{s.clone()}
	if len(others) > 0 {
		tries = append(tries, others[0].separator)
	}
	best, least := s, f.leftover(s)
	for _, other := range tries {
		f.all.descend(quadratic(), other, searchSteps, searchSlack)
		if left := f.leftover(other); left.within(1, least) {
			best, least = other, left
		}
	}
	return best, !least.rejected()
}
