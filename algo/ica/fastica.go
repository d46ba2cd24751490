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
	// Excess is, for each source, its Fisher information at unit variance less a Gaussian's: 0 for a Gaussian,
	// about 0.7 for Laplace's law and 2 for a uniform one.
	Excess []float64
	// Drawn is the number of samples that Excess was measured on.
	Drawn int
}

const (
	// The first draw has at least leastDraw samples, and drawPerSource for each source.
	leastDraw     = 4096
	drawPerSource = 256
	// mostDrawn bounds the values in a draw, unless the first needs more.
	mostDrawn = 1 << 20
)

// FastICA separates n independent sources, or for n = 0 as many as x has dimensions.
//
// It runs the fixed-point iteration on a draw of samples, and on a larger one while two sources look Gaussian.
// Then it fits each source a score function, and maximises the likelihood over all of x.
func FastICA(x samples.Reader, n int, rng *rand.Rand) (Result, error) {
	channels, count := x.Dims()
	for limit := max(leastDraw, drawPerSource*n); ; limit *= 8 {
		drawn := samples.Draw(x, limit, rng)
		whole := len(drawn[0]) < limit || limit == count
		r, l, err := fitDraw(drawn, n, rng)
		if last := whole || 8*limit*channels > mostDrawn; !last && (err != nil || r.Gaussians(1) > 1) {
			continue
		}
		if err == nil && !whole {
			r.Basis, r.Converged, err = l.maximise(r.Basis, x)
		}
		return r, err
	}
}

// fitDraw separates samples that are in memory, none missing. It centres them in place.
func fitDraw(x samples.Matrix, n int, rng *rand.Rand) (r Result, l likelihood, err error) {
	r.Drawn = len(x[0])
	if r.Basis, err = fixedPoint(x, n, fixedPointSteps, rng); err != nil {
		return r, l, err
	}
	mean := r.Mean
	r.Mean = make([]float64, len(x))
	l = likelihoodOf(linalg.Mul(r.Unmixing, x))
	r.Basis, r.Converged, err = l.maximise(r.Basis, x)
	r.Mean = mean
	for _, s := range l.scores {
		r.Excess = append(r.Excess, s.excess)
	}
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

// Gaussians counts the sources that chance could have made of Gaussian ones. Two or more such cannot be told apart.
// Neighbouring samples may be alike: redundancy is how many of those drawn are worth one independent sample.
func (r Result) Gaussians(redundancy float64) (count int) {
	// The search over n dimensions lifts a Gaussian's excess, times the samples, far above a χ² of one degree.
	chance := 20 + 6*float64(len(r.Excess))
	for _, excess := range r.Excess {
		if excess*float64(r.Drawn)/redundancy < chance {
			count++
		}
	}
	return count
}
