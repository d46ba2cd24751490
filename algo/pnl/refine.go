package pnl

import (
	"cmp"
	"slices"

	"unblend/algo/ica"
)

const (
	// mostPaired is the most sources for which a descent over all their pairs is cheap.
	mostPaired = 4
	// The search's few samples and wide kernels misjudge a minimum by up to closeValue nats a sample.
	// So up to mostContenders within that of the lowest are refined.
	closeValue     = 0.1
	mostContenders = 3
)

// refined is a minimum of the reduced criterion over all the samples.
type refined struct {
	separator
	// measure is the criterion with the densities that suit its outputs, and value is its lowest value.
	measure measure
	value   float64
	// dependence is what its outputs still have.
	dependence dependence
	converged  bool
}

// refineBest returns the best separation that the search's minima lead to. ambiguous says that another, with other outputs,
// is about as low, and that the independence test does not tell them apart.
//
// Two sources can have a second separation, as sine waves and exponential sources do, and the search may find it first.
// Unless the outputs are symmetric generalised Gaussians, which have none, the search therefore goes on.
func (f *fitter) refineBest(minima []minimum) (best refined, ambiguous bool) {
	best = f.refine(minima[0].clone())
	if len(f.x) > 2 || (best.measure.parametric && !best.measure.skewed) {
		best = f.debias(best)
		if best.dependence.pValue <= strictLevel && len(minima) > 1 {
			other := f.debias(refined{separator: minima[1].separator, converged: true})
			if !other.dependence.rejected() {
				best = other
			}
		}
		return best, false
	}

	first := minima[0].separator
	contenders := []refined{f.debias(best)}
	minima = f.few.searchFurther(minima, f.rng)
	for _, m := range minima[:min(len(minima), mostContenders)] {
		if m.value < minima[0].value+closeValue && f.few.distance(m.separator, first) >= sameMinimum {
			contenders = append(contenders, f.debias(f.refine(m.separator)))
		}
	}
	slices.SortStableFunc(contenders, func(a, b refined) int { return cmp.Compare(a.value, b.value) })
	best = contenders[max(slices.IndexFunc(contenders, func(r refined) bool { return !r.dependence.clear() }), 0)]
	// The test takes samples for independent draws, so it cannot rule out a separation of slow or periodic signals.
	isAutocorrelated := ica.Redundancy(f.whole) >= slightRedundancy
	return best, slices.ContainsFunc(contenders, func(r refined) bool {
		asGood := !r.dependence.clear() || best.dependence.rejected() || isAutocorrelated
		return asGood && f.few.distance(r.separator, best.separator) >= sameMinimum
	})
}

// refine moves s, a minimum of the search, to that of the reduced criterion over all the samples.
func (f *fitter) refine(s separator) refined {
	o := f.all
	m := o.reduced(s, fine)
	if !m.parametric {
		// Kernels that were fitted to a slightly wrong minimum hold it there, where a generalised Gaussian would lead away.
		other := s.clone()
		o.descend(o.parametricReduced(other), other, searchSteps, searchTolerance)
		rival := o.reduced(other, fine)
		if o.value(rival, other) < o.value(m, s) {
			s, m = other, rival
		}
	}
	result := o.descend(m, s, finalSteps, finalTolerance)
	return refined{separator: s, measure: m, value: result.Value, dependence: f.dependence(s), converged: result.Converged}
}

// debias returns r, unless it fails the independence test and the nearest minimum of Q̂ passes. Kernels bias Ĉ where a source's
// density has sharp peaks, as a sine wave's does, and that can shift its minimum. Q̂ has no such bias.
func (f *fitter) debias(r refined) refined {
	if len(f.x) > mostPaired || r.dependence.pValue > strictLevel {
		return r
	}
	s := r.clone()
	f.all.descend(quadratic(), s, searchSteps, searchTolerance)
	left := f.dependence(s)
	if !left.rejected() {
		r.separator, r.measure, r.dependence = s, f.all.reduced(s, fine), left
	}
	return r
}
