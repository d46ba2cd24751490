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
	// Pairs are judged on tangleDraw samples, and tried if their entanglement is above chance and leastTangle.
	tangleDraw  = 2048
	leastTangle = 0.01
	// A pair is tried at every multiple of a right angle over turns.
	turns = 6
	// leastGain is the rise in nongaussianity that is worth another round.
	leastGain = 0.1
)

// untangle returns the rotation that turns the most dependent pairs of the white y to where they are least Gaussian,
// or nil if that gains nothing. The fixed-point iteration sees one feature of a law, and stops on mixtures of sources
// that differ from a Gaussian in others, such as skewed ones with two modes.
func untangle(y samples.Matrix) *mat.Dense {
	y = thinned(y, tangleDraw)
	n, count := y.Dims()
	w, tangles, turned := linalg.Identity(n), slices.Concat(entanglement(y)...), false
	rows, room := linalg.Rows(w), make([]float64, count)
	for range n {
		pair := floats.MaxIdx(tangles)
		if !(tangles[pair] > tangleBar(count)) {
			break
		}
		i, j := pair/n, pair%n
		tangles[pair] = 0
		var values [turns]float64
		sin, cos := math.Sincos(math.Pi / 2 / turns)
		a, b := slices.Clone(y[i]), slices.Clone(y[j])
		for turn := range values {
			values[turn] = nongaussianity(fitScore(a, room), fitScore(b, room))
			kernel.Rotate(a, b, cos, sin)
		}
		if best := floats.MaxIdx(values[:]); values[best] > values[0]+leastGain {
			sin, cos = math.Sincos(float64(best) * math.Pi / 2 / turns)
			kernel.Rotate(y[i], y[j], cos, sin)
			kernel.Rotate(rows[i], rows[j], cos, sin)
			turned = true
		}
	}
	if !turned {
		return nil
	}
	return w
}

// tangleBar is the entanglement of so many samples that is neither slight nor chance.
func tangleBar(count int) float64 { return leastTangle + 40/float64(count) }

// thinned returns a copy of up to limit evenly spaced samples of x.
func thinned(x samples.Matrix, limit int) samples.Matrix {
	places := make([]int, min(len(x[0]), limit))
	for i := range places {
		places[i] = i * len(x[0]) / len(places)
	}
	return x.Gather(places)
}

// nongaussianity sums the logarithms of the sources' Fisher information. Mixing independent sources lowers it.
func nongaussianity(scores ...score) (total float64) {
	for _, s := range scores {
		total += math.Log1p(s.excess)
	}
	return total
}

// entanglement returns, below the diagonal, how dependent each pair of the white y is: the summed squared correlations of
// the outputs and of bounded odd and even functions of them. These stand in for cumulants, which a few samples can rule.
func entanglement(y samples.Matrix) samples.Matrix {
	n, count := y.Dims()
	features, tangles := samples.NewMatrix(3*n, count), samples.NewMatrix(n, n)
	for i, row := range y {
		odd, even := features[3*i+1], features[3*i+2]
		copy(features[3*i], row)
		kernel.SoftSign(odd, row, 0, 1)
		kernel.Product(even, odd, odd)
		kernel.AddScaled(odd, row, -kernel.Dot(odd, row)/float64(count))
	}
	linalg.Centre(features)
	// On a source of two values the functions are lines, and all that is left of them is the slightest leak.
	const floor = 0.003
	moments := linalg.Moments(features)
	for a := range 3 * n {
		for b := range a - a%3 {
			tangles[a/3][b/3] += moments.At(a, b) * moments.At(a, b) / ((moments.At(a, a) + floor) * (moments.At(b, b) + floor))
		}
	}
	return tangles
}
