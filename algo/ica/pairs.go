package ica

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// pairSamples are enough to show a pair that is still mixed.
	pairSamples = 2048
	// slightDependence is about what crosstalk of −25 dB leaves. Less is not worth a rotation.
	slightDependence = 0.01
	// The dependence of an independent pair, times the samples, is about χ² with nine degrees of freedom, and stays below this.
	chanceDependence = 40
	// A pair is tried at so many angles within a right angle. The likelihood finishes from the nearest.
	pairAngles = 6
	// leastGain is the rise in nongaussianity that is worth another round. Sampling alone gives less.
	leastGain = 0.1
)

// rotatePairs returns the rotation that turns the most dependent pairs of the white y to where they are least Gaussian,
// or nil if that gains nothing. The fixed-point iteration sees one feature of a distribution, and stops on mixtures of
// sources that differ from a Gaussian in others, such as skewed ones with two modes.
func rotatePairs(y samples.Matrix) *mat.Dense {
	y = samples.EvenSubsample(y, pairSamples)
	n, count := y.Dims()
	rotation, rotated := linalg.Identity(n), false
	dependence := slices.Concat(pairDependence(y)...)
	rows, room := linalg.Rows(rotation), make([]float64, count)
	for range n {
		pair := floats.MaxIdx(dependence)
		if !isClearDependence(dependence[pair], count) {
			break
		}
		i, j := pair/n, pair%n
		dependence[pair] = 0
		var values [pairAngles]float64
		sin, cos := math.Sincos(math.Pi / 2 / pairAngles)
		a, b := slices.Clone(y[i]), slices.Clone(y[j])
		for angle := range values {
			values[angle] = nongaussianity(fitScore(a, room), fitScore(b, room))
			kernel.Rotate(a, b, cos, sin)
		}
		best := floats.MaxIdx(values[:])
		if values[best] > values[0]+leastGain {
			sin, cos = math.Sincos(float64(best) * math.Pi / 2 / pairAngles)
			kernel.Rotate(y[i], y[j], cos, sin)
			kernel.Rotate(rows[i], rows[j], cos, sin)
			rotated = true
		}
	}
	if !rotated {
		return nil
	}
	return rotation
}

// isClearDependence reports whether a pair's dependence in so many samples is neither slight nor chance.
func isClearDependence(dependence float64, count int) bool {
	return dependence > slightDependence+chanceDependence/float64(count)
}

// nongaussianity sums the logarithms of the sources' Fisher information. Mixing independent sources lowers it.
func nongaussianity(scores ...score) (total float64) {
	for _, s := range scores {
		total += math.Log1p(s.excess)
	}
	return total
}

// pairDependence returns, below the diagonal, how dependent each pair of the standardised y is: the summed squared correlations
// of the outputs and of bounded odd and even functions of them. These stand in for cumulants, which a few samples can rule.
func pairDependence(y samples.Matrix) samples.Matrix {
	n, count := y.Dims()
	features, dependence := samples.NewMatrix(3*n, count), samples.NewMatrix(n, n)
	for i, row := range y {
		odd, even := features[3*i+1], features[3*i+2]
		copy(features[3*i], row)
		kernel.SoftSign(odd, row, 0, 1)
		kernel.Product(even, odd, odd)
		kernel.AddScaled(odd, row, -kernel.Dot(odd, row)/float64(count))
	}
	linalg.Centre(features)
	// On a source of two values the functions are lines, and all that is left of them is the slightest leak.
	const leastVariance = 0.003
	moments := linalg.Moments(features)
	for a := range 3 * n {
		for b := range a - a%3 {
			covariance := moments.At(a, b)
			dependence[a/3][b/3] += covariance * covariance / ((moments.At(a, a) + leastVariance) * (moments.At(b, b) + leastVariance))
		}
	}
	return dependence
}
