package ica

import (
	"math/rand/v2"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Result is a linear separation.
type Result struct {
	Basis
	// Converged is false if the fit stopped at its iteration cap.
	Converged bool
	// Gaussians counts the sources that chance could have made of Gaussian ones. Two or more such cannot be told apart.
	Gaussians int
}

const (
	// The first draw has at least leastDraw samples, and drawPerSource for each source.
	leastDraw     = 4096
	drawPerSource = 256
	// Of a long input it has one sample in drawnShare, so that one step over all of them reaches their accuracy.
	drawnShare = 96
	// mostRounds bounds the rounds of untangling.
	mostRounds = 5
	// mostDrawn bounds the values in a draw, unless the first needs more.
	mostDrawn = 1 << 20
)

// FastICA separates n independent sources, or for n = 0 as many as x has dimensions.
//
// It runs the fixed-point iteration on a draw of samples, and on a larger one while two sources look Gaussian.
// Then it fits each source a score function, and maximises the likelihood over all of x.
func FastICA(x samples.Reader, n int, rng *rand.Rand) (Result, error) {
	channels, count := x.Dims()
	for limit := max(leastDraw, drawPerSource*n, min(count/drawnShare, mostDrawn/channels)); ; limit *= 8 {
		drawn := samples.Subsample(x, limit, rng)
		whole, calm := len(drawn[0]) < limit || limit == count, withoutSpikes(drawn)
		r, l, err := fitDraw(drawn, n, rng)
		if last := whole || 8*limit*channels > mostDrawn; !last && (err != nil || r.Gaussians > 1) {
			continue
		}
		far := false
		if err == nil && !whole {
			r.Basis, r.Converged, far, err = l.extend(r.Basis, x, len(drawn[0]))
		}
		if err == nil && (far || len(calm[0]) < len(drawn[0])) {
			r = despiteSpikes(r, calm, rng)
		}
		return r, err
	}
}

// fitDraw separates samples that are in memory, none missing. It centres them in place.
func fitDraw(x samples.Matrix, n int, rng *rand.Rand) (r Result, l likelihood, err error) {
	if r.Basis, err = fixedPoint(x, n, fixedPointSteps, rng); err != nil {
		return r, l, err
	}
	mean := r.Mean
	r.Mean = make([]float64, len(x))
	for round := 1; ; round++ {
		y := linalg.Mul(r.Unmixing, x)
		w := untangle(y)
		if w == nil || round == mostRounds {
			l = likelihoodOf(y)
			r.Gaussians = l.gaussians(y)
			break
		}
		if r.Basis, err = r.then(w); err == nil {
			r.Basis, _, err = likelihoodOf(linalg.Mul(w, y)).maximise(r.Basis, x)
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

// fixedPoint is FastICA's first step alone, on samples that are in memory, none missing: white components,
// as far from Gaussian as they can be. It centres x in place.
func fixedPoint(x samples.Matrix, n, steps int, rng *rand.Rand) (Basis, error) {
	b, err := whiten(x, n)
	if err != nil {
		return b, err
	}
	w, err := rotate(linalg.Mul(b.Unmixing, x), steps, rng)
	if err != nil {
		return b, err
	}
	return b.then(w)
}
