package ica

import (
	"cmp"
	"math/rand/v2"

	"unblend/algo/samples"
)

// slowChange says what a recording's slow changes are.
type slowChange int

const (
	noSlowChange slowChange = iota
	// slowDrift lies under faster signals, and can be filtered out.
	slowDrift
	// slowSources are all that there is, apart from noise.
	slowSources
)

// reduction is a recording with its sources counted.
type reduction struct {
	// channels are the selected samples with their spikes shrunk, and spiked says that there were some.
	channels recording
	spiked   bool
	slow     slowChange
	count    Count
	// white gives the principal components that hold the sources.
	white Basis
}

// reduce counts the sources of x in the selected samples. If the count leaves something out, it adds to them any runs of x
// in which that is more than usual, and counts again.
func reduce(x samples.Reader, selected *selection, settings Settings, rng *rand.Rand) (reduction, error) {
	r, err := reduceSelected(*selected, settings, rng)
	if err != nil || !selected.isPart || settings.Sources > 0 || r.count.Sources == len(selected.x) {
		return r, err
	}
	starts := unexplainedRuns(x, r.white)
	if starts == nil {
		return r, nil
	}
	*selected = selected.withRuns(x, starts)
	return reduceSelected(*selected, settings, rng)
}

func reduceSelected(selected selection, settings Settings, rng *rand.Rand) (r reduction, err error) {
	if err := checkLength(selected.x, settings.Sources); err != nil {
		return r, err
	}
	r.channels, r.spiked = withSpikesShrunk(selected.x, selected.runs)
	raw, err := eigenspectrumOf(r.channels.raw)
	if err != nil {
		return r, err
	}
	filtered, err := r.examineSlowChange(raw, rng)
	if err != nil {
		return r, err
	}
	r.count = countSources(raw, filtered, settings.Sources, rng)

	x, most := r.channels.raw, cmp.Or(settings.MostSources, len(selected.x))
	if r.count.BeyondDrift {
		x = r.channels.filtered
	}
	n := min(r.count.Sources, most)
	if settings.Sources == 0 && n == len(raw.variances) && len(x) <= most {
		// With no floor all dimensions are kept, even those of channels in units too small to show beside the others.
		n = 0
	}
	r.white, err = whiten(x, n)
	if err != nil {
		return r, err
	}
	_, n = r.white.Mixing.Dims()
	r.count.Sources = max(r.count.Sources, n)
	return r, nil
}

// examineSlowChange sets r.slow. If that is drift, it returns the principal components of the channels without it.
func (r *reduction) examineSlowChange(raw eigenspectrum, rng *rand.Rand) (*eigenspectrum, error) {
	if len(r.channels.raw[0]) < leastTrialSamples || !drifts(raw.components) {
		r.slow = noSlowChange
		return nil, nil
	}
	r.channels.filter()
	filtered, err := eigenspectrumOf(r.channels.filtered)
	if err != nil || !filtered.holdsFastSignal(rng) {
		r.slow = slowSources
		return nil, err
	}
	r.slow = slowDrift
	return &filtered, nil
}
