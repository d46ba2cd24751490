package ica

import (
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// Result is a linear separation.
type Result struct {
	Basis
	// Converged is false if the fit stopped at its iteration cap.
	Converged bool
	// Gaussians counts the sources that look Gaussian, and that nothing else tells apart. Two or more such may still be mixed.
	Gaussians int
}

const (
	// The first subsample has at least leastSubsample samples, and subsamplePerSource for each source.
	// That separates clearly non-Gaussian sources to about −25 dB, from where Newton steps converge.
	leastSubsample     = 4096
	subsamplePerSource = 256
	// Of a long input it has one sample in subsampleStride, so that one step over all of them reaches their accuracy.
	subsampleStride = 96
	// A subsample that leaves two sources looking Gaussian is made subsampleGrowth times larger.
	subsampleGrowth = 8
	// mostSubsampleValues bounds a subsample's memory to 8 MB, unless the first needs more.
	mostSubsampleValues = 1 << 20
	// mostPairRounds bounds the rounds in which dependent pairs are rotated. One is nearly always enough.
	mostPairRounds = 5
)

func firstSubsample(n int) int { return max(leastSubsample, subsamplePerSource*n) }

// FastICA separates n independent sources, or for n = 0 as many as x has dimensions.
//
// It runs the fixed-point iteration on a subsample, and on a larger one while two sources look Gaussian.
// Then it fits each source a score function, and maximises the likelihood over all of x.
func FastICA(x samples.Reader, n int, rng *rand.Rand) (Result, error) {
	channels, count := x.Dims()
	first := max(firstSubsample(n), min(count/subsampleStride, mostSubsampleValues/channels))
	for limit := first; ; limit *= subsampleGrowth {
		subsample := samples.Subsample(x, limit, rng)
		size := len(subsample[0])
		ordinary := survey.WithoutSpikes(subsample)
		r, l, err := fitSubsample(subsample, n, rng)

		whole := size < limit || limit == count
		canGrow := !whole && subsampleGrowth*limit*channels <= mostSubsampleValues
		if canGrow && (err != nil || r.Gaussians > 1) {
			continue
		}
		far := false
		if err == nil && !whole {
			r.Basis, r.Converged, far, err = l.extend(r.Basis, x, size)
		}
		// A far move suggests spikes that the subsample missed.
		if err == nil && (far || len(ordinary[0]) < size) {
			r = despiteSpikes(r, ordinary, rng)
		}
		return r, err
	}
}

// despiteSpikes returns r, unless it leaves the ordinary samples dependent and a fit to those alone removes most of that.
func despiteSpikes(r Result, ordinary samples.Matrix, rng *rand.Rand) Result {
	const mostLeft = 0.25
	if len(ordinary[0]) == 0 {
		return r
	}
	few := samples.EvenSubsample(ordinary, pairSamples)
	worst := func(b Basis) float64 {
		return slices.Max(slices.Concat(pairDependence(standardised(b.Components(few)))...))
	}
	before := worst(r.Basis)
	if !isClearDependence(before, len(few[0])) {
		return r
	}
	_, n := r.Mixing.Dims()
	other, _, err := fitSubsample(ordinary, n, rng)
	if err == nil && worst(other.Basis) < mostLeft*before {
		return other
	}
	return r
}

// fitSubsample separates samples that are in memory, none missing. It centres them in place.
func fitSubsample(x samples.Matrix, n int, rng *rand.Rand) (r Result, l fixedScores, err error) {
	r.Basis, err = fixedPoint(x, n, fixedPointSteps, rng)
	if err != nil {
		return r, l, err
	}
	mean := r.Mean
	r.Mean = make([]float64, len(x))
	for round := 1; ; round++ {
		y := linalg.Mul(r.Unmixing, x)
		rotation := rotatePairs(y)
		if rotation == nil || round == mostPairRounds {
			l = fitScores(y)
			r.Gaussians = l.gaussians(y)
			break
		}
		r.Basis, err = r.then(rotation)
		if err == nil {
			r.Basis, _, err = fitScores(linalg.Mul(rotation, y)).maximise(r.Basis, x)
		}
		if err == nil {
			r.Basis, err = r.whitened(x)
		}
		if err != nil {
			return r, l, err
		}
	}
	r.Basis, r.Converged, err = l.maximise(r.Basis, x)
	r.Mean = mean
	return r, l, err
}
