package ica

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// A statistic of noise stays within so many standard errors of its expected value.
	chanceErrors = 4
	// Noise may have this much autocorrelation beyond chance, which filters give it, and this much excess kurtosis.
	noiseAutocorrelation, noiseKurtosis = 0.05, 0.2
	// The variances of a noise floor may differ by this factor beyond chance, as those of sensors do.
	floorUnevenness = 3
	// The weakest source has this many times the variance of the floor. Where there is no such step, all may be sources.
	floorStep = 2
	// Rounding errors are uniform, not Gaussian. They are told from sources by a step of this size.
	roundingStep = 1000
	// ICA searches so many of a floor's components. The mixtures of different sources are seldom equally strong in more.
	searchedFloor = 8
	// spectrumSamples bounds the samples that the tests for noise look at.
	spectrumSamples = 1 << 14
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

// eigenspectrum is the principal components of centred samples, as far as they are more than rounding.
type eigenspectrum struct {
	variances []float64
	// components have unit variance. They may be fewer samples than the variances were measured on.
	components samples.Matrix
}

func eigenspectrumOf(x samples.Matrix) (e eigenspectrum, err error) {
	variances, axes, err := linalg.Principal(linalg.Moments(x))
	if err != nil {
		return e, err
	}
	e.variances = variances[:max(linalg.Rank(variances), 1)]
	few, _ := splitHalves(x, spectrumSamples)
	if len(x[0]) <= spectrumSamples {
		few = x
	}
	e.components = standardised(linalg.Mul(axes, few)[:len(e.variances)])
	return e, nil
}

// aboveFloor returns the number of components before a floor of noise. A floor is two or more components that are
// white, Gaussian and about equally strong, with a step above them. One such component alone may well be a source.
func (e eigenspectrum) aboveFloor(rng *rand.Rand) int {
	rank, count := len(e.variances), float64(len(e.components[0]))
	for n := 1; n < rank-1; n++ {
		floor := e.variances[n:]
		step := e.variances[n-1] / floor[0]
		// By the Marchenko–Pastur law, the largest variance of pure noise is at most this multiple of the median.
		aspect := float64(len(floor)) / count
		edge := (1 + math.Sqrt(aspect)) * (1 + math.Sqrt(aspect))
		if step < floorStep || floor[0] > floorUnevenness*edge*floor[len(floor)/2] || !isWhite(e.components[n:]) {
			continue
		}
		excess, _ := excessKurtosis(e.components[n:])
		isRounding := excess < 0 && step > roundingStep
		if isRounding || isGaussianAfter(e.components, n, rng) {
			return n
		}
	}
	return rank
}

// isGaussianAfter reports whether the white components y are Gaussian from the n-th on. Kurtosis does not settle that:
// each principal component of many sources is a sum of them all, and their kurtoses can cancel. So ICA looks too.
func isGaussianAfter(y samples.Matrix, n int, rng *rand.Rand) bool {
	if excess, tolerance := excessKurtosis(y[n:]); math.Abs(excess) > tolerance {
		return false
	}
	searched := min(len(y)-n, searchedFloor)
	x := samples.EvenSubsample(y[:n+searched], firstSubsample(n+searched))
	b, err := fixedPoint(x, len(x), dampedAfter, rng)
	// A search of several Gaussians may find one or two that look otherwise.
	return err == nil && Gaussians(linalg.Mul(b.Unmixing, x)) >= max(searched/2, min(searched, 2))
}

// stepAfter returns the ratio of the n-th variance to the next, which is infinite if that is only rounding.
func (e eigenspectrum) stepAfter(n int) float64 {
	switch {
	case n > len(e.variances):
		return 0
	case n == len(e.variances):
		return math.Inf(1)
	}
	return e.variances[n-1] / e.variances[n]
}

// holdsFastSignal reports whether the components, which have been high-pass filtered, are more than noise and the
// remains of slow waves. If they are not, what the filter took for drift was the sources.
func (e eigenspectrum) holdsFastSignal(rng *rand.Rand) bool {
	// Filtering once more leaves nearly all of a fast signal, and nearly nothing of a slow one.
	const leastKept = 0.1
	var fast samples.Matrix
	for i, row := range highPass(e.components) {
		if kernel.Dot(row, row) > leastKept*float64(len(row)) {
			fast = append(fast, e.components[i])
		}
	}
	return fast != nil && (!isWhite(fast) || !isGaussianAfter(fast, 0, rng))
}

// isWhite reports whether no row of the centred y is correlated with its own next few samples.
func isWhite(y samples.Matrix) bool {
	count := len(y[0])
	tolerance := noiseAutocorrelation + chanceErrors/math.Sqrt(float64(count))
	return !slices.ContainsFunc(y, func(row []float64) bool {
		return slices.ContainsFunc(testedLags, func(lag int) bool { return lag < count && math.Abs(autocorrelation(row, lag)) > tolerance })
	})
}

// excessKurtosis returns Mardia's measure for each dimension of the white y, and the most that noise would have.
// For any rotation of independent sources it is the mean of their excess kurtoses.
func excessKurtosis(y samples.Matrix) (excess, tolerance float64) {
	dimensions, count := float64(len(y)), float64(len(y[0]))
	squares := make([]float64, len(y[0]))
	kernel.WeightedSquares(squares, slices.Repeat([]float64{1}, len(y)), y)
	excess = kernel.Dot(squares, squares)/(count*dimensions) - (dimensions + 2)
	return excess, noiseKurtosis + chanceErrors*math.Sqrt(8*(dimensions+2)/(dimensions*count))
}

// countSources looks for a floor of noise in the recording as it is, and failing that in the filtered one, which is nil if there
// is no drift. If the number of sources is given, it only decides which of the two shows those sources better.
func countSources(raw eigenspectrum, filtered *eigenspectrum, given int, rng *rand.Rand) (c Count) {
	c.Sources = given
	if given == 0 {
		c.Sources = raw.aboveFloor(rng)
	}
	switch {
	case filtered == nil:
	case given > 0:
		c.BeyondDrift = given < len(raw.variances) && filtered.stepAfter(given) > floorStep*raw.stepAfter(given)
	case c.Sources == len(raw.variances):
		if n := filtered.aboveFloor(rng); n < len(filtered.variances) {
			c.Sources, c.BeyondDrift = n, true
		}
	}
	e := raw
	if c.BeyondDrift {
		e = *filtered
	}
	for _, variance := range e.variances {
		c.Strengths = append(c.Strengths, math.Sqrt(variance/e.variances[0]))
	}
	return c
}
