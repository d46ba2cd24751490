package pnl

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/ica"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Curves can always improve a criterion a little. This file decides when the data call for them.

const (
	// Curves must leave at most leftShare of the linear separation's dependence. On sources that are merely dependent they
	// leave about half, or with two of them as little as a tenth. So where the outputs are in doubt, curves that only
	// pull in the tails must reach tamedShare, and a wary fit of two sources pairShare.
	leftShare, tamedShare, pairShare = 0.35, 0.1, 0.05
	// Where shifts cannot show that the dependence is real, curves must reach periodicShare.
	periodicShare = 0.2
	// curvePrice is what a curve must gain, in nats over all the samples. Chance gives it about 5.
	curvePrice = 12
	// purest is the share of a channel's variance beyond which one source leaves its curve open.
	purest = 0.97
	// otherSources is the distance, in dB, beyond which two separations have little in common.
	otherSources = -5
	// slightBend is the distance from a line, in standard deviations, within which a curve may be one.
	slightBend = 0.12
)

// promising reports whether a short descent on a few samples removes much of the linear separation's dependence.
func (f *fitter) promising() bool {
	x := samples.Subsample(f.x, searchDraw, f.rng)
	l, _ := f.landscapes(x)
	linear := leftoverOf(linalg.Mul(f.linear, x))
	starts, beyond := []int{gaussianStart}, beyondNeighbours(linalg.Mul(f.linear, f.x))
	if len(x) == 2 {
		// One start often misses with two sources, and more cost little.
		starts = []int{0, 1, 2}
	}
	return slices.ContainsFunc(starts, func(index int) bool {
		s, err := l.start(index, f.linear, f.rng)
		if err != nil {
			return false
		}
		l.descend(l.reduced(s, broad), s, searchSteps/2, 4*searchSlack)
		left := leftoverOf(outputs(x, l.curves(s), s.matrix))
		return left.within(leftShare, linear) && (beyond || (!left.plain() && linear.plain()))
	})
}

// calledFor reports whether the curves of s, which minimises m, are real. linear is the dependence left without them.
func (f *fitter) calledFor(s separator, m measure, linear leftover) bool {
	left, share := f.leftover(s), leftShare
	if f.isolation > likelyStraight && left.pValue < beyondDoubt && beyondNeighbours(f.outputs(s)) {
		return false
	}
	switch doubtful := left.plain() || !m.powers; {
	case doubtful && f.settings.Wary && len(f.x) == 2:
		share = pairShare
	case doubtful && f.onlyTames(s):
		share = tamedShare
	}
	if linear.pValue < beyondDoubt && left.within(share, linear) {
		// Slow signals are dependent by chance, and curves can fit that, but not nearly all of it.
		// Periodic ones are as dependent at every shift, so they need that way in.
		return !left.rejected() || (left.within(periodicShare, linear) && !f.onlyTames(s)) || beyondNeighbours(linalg.Mul(f.linear, f.x))
	}
	// The likelihood sees slighter curves than the test does. It can be trusted where the sources have power densities,
	// unless a curve was free to give them one, or the outputs are other sources altogether.
	l, line := f.all, f.all.straight(f.linear)
	if f.settings.Wary || !m.powers || left.plain() || !l.mixed(s) || !l.mixed(line) || l.distance(s, line) > otherSources {
		return false
	}
	return f.repays(l.descend(l.reduced(line, fine), line, searchSteps, searchSlack).Value-l.value(m, s), len(l.y))
}

// onlyTames reports whether no curve of s stretches its channel's tails. Pulling them in hides some of the dependence of
// any sources that are loud together, such as the parts of one heartbeat.
func (f *fitter) onlyTames(s separator) bool {
	// reach is about the span of the middle 99% of a channel over that of its middle half.
	reach := func(x []float64) float64 {
		last := len(x) - 1
		return (x[last-last/6] - x[last/6]) / (x[last-last*2/5] - x[last*2/5])
	}
	return !slices.ContainsFunc(f.all.curves(s), func(c Curve) bool { return reach(c.Values) > 1.2*reach(c.Knots) })
}

// repays reports whether a gain, in nats a sample, is more than chance would give so many curves.
func (f *fitter) repays(gain float64, curves int) bool {
	return gain*f.all.count/ica.Redundancy(f.whole) > curvePrice*float64(curves)
}

// mixed reports whether every straightened channel holds more than one source.
func (l *landscape) mixed(s separator) bool {
	l.standardise(s)
	mixing, err := linalg.PseudoInverse(s.matrix)
	return err == nil && !slices.ContainsFunc(linalg.Rows(mixing), func(row []float64) bool {
		return math.Pow(floats.Norm(row, math.Inf(1))/floats.Norm(row, 2), 2) > purest
	})
}

// straighten returns s with those of its curves made straight that do as well so.
func (f *fitter) straighten(s separator, m measure) separator {
	l, other, count := f.all, s.clone(), 0
	l.standardise(other)
	line := l.straight(other.matrix)
	bent := samples.ReadAll(l.z)
	linalg.Centre(bent)
	l.standardise(line)
	linalg.Centre(l.z)
	for k, z := range bent {
		if along := kernel.Dot(z, l.z[k]) / l.count; 1-along*along < slightBend*slightBend {
			other.coefficients[k], other.straight[k] = line.coefficients[k], true
			count++
		}
	}
	if count == 0 {
		return s
	}
	if f.repays(l.descend(m, other, finalSteps, finalSlack).Value-l.value(m, s), count) {
		return s
	}
	return other
}
