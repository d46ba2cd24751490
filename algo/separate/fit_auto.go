package separate

import (
	"math"
	"slices"

	"unblend/algo/depend"
	"unblend/algo/ica"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/kind"
	"unblend/algo/purepixel"
	"unblend/algo/samples"
)

var autoMethod = Method{
	Name:    "auto",
	Label:   "Automatic",
	Summary: "Chooses a method from the geometry of the samples.",
	Options: []string{"known", "offset"},
	fit:     fitAuto,
}

func fitAuto(p *problem) (*solution, error) {
	if len(p.options.Known) > 0 || p.options.Offset != nil {
		p.report.Reason = "Known sources or an offset were given, so the sources are taken to be nonnegative, and their cone was fitted."
		return fitCone(p)
	}
	subspace, n, err := p.subspace()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Looking for pure samples", 0)
	// Two square waves on a baseline have edges as sharp as a cone's.
	if mixing := purepixel.ExactMixing(p.x, subspace, n, p.rng); mixing != nil && (n != 2 || !p.ridesOnBaseline(n)) {
		p.report.Reason = "The data have no noise, and one pure sample of each source encloses all the others, so the exact method applies."
		return &solution{method: "pp", mixing: mixing, nonnegative: true}, nil
	}
	if p.options.Kind == kind.Signals {
		return fitSignals(p)
	}
	if n, err = p.sourceCount(); err != nil {
		return nil, err
	}
	inCone, err := purepixel.InHalfSpace(p.survey(), subspace, min(n, max(subspace.Rank(), p.options.Sources)))
	if err != nil {
		return nil, err
	}
	if n, err = p.signalCount(); err != nil {
		return nil, err
	}
	if inCone {
		if s := p.bentIntoHalfSpace(n); s != nil {
			p.report.Reason = "A channel swings about zero, so the sources take both signs. " + bentReason
			return s, nil
		}
		if !p.ridesOnBaseline(n) {
			p.report.Reason = "Up to noise the samples lie to one side of zero, as mixtures of nonnegative sources do. " +
				"No few of them enclose the rest exactly, so their cone was fitted with the noise allowed for."
			return fitCone(p)
		}
	}
	return fitSignals(p)
}

// mostOnBaseline is the most sources that ridesOnBaseline tries. More are the fading components of a spectrum.
const mostOnBaseline = 16

// ridesOnBaseline reports whether a series is in a half-space only through a constant level, such as a converter's
// midpoint: its n sources are independent, and one swings evenly about a level that keeps it from resting on zero.
func (p *problem) ridesOnBaseline(n int) bool {
	if p.data.Image || n < 2 || n > mostOnBaseline {
		return false
	}
	x := samples.Subsample(p.survey(), 4096, p.rng)
	found, err := ica.FastICA(x, n, p.rng)
	if err != nil || found.Gaussians > 0 {
		return false
	}
	sources := linalg.Mul(found.Unmixing, x)
	return slices.ContainsFunc(sources, func(row []float64) bool {
		low, high := samples.Quantile(row, 0.05), samples.Quantile(row, 0.95)
		mean := kernel.Sum(row) / float64(len(row))
		even := math.Abs(mean-(low+high)/2) < 0.05*(high-low)
		return even && min(math.Abs(low), math.Abs(high)) > 0.2*(high-low)
	}) && !depend.Strongest(sources).Dependent()
}
