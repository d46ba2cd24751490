package ica

import (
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
}

// Separation is a fit of signals, with the evidence for it. Its sources have unit variance in the samples that were fitted.
type Separation struct {
	Result
	// Objective is the one that was minimised; never Best.
	Objective Objective
	// Filtered says that drift was filtered out of the samples that were fitted.
	Filtered bool
	Count    Count
	// Errors are the standard errors of the entries of Mixing, when each column's largest is held fixed.
	Errors *mat.Dense
	// Outputs are the standardised sources in the samples that were fitted.
	Outputs samples.Matrix
}

// Signals separates the independent sources of a recording, whose samples are in the order of time.
func Signals(x samples.Reader, settings Settings, rng *rand.Rand) (Separation, error) {
	selected := selectRuns(x, rng)
	reduced, err := reduce(x, &selected, settings, rng)
	if err != nil {
		return Separation{}, err
	}
	s, models, err := reduced.separate(selected, settings.Objective, rng)
	if err == nil && selected.isPart {
		err = s.extend(x, models)
	}
	return s, err
}

// CountSignals returns the evidence on the number of sources in a recording, as Signals finds it.
func CountSignals(x samples.Reader, rng *rand.Rand) (Count, error) {
	selected := selectRuns(x, rng)
	reduced, err := reduce(x, &selected, Settings{}, rng)
	return reduced.count, err
}

// separate chooses a candidate for the objective, and fits it on the selected samples.
func (reduced reduction) separate(selected selection, objective Objective, rng *rand.Rand) (s Separation, _ *sourceModels, err error) {
	white := reduced.white
	// A glitch that is modest in its channel may still rule a weak component, so spikes are looked for again.
	r, spiked := withSpikesShrunk(linalg.Mul(white.Unmixing, reduced.channels.raw), selected.runs)
	if reduced.slow == slowDrift {
		r.filter()
	}
	chosen, err := r.bestTrial(r.candidates(objective, reduced.slow), rng)
	if err != nil {
		return s, nil, err
	}
	s.Objective, s.Filtered, s.Count = chosen.objective, chosen.filtered, reduced.count

	fitted, order := r.view(chosen.candidate)
	start := chosen.basis
	if order == 0 && len(fitted[0]) <= 2*firstSubsample(len(fitted)) {
		start = smoothStart(start, fitted)
	}
	b, converged, err := maximiseLikelihood(start, fitted, order, mostRounds)
	if err != nil {
		return s, nil, err
	}
	b, s.Outputs = b.withUnitOutputs(fitted)
	models := fitModels(s.Outputs, order)
	variances, gaussians := models.shareVariances(s.Outputs)
	widenTo(variances, b, chosen.basis, float64(chosen.samples)/float64(len(fitted[0])))
	if spiked || reduced.spiked {
		whole := newRecording(linalg.Mul(white.Unmixing, selected.x), selected.runs)
		if chosen.filtered {
			whole.filter()
		}
		b = sharpenBySpikes(b, whole.filtered, order, variances)
	}

	s.Basis = Basis{Mixing: product(white.Mixing, b.Mixing), Unmixing: product(b.Unmixing, white.Unmixing), Mean: reduced.channels.mean}
	s.Converged, s.Gaussians, s.Errors = converged, gaussians, standardErrors(s.Mixing, variances)
	return s, models, nil
}

// smoothStart moves b to the maximum of the likelihood of the centred x under FastICA's simple scores.
// On a short recording the adaptive densities of a trial follow the chance of its half, and would hold b at a shallow maximum.
func smoothStart(b Basis, x samples.Matrix) Basis {
	scaled, y := b.withUnitOutputs(x)
	scaled.Mean = make([]float64, len(x))
	moved, _, err := fitScores(y).maximise(scaled, x)
	if err != nil {
		return b
	}
	return moved
}

// sharpenBySpikes refits b, which was fitted with spikes shrunk, on x, which has them whole. The peaks of a true source
// move b within the variances of its shares, and make it more exact. Glitches move it further, and then b is kept.
func sharpenBySpikes(b Basis, x samples.Matrix, order int, variances samples.Matrix) Basis {
	// Two standard errors, squared.
	const mostMove = 4
	sharper, _, err := maximiseLikelihood(b, x, order, trialRounds)
	if err != nil {
		return b
	}
	shares := squaredShares(b, sharper)
	if !(total(shares) < mostMove*total(variances)) {
		return b
	}
	// The sources keep the scale that they have without their spikes, to which the variances refer.
	scales := make([]float64, len(shares))
	for i, row := range linalg.Rows(product(sharper.Unmixing, b.Mixing)) {
		scales[i] = 1 / row[i]
	}
	return sharper.scaled(scales)
}
