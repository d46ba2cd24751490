package ica

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// candidate is one way to estimate the unmixing.
type candidate struct {
	objective Objective
	filtered  bool
}

const (
	// A trial only has to show which candidate to go on with, so it gets few rounds.
	trialRounds = 3
	// With up to so many sources, a whole FastICA and a trial of the rate cost little.
	fewSources = 8
	// Fewer samples than this cannot be split, filtered and predicted, so they are fitted as they are.
	leastTrialSamples = 256
)

// order returns that of the predictors with which c fits the samples x.
func (c candidate) order(x samples.Matrix) int {
	if c.objective == Information {
		return 0
	}
	return min(predictionOrder, len(x[0])/blocks)
}

// view returns the channels that a candidate is fitted on.
func (r reduction) view(c candidate) samples.Matrix {
	if c.filtered {
		return r.filtered
	}
	return r.selected.x
}

// bestTrial fits the candidates on half of the recording, and returns the one that does best on the other half.
// One may fail where the others do not, as when the filter removes a source that is a pure trend, and is then left out.
func (r reduction) bestTrial(objective Objective, rng *rand.Rand) (trial, error) {
	n, count := r.white.sources(), len(r.selected.x[0])
	limit := firstSubsample(n)
	if n > 1 && count >= max(leastTrialSamples, blocks*n) {
		trials := r.trials(objective, limit, rng)
		if trials != nil {
			return choose(trials), nil
		}
	}
	start, err := startingUnmixing(r.white.tamed(stretches(r.selected.x, limit)), rng)
	return trial{candidate: candidate{objective: max(objective, Information)}, unmixing: start, samples: count}, err
}

// trials tries the ways to minimise an objective on up to limit samples, the most conventional first.
func (r reduction) trials(objective Objective, limit int, rng *rand.Rand) (trials []trial) {
	rate := candidate{InformationRate, r.filtered != nil}
	heldOut := r.white.tamed(half(r.view(rate), 1, limit))
	// For white samples the rate is the information, and the prediction errors of slow sources are only noise.
	triesRate := objective == InformationRate || (objective == Best && !r.isSlow && !survey.IsWhite(heldOut))
	isAlone := !triesRate && !rate.filtered
	add := func(c candidate, start *mat.Dense, z samples.Matrix) {
		l := newLikelihood(z, start, c.order(z))
		l.maximise(trialRounds)
		t := trial{candidate: c, samples: len(z[0]), unmixing: l.unitUnmixing()}
		if isAlone {
			trials = append(trials, t)
		} else if t.judge(heldOut) == nil {
			t.variance = r.samplingError(l)
			trials = append(trials, t)
		}
	}

	var z samples.Matrix
	var start *mat.Dense
	for _, filtered := range slices.Compact([]bool{false, rate.filtered}) {
		c := candidate{Information, filtered}
		var err error
		z = r.white.tamed(half(r.view(c), 0, limit))
		start, err = startingUnmixing(z, rng)
		if err != nil {
			return trials
		}
		if objective != InformationRate {
			add(c, start, z)
		}
	}
	if !triesRate {
		return trials
	}

	// FastICA can stop far from periodic or Gaussian sources, and SOBI far from sources with equal spectra. So the rate starts from both.
	secondOrder, _, err := sobi(z, len(z))
	if err == nil && (len(z) <= fewSources || rateMayWin(trials, secondOrder.Unmixing, heldOut)) {
		add(rate, start, z)
		add(rate, secondOrder.Unmixing, z)
	}
	return trials
}

// rateMayWin reports whether a trial of the rate could be chosen over the others. It would leave about as much lagged
// correlation as secondOrder, SOBI's unmixing, which seeks the least. In real EEG that is far too much.
func rateMayWin(others []trial, secondOrder *mat.Dense, heldOut samples.Matrix) bool {
	bound := trial{unmixing: secondOrder}
	if others == nil || slices.ContainsFunc(others, trial.isSeparating) || bound.judge(heldOut) != nil {
		return true
	}
	return bound.isSeparating() || clearImprovement*(bound.lagged-bound.chance) < others[0].lagged-others[0].chance
}

// samplingError returns the mean crosstalk that sampling leaves in an output of l, which was fitted on a view of the recording.
func (r reduction) samplingError(l *likelihood) float64 {
	variances, _ := l.shareVariances()
	// Shares are judged at the sources' powers as recorded: that of a slow source, which the filter weakens, is larger than it looks.
	recorded := linalg.Mul(product(l.unmixing, r.white.Unmixing), samples.EvenSubsample(r.selected.x, pairSamples))
	powers := linalg.Moments(recorded)
	for i, row := range variances {
		for j := range row {
			row[j] = min(row[j]*powers.At(j, j)/powers.At(i, i), openVariance)
		}
	}
	return total(variances) / float64(len(variances))
}

// startingUnmixing returns FastICA's estimate for x (n × N), which it centres in place. Fitted densities follow whatever they are
// given, so the likelihood needs a start that is near independent sources. With many sources FastICA's own likelihood would take
// longer than all the rest, so the start is its fixed point, with any dependent pairs rotated apart.
func startingUnmixing(x samples.Matrix, rng *rand.Rand) (*mat.Dense, error) {
	if len(x) <= fewSources {
		r, _, err := fitSubsample(x, len(x), rng)
		return r.Unmixing, err
	}
	b, err := fixedPoint(x, len(x), fixedPointSteps, rng)
	if err != nil {
		return nil, err
	}
	unmixing, y := b.Unmixing, linalg.Mul(b.Unmixing, samples.Subsample(x, pairSamples, rng))
	for range mostPairRounds {
		rotation := rotatePairs(y)
		if rotation == nil {
			break
		}
		unmixing = product(rotation, unmixing)
	}
	return unmixing, nil
}
