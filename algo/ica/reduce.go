package ica

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// Count is the evidence on the number of sources.
type Count struct {
	// Strengths are the amplitudes of the principal components, largest first and relative to the first.
	Strengths []float64
	// Sources is how many of them stand above a floor of noise: all, if there is none.
	Sources int
	// BeyondDrift says that these are the components once drift is filtered out. As recorded, the rest is more than noise.
	BeyondDrift bool
}

func (c components) aboveFloor() int {
	return survey.SignalsAboveFloor(stretches(c.x, testedSamples), c.axes, c.variances)
}

// stepAfter returns the ratio of the n-th variance to the next, which is infinite if that is only rounding.
func (c components) stepAfter(n int) float64 {
	padded := slices.Concat(c.variances, make([]float64, n))
	return padded[n-1] / (padded[n] + math.SmallestNonzeroFloat64)
}

// reduction is a recording with its sources counted.
type reduction struct {
	// selected is centred, and has its spikes shrunk. filtered is the same without drift, or nil.
	selected selection
	spikes   survey.Spikes
	filtered samples.Matrix
	// isSlow says that the recording holds nothing but slow change and noise, so that it must not be filtered.
	isSlow bool
	count  Count
	// white gives the principal components that hold the sources.
	white Basis
}

// reduce counts the sources of x in the selected samples. If the count leaves something out, it adds to them any runs of x
// in which that is more than usual, and counts again.
func reduce(x samples.Reader, settings Settings, rng *rand.Rand) (reduction, error) {
	selected := selectRuns(x, rng)
	r, err := reduceSelected(selected, settings)
	if err != nil || !selected.isPart || settings.Sources > 0 || r.count.Sources == len(selected.x) {
		return r, err
	}
	starts := unexplainedRuns(x, r.white, rng)
	if starts == nil {
		return r, nil
	}
	return reduceSelected(readRuns(x, slices.Concat(selected.starts, starts)), settings)
}

// reduceSelected spoils the selected samples.
func reduceSelected(selected selection, settings Settings) (r reduction, err error) {
	if err := checkLength(selected.x, settings.Sources); err != nil {
		return r, err
	}
	r.selected, r.spikes = selected, survey.ShrinkSpikes(selected.x)
	mean, ones := linalg.Centre(selected.x), linalg.Ones(len(selected.x))
	raw, err := componentsOf(selected.x, ones, mostComponents)
	if err != nil {
		return r, err
	}
	counted, n := raw, settings.Sources
	if n == 0 {
		n = raw.aboveFloor()
	}
	if len(raw.x[0]) >= leastTrialSamples && raw.drifts() {
		filtered, err := componentsOf(selected.withoutDrift(), ones, mostComponents)
		if err != nil {
			return r, err
		}
		r.isSlow = !filtered.holdsFastSignal()
		if !r.isSlow {
			r.filtered = filtered.x
			n, r.count.BeyondDrift = countBeyondDrift(raw, filtered, n, settings.Sources > 0)
		}
		if r.count.BeyondDrift {
			counted = filtered
		}
	}
	for _, variance := range counted.variances {
		r.count.Strengths = append(r.count.Strengths, math.Sqrt(variance/counted.variances[0]))
	}

	rank, most := len(counted.variances), cmp.Or(settings.MostSources, len(mean))
	if n >= rank && rank < len(mean) && len(mean) <= max(most, n) {
		// With no floor all dimensions are kept, even those of channels in units too small to show beside the others.
		r.white, err = whiten(counted.x, settings.Sources)
	} else {
		r.white, err = counted.white(min(n, most))
	}
	if err == nil {
		r.white.Mean, r.count.Sources = mean, max(n, r.white.sources())
	}
	return r, err
}

// countBeyondDrift looks for a floor of noise in the filtered recording, if the raw one, which seems to have n sources, has none.
// If n was given, it only decides which of the two shows those sources better.
func countBeyondDrift(raw, filtered components, n int, isGiven bool) (_ int, isFiltered bool) {
	if isGiven {
		return n, n < len(raw.variances) && filtered.stepAfter(n) > survey.FloorStep*raw.stepAfter(n)
	}
	if n == len(raw.variances) {
		fewer := filtered.aboveFloor()
		if fewer < len(filtered.variances) {
			return fewer, true
		}
	}
	return n, false
}
