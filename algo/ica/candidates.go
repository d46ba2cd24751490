package ica

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// candidate is one way to estimate the unmixing.
type candidate struct {
	objective Objective
	filtered  bool
}

const (
	// A trial only has to show which candidate to go on with, so it gets few rounds.
	trialRounds = 3
	// Fewer samples than this cannot be split, filtered and predicted, so they are fitted as they are.
	leastTrialSamples = 256
	// Up to so many sources, a second start costs little. With more, local maxima are rare.
	mostRestarted = 8
)

// view returns the samples that a candidate is fitted on, and the order of its sources' predictors.
func (r recording) view(c candidate) (x samples.Matrix, order int) {
	x = r.raw
	if c.filtered {
		x = r.filtered
	}
	if c.objective == InformationRate {
		order = min(predictionOrder, len(x[0])/blocks)
	}
	return x, order
}

// candidates lists the ways to minimise an objective, the most conventional first.
func (r recording) candidates(objective Objective, slow slowChange) []candidate {
	rate := candidate{InformationRate, slow == slowDrift}
	if objective == InformationRate {
		return []candidate{rate}
	}
	all := []candidate{{Information, false}}
	if slow == slowDrift {
		all = append(all, candidate{Information, true})
	}
	// For white samples the rate is the information, and the prediction errors of slow sources are only noise.
	if objective == Best && slow != slowSources && !isWhite(r.filtered) {
		all = append(all, rate)
	}
	return all
}

// bestTrial fits each candidate on half of the recording, and returns the one that does best on the other half.
func (r recording) bestTrial(candidates []candidate, rng *rand.Rand) (trial, error) {
	n, count := r.raw.Dims()
	var trials []trial
	if n > 1 && count >= max(leastTrialSamples, blocks*n) {
		trials = r.tryAll(candidates, rng)
	}
	if trials == nil {
		b, err := startingBasis(r.raw, rng)
		return trial{candidate: candidates[0], basis: b, samples: count}, err
	}
	return choose(trials), nil
}

// tryAll returns the trials of the candidates. One may fail where the others do not, as when the filter removes a source
// that is a pure trend, and is then left out.
func (r recording) tryAll(candidates []candidate, rng *rand.Rand) (trials []trial) {
	limit := firstSubsample(len(r.raw))
	_, heldOut := splitHalves(r.filtered, limit)
	var start Basis
	for i, c := range candidates {
		x, order := r.view(c)
		x, _ = splitHalves(x, limit)
		if i == 0 || c.filtered != candidates[i-1].filtered {
			var err error
			start, err = startingBasis(x, rng)
			if err != nil {
				break
			}
		}
		starts := []Basis{start}
		// FastICA can stop far from periodic sources, which their spectra tell apart at once.
		if order > 0 && len(x) <= mostRestarted {
			if other, _, err := sobi(samples.ReadAll(x), len(x)); err == nil {
				starts = append(starts, other.Basis)
			}
		}
		for _, b := range starts {
			t, err := r.try(c, b, x, order)
			if err == nil && t.judge(heldOut) == nil {
				trials = append(trials, t)
			}
		}
	}
	return trials
}

// try fits c on x, which is half of its view of the recording.
func (r recording) try(c candidate, start Basis, x samples.Matrix, order int) (t trial, err error) {
	t.candidate, t.samples = c, len(x[0])
	t.basis, _, err = maximiseLikelihood(start, x, order, trialRounds)
	if err != nil {
		return t, err
	}
	y := standardised(linalg.Mul(t.basis.Unmixing, x))
	variances, _ := fitModels(y, order).shareVariances(y)
	if c.filtered {
		r.restoreSlowPower(variances, t.basis)
	}
	t.variance = total(variances) / float64(len(x))
	return t, nil
}

// restoreSlowPower takes the variances of b's shares from the scale of the filtered sources to that of the recorded ones.
// A share of a slow source, which the filter weakens, is larger than it looks.
func (r recording) restoreSlowPower(variances samples.Matrix, b Basis) {
	inverseSizes := func(x samples.Matrix) []float64 {
		return standardise(linalg.Mul(b.Unmixing, samples.EvenSubsample(x, pairSamples)))
	}
	gains := floats.DivTo(make([]float64, len(variances)), inverseSizes(r.filtered), inverseSizes(r.raw))
	for i, row := range variances {
		for j := range row {
			ratio := gains[j] / gains[i]
			row[j] = min(row[j]*ratio*ratio, openVariance)
		}
	}
}

// startingBasis returns FastICA's estimate from a subsample of x, which has as many channels as sources.
// Adaptive densities fit whatever they are given, so they need a start that is near independent sources.
func startingBasis(x samples.Matrix, rng *rand.Rand) (Basis, error) {
	r, _, err := fitSubsample(samples.EvenSubsample(x, firstSubsample(len(x))), len(x), rng)
	return r.Basis, err
}
