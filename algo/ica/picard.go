package ica

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Picard separates n independent sources by the likelihood of x, whose samples may be in any order and have none missing.
// For n = 0 it finds as many as x has dimensions. If start (channels × n) is not nil, the search begins at that mixing matrix,
// and the sources keep its order. Picard leaves x as it is.
func Picard(x samples.Matrix, n int, start *mat.Dense, rng *rand.Rand) (r Result, err error) {
	x = samples.ReadAll(x)
	if start != nil {
		_, n = start.Dims()
	}
	white, err := whiten(x, n)
	if err != nil {
		return r, err
	}
	z := linalg.Mul(white.Unmixing, x)
	var b Basis
	if start == nil {
		b, err = startingBasis(z, rng)
	} else {
		b.Mixing = product(white.Unmixing, start)
		b.Unmixing, err = linalg.PseudoInverse(b.Mixing)
	}
	if err != nil {
		return r, err
	}
	b, r.Converged, err = maximiseLikelihood(b, z, 0, mostRounds)
	if err != nil {
		return r, err
	}
	r.Gaussians = Gaussians(linalg.Mul(b.Unmixing, samples.EvenSubsample(z, spectrumSamples)))
	r.Basis, err = white.then(b.Unmixing)
	return r, err
}
