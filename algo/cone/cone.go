package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Problem is a mixture, and what is known of it.
type Problem struct {
	// Samples holds the channels. It may have missing samples.
	Samples samples.Reader
	// Width is the length of an image's rows, or 0 if the samples lie in a line.
	Width int
	// Sources is their number: at least 1, no fewer than are known, and no more than there are channels.
	Sources int
	// Known holds mixing columns, as rows, that are not to be fitted. They come first in the result.
	Known samples.Matrix
	// Offset has one entry a channel, or is nil to have it estimated.
	Offset []float64
	// Limits, if not nil, are the channels' values beyond which mixing is not linear. They count as saturated.
	Limits []float64
}

// Result is a fitted cone, and how far to trust it.
type Result struct {
	// Columns holds the mixing columns as rows, at any positive scale.
	Columns samples.Matrix
	// Offset has one entry a channel.
	Offset []float64
	// Weights are in inverse proportion to the channels' noise.
	Weights []float64
	// Sources has one entry a column.
	Sources []Source
	// Converged is false if the fit stopped at its iteration cap.
	Converged bool
	// Outside is the share of the signal in samples that lie farther outside the cone than the noise explains.
	Outside float64
	// Misfit is the amplitude of the strongest pattern that neither the sources nor the noise explain, as a share
	// of the signal's. It is 0 with as many sources as channels.
	Misfit float64
	// Saturated and Hot are the shares of the samples that were left out for these flaws.
	Saturated, Hot float64
}

// The size of the sample that the faces are fitted on.
const (
	binsPerSource = 384
	fewestBins    = 2560
	mostBins      = 4096
)

// fit is a cone about one offset.
type fit struct {
	*survey
	gathered
	*placed
	space *space
	cloud *cloud
}

// Fit finds the cone of p.
func Fit(p Problem, rng *rand.Rand) (*Result, error) {
	s, err := newSurvey(p, rng)
	if err != nil {
		return nil, err
	}
	known := scaled(p.Known, s.gains)
	if orthonormalise(samples.ReadAll(known)) < 1e-7 {
		return nil, fault.New(fault.BadOption, "One of the known columns is a mixture of the others. Remove it from 'known'.")
	}
	offset, guess := s.startingOffset(p)
	r := &Result{Columns: samples.ReadAll(p.Known), Offset: offset, Weights: s.gains, Converged: true}
	if len(known) == p.Sources {
		r.Sources = slices.Repeat([]Source{{Basis: Given}}, p.Sources)
		return r, nil
	}

	g, err := s.gather(offset, p.Sources, min(max(binsPerSource*p.Sources, fewestBins), mostBins), rng)
	if err != nil {
		return nil, err
	}
	f, err := newFit(s, g, known, p.Sources)
	if err != nil {
		return nil, err
	}
	if guess != nil && len(f.piles) > len(known) {
		if better := f.withOffsetNear(guess, known); better != nil {
			f = better
		}
	}
	r.Offset, r.Converged, r.Misfit = f.offset, f.converged, math.Sqrt(f.space.misfit)
	r.Saturated, r.Hot = float64(s.saturated)/float64(s.seen), float64(s.hot)/float64(s.seen)
	f.conclude(r, rng)
	return r, nil
}

// leastMean is the shortest mean that a cloud in a cone can have. Its points are no longer than 1.
const leastMean = 0.1

func newFit(s *survey, g gathered, known samples.Matrix, sources int) (*fit, error) {
	if len(g.stands) < sources {
		return nil, errNoSamples
	}
	sp, err := newSpace(g, s, known, sources)
	if err != nil {
		return nil, err
	}
	f := &fit{survey: s, gathered: g, space: sp, cloud: newCloud(g, sp, s)}
	// Samples on all sides of the offset have a mean of about nothing.
	mean := f.cloud.mean()
	if len(f.cloud.weights) == 0 || !(kernel.Dot(mean, mean) > leastMean*leastMean) {
		return nil, fault.New(fault.NoHalfSpace, "The samples lie on all sides of their offset, so they are not a mixture of "+
			"nonnegative sources. Use the method 'auto', which also separates sources that take both signs.")
	}
	// Once the flaws are gone and the spectra do not vary, a point outside the cone is a fault of the fit.
	cleaned := s.peaks != nil && sp.misfit == 0
	if f.placed, err = f.cloud.locate(sp, cleaned); err == nil && cleaned && f.cloud.favourScarce(f.placed) {
		f.placed, err = f.cloud.locate(sp, cleaned)
	}
	return f, err
}

// withOffsetNear returns the fit about the offset at which the faces meet when they are let go from a guess, or nil
// unless they rest on piles there.
func (f *fit) withOffsetNear(guess []float64, known samples.Matrix) *fit {
	sources := len(f.space.lift) + len(f.space.drowned)
	var offset []float64
	if f.firm() {
		offset = f.freeApex(0.02 * float64(sources))
	} else if trial, err := newFit(f.survey, f.movedTo(guess, f.gains), known, sources); err == nil {
		offset = trial.freeApex(math.Inf(-1))
	}
	if offset == nil {
		return nil
	}
	if trial, err := newFit(f.survey, f.movedTo(offset, f.gains), known, sources); err == nil && trial.firm() {
		return trial
	}
	return nil
}

// ungained returns columns of the gained channels in the caller's units.
func (s *survey) ungained(columns samples.Matrix) samples.Matrix {
	back := make([]float64, s.channels)
	kernel.Reciprocal(back, s.gains)
	return scaled(columns, back)
}
