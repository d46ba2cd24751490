package ica

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Objective names what a fit of signals minimises. The package's documentation writes each out.
type Objective int

// The objectives.
const (
	// Best tries each of the others, and chooses between them.
	Best Objective = iota
	// Information is the mutual information between the sources at one instant.
	Information
	// InformationRate is the mutual information rate, which also tells sources apart by their spectra.
	InformationRate
)

// Settings choose how to fit signals.
type Settings struct {
	Objective Objective
	// Sources is their number, or 0 to count them. A count stops at MostSources, unless that is 0.
	Sources, MostSources int
	// Progress, if not nil, is told the share of the work that is done.
	Progress func(done float64)
}

// Separation is a fit of signals, with the evidence for it. Its sources have about unit variance in the samples that were fitted.
type Separation struct {
	Result
	// Objective is the one that was minimised; never Best.
	Objective Objective
	// Filtered says that drift was filtered out of the samples that were fitted.
	Filtered bool
	Count    Count
	// Errors are the standard errors of the entries of Mixing, when each column's largest is held fixed.
	Errors *mat.Dense
	// Outputs are the sources in a few of the samples that were fitted.
	Outputs samples.Matrix
}

// outputSamples is how many Outputs a Separation has: enough to prove a slight dependence.
const outputSamples = 4096

// The shares of the work that are typically done after each stage.
const countedShare, chosenShare, approachedShare, fittedShare = 0.15, 0.4, 0.6, 0.85

func (s Settings) tell(done float64) {
	if s.Progress != nil {
		s.Progress(done)
	}
}

// Signals separates the independent sources of a recording, whose samples are in the order of time.
func Signals(x samples.Reader, settings Settings, rng *rand.Rand) (s Separation, err error) {
	r, err := reduce(x, settings, rng)
	if err != nil {
		return s, err
	}
	settings.tell(countedShare)
	chosen, err := r.bestTrial(settings.Objective, rng)
	if err != nil {
		return s, err
	}
	s.Objective, s.Filtered, s.Count = chosen.objective, chosen.filtered, r.count

	settings.tell(chosenShare)
	z := r.white.tamed(r.view(chosen.candidate))
	l := newLikelihood(z, approach(z, chosen, rng), chosen.order(z))
	settings.tell(approachedShare)
	s.Converged = l.maximise(mostRounds)
	settings.tell(fittedShare)
	s.Outputs = linalg.Mul(l.unmixing, samples.Subsample(z, outputSamples, rng))
	variances, gaussians := l.shareVariances()
	widenTo(variances, l.squaredShares(chosen.unmixing), float64(chosen.samples)/float64(len(z[0])))
	unmixing := l.unmixing
	if r.spikes.Rule {
		whole := r.selected.x
		r.spikes.Restore(whole)
		if s.Filtered {
			whole = r.selected.withoutDrift()
		}
		unmixing = l.sharpenedBy(linalg.Mul(r.white.Unmixing, whole), variances)
	}
	s.Basis, err = r.white.then(unmixing)
	if err != nil {
		return s, err
	}
	if r.selected.isPart {
		var agreeing int
		s.Basis, agreeing, err = l.extend(s.Basis, x, s.Filtered)
		if err != nil {
			return s, err
		}
		narrowBy(variances, float64(agreeing)/float64(len(z[0])))
	}
	s.Gaussians, s.Errors = gaussians, standardErrors(s.Mixing, variances)
	return s, nil
}

// approach takes a trial's unmixing towards the maximum for all of z, through subsamples that double in size.
// Real recordings need many steps, and most of them are then taken on few samples. Predictors need neighbours, and get none of this.
func approach(z samples.Matrix, t trial, rng *rand.Rand) *mat.Dense {
	unmixing := t.unmixing
	if t.objective == Information {
		// The first subsample is about as large as the trial's.
		for halvings := int(math.Round(math.Log2(float64(len(z[0])) / float64(t.samples)))); halvings > 0; halvings-- {
			l := newLikelihood(samples.Subsample(z, len(z[0])>>halvings, rng), unmixing, 0)
			l.maximise(trialRounds)
			unmixing = l.unitUnmixing()
		}
	}
	return unmixing
}

// sharpenedBy returns l's unmixing, which was fitted with spikes shrunk, refitted on z, which has them whole. The peaks of a true
// source move it within the variances of its shares, and make it more exact. Glitches move it further, and then it is kept.
func (l *likelihood) sharpenedBy(z, variances samples.Matrix) *mat.Dense {
	// Two standard errors, squared.
	const mostMove = 4
	linalg.Centre(z)
	whole := newLikelihood(z, l.unmixing, l.order)
	whole.maximise(trialRounds)
	if total(l.squaredShares(whole.unmixing)) < mostMove*total(variances) {
		return whole.unmixing
	}
	return l.unmixing
}

// CountSignals returns the evidence on the number of sources in a recording, as Signals finds it.
func CountSignals(x samples.Reader, rng *rand.Rand) (Count, error) {
	r, err := reduce(x, Settings{}, rng)
	return r.count, err
}
