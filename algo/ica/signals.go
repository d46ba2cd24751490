package ica

import (
	"cmp"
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
func Signals(x samples.Reader, settings Settings, rng *rand.Rand) (s Separation, err error) {
	all, runs := readRuns(x, rng)
	if err := checkLength(all, settings.Sources); err != nil {
		return s, err
	}
	channels, spikedChannel := withSpikesShrunk(all, runs)
	white, slow, err := channels.reduce(settings, &s.Count, rng)
	if err != nil {
		return s, err
	}
	// A glitch that is modest in its channel may still rule a weak component, so spikes are looked for again.
	r, spikedComponent := withSpikesShrunk(linalg.Mul(white.Unmixing, channels.raw), runs)
	if slow != slowDrift {
		r.filtered = r.raw
	}
	chosen, err := r.bestTrial(r.candidates(settings.Objective, slow), rng)
	if err != nil {
		return s, err
	}
	s.Objective, s.Filtered = chosen.objective, chosen.filtered

	fitted, order := r.view(chosen.candidate)
	b, converged, err := maximiseLikelihood(chosen.basis, fitted, order, mostRounds)
	if err != nil {
		return s, err
	}
	b, s.Outputs = b.withUnitOutputs(fitted)
	variances, gaussians := shareVariances(s.Outputs, order)
	widenTo(variances, b, chosen.basis, float64(chosen.samples)/float64(len(fitted[0])))
	if spikedChannel || spikedComponent {
		whole, _ := newRecording(linalg.Mul(white.Unmixing, all), runs).view(chosen.candidate)
		b = sharpenBySpikes(b, whole, order, variances)
	}

	s.Basis = Basis{Mixing: product(white.Mixing, b.Mixing), Unmixing: product(b.Unmixing, white.Unmixing), Mean: channels.mean}
	s.Converged, s.Gaussians, s.Errors = converged, gaussians, standardErrors(s.Mixing, variances)
	return s, nil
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

// CountSignals returns the evidence on the number of sources in a recording, as Signals finds it.
func CountSignals(x samples.Reader, rng *rand.Rand) (c Count, err error) {
	all, runs := readRuns(x, rng)
	if err := checkLength(all, 0); err != nil {
		return c, err
	}
	r, _ := withSpikesShrunk(all, runs)
	_, _, err = r.reduce(Settings{}, &c, rng)
	return c, err
}

// slowChange says what a recording's slow changes are.
type slowChange int

const (
	noSlowChange slowChange = iota
	// slowDrift lies under faster signals, and can be filtered out.
	slowDrift
	// slowSources are all that there is, apart from noise.
	slowSources
)

// reduce counts the sources, and returns the principal components that hold them.
func (r recording) reduce(settings Settings, count *Count, rng *rand.Rand) (white Basis, slow slowChange, err error) {
	raw, err := eigenspectrumOf(r.raw)
	if err != nil {
		return white, slow, err
	}
	var filtered *eigenspectrum
	if len(r.filtered[0]) < len(r.raw[0]) && drifts(raw.components) {
		e, err := eigenspectrumOf(r.filtered)
		if err != nil {
			return white, slow, err
		}
		slow = slowSources
		if e.holdsFastSignal(rng) {
			slow, filtered = slowDrift, &e
		}
	}
	*count = countSources(raw, filtered, settings.Sources, rng)
	x, n := r.raw, min(count.Sources, cmp.Or(settings.MostSources, count.Sources))
	if count.BeyondDrift {
		x = r.filtered
	}
	if settings.Sources == 0 && n == len(raw.variances) && len(x) <= cmp.Or(settings.MostSources, len(x)) {
		// With no floor all dimensions are kept, even those of channels in units too small to show beside the others.
		n = 0
	}
	white, err = whiten(x, n)
	if err != nil {
		return white, slow, err
	}
	_, n = white.Mixing.Dims()
	count.Sources = max(count.Sources, n)
	return white, slow, nil
}
