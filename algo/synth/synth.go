// Package synth draws seeded sources and mixtures whose truth is known.
//
// The examples imitate real data by drawing. Their numbers are sizes, colours and rates chosen for the look of the
// result, and nothing depends on them.
//
// Sources are sources × samples, and a mixing matrix is channels × sources.
package synth

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Rand returns the generator of a seed, the same one that a fit uses.
func Rand(seed uint64) *rand.Rand { return samples.Rand(seed) }

// Fill returns rows × count values from draw, such as rng.Float64 or rng.NormFloat64.
func Fill(rows, count int, draw func() float64) samples.Matrix {
	m := samples.NewMatrix(rows, count)
	for _, row := range m {
		for t := range row {
			row[t] = draw()
		}
	}
	return m
}

// MakePure gives each source one sample, at a random place, where all the others are zero.
func MakePure(sources samples.Matrix, rng *rand.Rand) {
	used := map[int]bool{}
	for len(used) < len(sources) {
		t := rng.IntN(len(sources[0]))
		if used[t] {
			continue
		}
		for other, row := range sources {
			if other != len(used) {
				row[t] = 0
			}
		}
		used[t] = true
	}
}

// PureUniform returns the sources of the projection pursuit paper's first experiment:
// uniform on [0, 1), each with one pure sample.
func PureUniform(sources, count int, rng *rand.Rand) samples.Matrix {
	s := Fill(sources, count, rng.Float64)
	MakePure(s, rng)
	return s
}

// GaussianMixing returns a channels × sources matrix of standard normal entries.
func GaussianMixing(channels, sources int, rng *rand.Rand) *mat.Dense {
	return linalg.Dense(Fill(channels, sources, rng.NormFloat64))
}

// Mix returns mixing times sources.
func Mix(mixing mat.Matrix, sources samples.Matrix) samples.Matrix {
	return linalg.Mul(mixing, sources)
}

// AddNoise adds white Gaussian noise to x, so that 10·log₁₀(signal power / noise power) is snr.
func AddNoise(x samples.Matrix, snr float64, rng *rand.Rand) {
	power := 0.0
	for _, row := range x {
		power += kernel.Dot(row, row) / float64(len(row)*len(x))
	}
	deviation := math.Sqrt(power * math.Pow(10, -snr/10))
	for _, row := range x {
		for t := range row {
			row[t] += deviation * rng.NormFloat64()
		}
	}
}
