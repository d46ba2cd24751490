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

// Curves can always improve a criterion a little. This file decides when the data need them.

const (
	// Curves may leave at most this share of the linear separation's dependence. On sources that are merely dependent they leave about half.
	mostLeft = 0.35
	// Compressing the tails hides more of such dependence, so curves that do only that must leave less.
	mostLeftIfCompressing = 0.1
	// With two sources, curves can hide all but a tenth of it, so unasked ones must leave less still.
	mostLeftOfPair = 0.05
	// Curves can fit part of the chance dependence of slow signals, but they leave more than this.
	mostLeftIfAutocorrelated = 0.2
	// A curve stretches its channel's tails if it lengthens them, beside the quartiles, by this factor.
	stretchedTails = 1.2
	// leastGain is what a curve must gain, in nats over all the samples. Chance gives it about 5.
	leastGain = 12
	// purest is the share of a channel's variance beyond which one source leaves its curve open.
	purest = 0.97
	// otherSources is the distance, in dB, beyond which two separations have little in common.
	otherSources = -5
	// slightBend is the distance from a line, in standard deviations, within which a curve may be one.
	slightBend = 0.12
	// A first look at whether curves help takes half the steps of a start, and stops at a few times its tolerance.
	trialSteps, trialTolerance = searchSteps / 2, 4 * searchTolerance
)

// promising reports whether a short descent on a few samples removes much of the linear separation's dependence.
func (f *fitter) promising() bool {
	x := samples.Subsample(f.x, searchSamples, f.rng)
	o, _ := f.objectives(x)
	linear := dependenceOf(linalg.Mul(f.linear, x))
	starts := []int{gaussianStart}
	beyond := dependentBeyondAutocorrelation(linalg.Mul(f.linear, f.x))
	if len(x) == 2 {
		// One start often misses with two sources, and more cost little.
		starts = []int{0, 1, 2}
	}
	return slices.ContainsFunc(starts, func(index int) bool {
		s, err := o.start(index, f.linear, f.rng)
		if err != nil {
			return false
		}
		o.descend(o.reduced(s, broad), s, trialSteps, trialTolerance)
		left := dependenceOf(outputs(x, o.curves(s), s.matrix))
		return left.within(mostLeft, linear) && (beyond || (!left.clear() && linear.clear()))
	})
}

// curvesNeeded reports whether the curves of s, which minimises m, are real. linear is the dependence left without them.
func (f *fitter) curvesNeeded(s separator, m measure, linear dependence) bool {
	left := f.dependence(s)
	separatesNoise := f.isolation > likelyStraight && left.pValue < strictLevel && dependentBeyondAutocorrelation(f.outputs(s))
	switch {
	case separatesNoise:
		return false
	case linear.pValue < strictLevel && left.within(f.shareAllowed(s, m, left), linear):
		return !left.rejected() || f.linearDependenceIsReal(s, left, linear)
	}
	return f.likelihoodShowsCurves(s, m, left)
}

// shareAllowed returns the share of the linear separation's dependence that the curves of s may leave.
func (f *fitter) shareAllowed(s separator, m measure, left dependence) float64 {
	doubtful := left.clear() || !m.parametric
	switch {
	case doubtful && f.settings.Unasked && len(f.x) == 2:
		return mostLeftOfPair
	case doubtful && f.onlyCompressesTails(s):
		return mostLeftIfCompressing
	}
	return mostLeft
}

// linearDependenceIsReal reports whether the dependence that the curves of s remove is more than slow signals show by chance.
//
// The usual check compares the outputs with copies that are shifted in time. It cannot work for periodic signals, whose
// shifted copies are just as dependent. So it is also enough that the curves remove nearly all of the dependence.
func (f *fitter) linearDependenceIsReal(s separator, left, linear dependence) bool {
	nearlyAllRemoved := left.within(mostLeftIfAutocorrelated, linear) && !f.onlyCompressesTails(s)
	return nearlyAllRemoved || dependentBeyondAutocorrelation(linalg.Mul(f.linear, f.x))
}

// likelihoodShowsCurves reports whether the curves of s raise the likelihood well beyond chance. That shows slighter curves
// than the test does. It can be trusted where the sources are generalised Gaussians, unless a curve was free to make them so,
// there is a second separation, or the outputs are other sources altogether.
func (f *fitter) likelihoodShowsCurves(s separator, m measure, left dependence) bool {
	if f.settings.Unasked || f.ambiguous || !m.parametric || left.clear() {
		return false
	}
	o, line := f.all, f.all.straight(f.linear)
	if !o.mixed(s) || !o.mixed(line) || o.distance(s, line) > otherSources {
		return false
	}
	straight := o.descend(o.reduced(line, fine), line, searchSteps, searchTolerance)
	return f.isSignificant(straight.Value-o.value(m, s), len(o.y))
}

// onlyCompressesTails reports whether no curve of s stretches its channel's tails. Compressing them hides some of the
// dependence of any sources that are loud together, such as the parts of one heartbeat.
func (f *fitter) onlyCompressesTails(s separator) bool {
	return !slices.ContainsFunc(f.all.curves(s), func(c Curve) bool {
		first, last := c.knotPair(tailKnot)
		lower, upper := c.knotPair(quartileKnot)
		tailLength := func(x []float64) float64 { return (x[last] - x[first]) / (x[upper] - x[lower]) }
		return tailLength(c.Values) > stretchedTails*tailLength(c.Knots)
	})
}

// isSignificant reports whether a gain, in nats a sample, is more than chance would give so many curves.
func (f *fitter) isSignificant(gain float64, curves int) bool {
	return gain*f.all.count/ica.Redundancy(f.whole) > leastGain*float64(curves)
}

// mixed reports whether every straightened channel holds more than one source.
func (o *objective) mixed(s separator) bool {
	o.standardise(s)
	mixing, err := linalg.PseudoInverse(s.matrix)
	return err == nil && !slices.ContainsFunc(linalg.Rows(mixing), func(row []float64) bool {
		largest := floats.Norm(row, math.Inf(1))
		return largest*largest > purest*floats.Dot(row, row)
	})
}

// straighten returns s with those of its curves made straight that do as well so.
func (f *fitter) straighten(s separator, m measure) separator {
	o, other, count := f.all, s.clone(), 0
	o.standardise(other)
	line := o.straight(other.matrix)
	bent := samples.ReadAll(o.z)
	linalg.Centre(bent)
	o.standardise(line)
	linalg.Centre(o.z)
	for k, z := range bent {
		correlation := kernel.Dot(z, o.z[k]) / o.count
		if 1-correlation*correlation < slightBend*slightBend {
			other.coefficients[k], other.straight[k] = line.coefficients[k], true
			count++
		}
	}
	if count == 0 {
		return s
	}
	if f.isSignificant(o.descend(m, other, finalSteps, finalTolerance).Value-o.value(m, s), count) {
		return s
	}
	return other
}
