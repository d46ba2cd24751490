package leaks

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// leak is the share of a dye that shows in another channel, with the range that the data allow.
type leak struct {
	value, low, high float64
	// excluded says that the other dye falls wherever this one rises, which hides a leak from the slopes.
	excluded bool
}

const (
	// largestLeak is the most that is looked for. A leak can exceed 1 where the other channel's gain is higher.
	largestLeak = 2
	// boundError is how far an uneven background and the noise can put the bound below a true leak.
	boundError = 0.05
	// A point mass needs a log-likelihood ratio of leastSupport, plus leakPrice times the leak and largeLeakPrice times
	// its cube. Large leaks are rarer than small ones, and removing one wrongly does more harm.
	leastSupport   = 8
	leakPrice      = 20
	largeLeakPrice = 100
	// massError is how far the leak at a point mass may be out.
	massError = 0.02
	// mostError is the greatest uncertainty with which a leak is still removed.
	mostError = 0.07
	// A cell, or another object, has detail in about patchesPerCell patches. Fewer than fewestScattered hide their scatter.
	patchesPerCell  = 5
	fewestScattered = 12
)

// decide weighs the slopes at each scale, finest first. bound is the largest leak that nonnegativity allows.
func decide(all []*slopes, bound float64) leak {
	bound = min(max(bound, 0), largestLeak)
	if len(all) == 0 {
		return leak{high: bound}
	}
	if value, found := pointMass(all, max(bound+boundError, lowerEdge(all))); found {
		// Dyes that exclude each other hide part of a leak. Noise can fake a point mass, but only at the finest scale.
		hidden := min(max(value-all[0].mean, lowerEdge(all[1:])-value), bound-value)
		return leak{value: value, low: max(value-massError, 0), high: value + max(massError, hidden)}
	}
	if agree(all) {
		// The bound rests on an even background, and such slopes need no bound.
		bound = min(max(bound, all[len(all)-1].mean), largestLeak)
	}
	// The finest scales are the least co-localised, but noise may leave them far less to go on than the next.
	for len(all) > 1 && all[0].saysLessThan(all[1]) {
		all = all[1:]
	}
	finest, next, coarsest := all[0], all[min(1, len(all)-1)], all[len(all)-1]
	share := next.spread() / (finest.spread() + next.spread())
	difference, differenceError := next.mean-finest.mean, math.Hypot(finest.standardError, next.standardError)
	if difference < -differenceError {
		// Where slopes fall with the scale, the dyes exclude each other, and that hides part of a leak.
		share = 1
	}
	blend := func(a, b float64) float64 { return share*a + (1-share)*b }
	mean, scatter := blend(finest.mean, next.mean), blend(finest.scatter, next.scatter)
	standardError := blend(finest.standardError, next.standardError)
	// The patches of one cell agree whether or not the dyes co-localise in it, so it takes several cells to show a leak.
	cells := float64(max(len(finest.values), len(next.values))) / patchesPerCell
	uncertainty := floats.Norm([]float64{standardError, blend(finest.bias, next.bias), leastVariation * mean / math.Sqrt(cells)}, 2)
	growth, hidden := max(difference-differenceError, 0), max(finest.mean-coarsest.mean, -mean, 0)
	high := min(max(mean, 0)+2*uncertainty+scatter+hidden, bound+boundError)
	if mean-growth-scatter < uncertainty || math.Hypot(uncertainty, scatter/3) > mostError || mean+growth+scatter > bound+boundError+standardError {
		return leak{high: high}
	}
	return leak{value: mean, low: max(mean-2*uncertainty-scatter-growth, 0), high: max(high, mean)}
}

// showNothing reports whether the finest slopes are zero in every patch, as between most of a large panel's dyes.
// The other scales then need not be measured.
func showNothing(all []*slopes) bool {
	return all != nil && 2*math.Abs(all[0].mean)+all[0].standardError+all[0].scatter < leastError
}

// saysLessThan reports whether s is far less precise than other, or has too few patches beside it.
func (s *slopes) saysLessThan(other *slopes) bool {
	return s.standardError > max(2*other.standardError, mostError/2) || len(s.values) < min(fewestScattered, len(other.values))
}

// agree reports whether the slopes are the same in every patch and at every scale, as no co-localisation's are.
func agree(all []*slopes) bool {
	const mostVariation = 0.03
	coarsest := all[len(all)-1]
	allowed := mostVariation*math.Abs(coarsest.mean) + leastError
	return len(all) > 1 && !slices.ContainsFunc(all, func(s *slopes) bool {
		return s.scatter > allowed || math.Abs(s.mean-coarsest.mean) > allowed+2*s.standardError
	})
}

// spread is the variance that decides how much a scale counts.
func (s *slopes) spread() float64 {
	return s.standardError*s.standardError + s.bias*s.bias + s.scatter*s.scatter
}

// lowerEdge returns the largest leak that the patches allow, whatever the background. Co-localisation only adds to a slope, so where one dye
// explains all of a channel's detail, few slopes lie clearly below the leak.
func lowerEdge(all []*slopes) float64 {
	const deviations, share = 2, 0.1
	var limits []float64
	for _, s := range all {
		for p, value := range s.values {
			if limit := value + deviations*math.Sqrt(s.variances[p]); s.alone[p] && s.dominant[p] && limit > 0 {
				limits = append(limits, limit)
			}
		}
	}
	if limits == nil {
		return 0
	}
	return samples.Quantile(limits, share) + leastError
}

// pointMass returns the likeliest leak up to most at which the dye is somewhere alone, and whether there is one.
func pointMass(all []*slopes, most float64) (float64, bool) {
	support := make([]float64, int(min(most, largestLeak)/gridStep)+2)
	for _, s := range all {
		s.addSupport(support)
	}
	for i := range support {
		leak := float64(i) * gridStep
		support[i] -= leak * (leakPrice + largeLeakPrice*leak*leak)
	}
	best := floats.MaxIdx(support[:len(support)-1])
	if support[best] < leastSupport || support[best+1] > support[best] {
		return 0, false
	}
	if best == 0 {
		return 0, true
	}
	// The top of the parabola through three points.
	below, at, above := support[best-1], support[best], support[best+1]
	return (float64(best) + (above-below)/(2*(2*at-above-below))) * gridStep, true
}

// bounder finds how much of one dye can be taken from another before that falls below its own background.
type bounder struct {
	// dark and bright are the levels of all the dyes where the one is dark, and where it is bright.
	dark, bright samples.Matrix
	dye          int
	floor        float64
}

const (
	// strayShare is the share of the bins that may fall below a background, through noise or its unevenness.
	strayShare = 0.02
	// mostBounding bins place that quantile to a few percent.
	mostBounding = 500
)

func newBounder(levels samples.Matrix, j int) bounder {
	// A bin is bright above brightFrom of the dye's range, and dark below darkUpTo or the median of the others.
	const brightFrom, darkUpTo, brightest, unevenness = 0.2, 0.05, 0.9995, 4
	own := levels[j]
	if len(own) == 0 {
		return bounder{}
	}
	low, high := samples.Quantile(own, strayShare), samples.Quantile(own, brightest)
	// It must also stand well above an uneven background, which the median shows.
	height := min(max(brightFrom*(high-low), unevenness*(samples.Quantile(own, 0.5)-low)), (high-low)/2)
	bright := placesWhere(own, func(level float64) bool { return level > low+height })
	dim := 1 - float64(len(bright))/float64(len(own))
	darkest := max(samples.Quantile(own, dim/2), low+darkUpTo*(high-low))
	dark := placesWhere(own, func(level float64) bool { return level <= darkest })
	return bounder{dye: j, floor: low, dark: levels.Gather(evenly(dark, mostBounding)), bright: levels.Gather(evenly(bright, mostBounding))}
}

func placesWhere(levels []float64, keep func(level float64) bool) (places []int) {
	for t, level := range levels {
		if keep(level) {
			places = append(places, t)
		}
	}
	return places
}

// evenly returns up to most of the items, evenly spread.
func evenly[T any](items []T, most int) []T {
	some := make([]T, min(len(items), most))
	for i := range some {
		some[i] = items[i*len(items)/len(some)]
	}
	return some
}

// largestSlope returns the most of the dye that dye c can give up.
func (b bounder) largestSlope(c int) (slope float64) {
	if b.bright == nil || len(b.bright[0]) == 0 {
		return largestLeak
	}
	// The second pass measures the background with the first one's slope taken off.
	for range 2 {
		background := slices.Clone(b.dark[c])
		kernel.AddScaled(background, b.dark[b.dye], -slope)
		floor, ratios := samples.Quantile(background, strayShare), slices.Clone(b.bright[c])
		for t, level := range b.bright[b.dye] {
			ratios[t] = (ratios[t] - slope*level - floor) / (level - b.floor)
		}
		slope += samples.Quantile(ratios, strayShare)
	}
	return slope
}
