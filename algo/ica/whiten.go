package ica

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Basis joins channels and components: components = Unmixing · (x − Mean), and x ≈ Mean + Mixing · components.
type Basis struct {
	// Mixing is channels × components, and Unmixing is its left inverse.
	Mixing, Unmixing *mat.Dense
	// Mean has one entry a channel.
	Mean []float64
}

// whiten centres x in place, and returns its n leading principal components at unit variance.
// For n = 0 it takes all that are more than rounding.
func whiten(x samples.Matrix, n int) (Basis, error) {
	if count := len(x[0]); count <= max(n, 2) {
		return Basis{}, fault.New(fault.TooFewSamples, "%d samples are too few to tell whether sources are independent. Give more samples.", count)
	}
	b := Basis{Mean: linalg.Centre(x)}
	moments := linalg.Moments(x)
	scales := make([]float64, len(x))
	for c := range scales {
		// Where components are dropped the channels keep their sizes, for their noise is taken to be alike.
		if scales[c] = math.Sqrt(moments.At(c, c)); scales[c] == 0 || (0 < n && n < len(x)) {
			scales[c] = 1
		}
		for other := range c + 1 {
			moments.SetSym(c, other, moments.At(c, other)/scales[c]/scales[other])
		}
	}
	powers, axes, err := linalg.Principal(moments)
	if err != nil {
		return b, err
	}
	rank := linalg.Rank(powers)
	if n == 0 {
		n = max(rank, 1)
	}
	if n > rank {
		return b, fault.New(fault.RankDeficient,
			"The channels vary in only %d independent ways, so they cannot give %d sources. Ask for fewer sources, or add channels.", rank, n)
	}
	b.Mixing, b.Unmixing = mat.NewDense(len(x), n, nil), mat.NewDense(n, len(x), nil)
	for i, axis := range linalg.Rows(axes)[:n] {
		size := math.Sqrt(powers[i])
		for c, v := range axis {
			b.Mixing.Set(c, i, v*scales[c]*size)
			b.Unmixing.Set(i, c, v/scales[c]/size)
		}
	}
	return b, nil
}

// whitenDraw whitens x by a draw of its samples.
func whitenDraw(x samples.Reader, n int, rng *rand.Rand) (Basis, error) {
	return whiten(samples.Subsample(x, max(leastDraw, drawPerSource*n), rng), n)
}

// Components returns the components of x, which is not centred.
func (b Basis) Components(x samples.Matrix) samples.Matrix {
	y := samples.NewMatrix(b.Unmixing.RawMatrix().Rows, len(x[0]))
	b.project(y, x)
	return y
}

func (b Basis) project(dst, x samples.Matrix) {
	rows := linalg.Rows(b.Unmixing)
	kernel.Mul(dst, rows, x)
	for i, row := range dst {
		kernel.Affine(row, row, 1, -kernel.Dot(rows[i], b.Mean))
	}
}

// then returns the basis whose components are the square matrix w times those of b.
func (b Basis) then(w *mat.Dense) (Basis, error) {
	inverse, err := linalg.PseudoInverse(w)
	if err != nil {
		return b, err
	}
	return Basis{Mixing: product(b.Mixing, inverse), Unmixing: product(w, b.Unmixing), Mean: b.Mean}, nil
}

// whitened returns the basis nearest to b whose components of the centred x are white.
func (b Basis) whitened(x samples.Matrix) (Basis, error) {
	w, err := linalg.InverseRoot(linalg.Moments(linalg.Mul(b.Unmixing, x)))
	if err != nil {
		return b, err
	}
	return b.then(w)
}

// standardised brings each row of y to mean 0 and variance 1, in place.
func standardised(y samples.Matrix) samples.Matrix {
	linalg.Centre(y)
	for _, row := range y {
		kernel.Affine(row, row, math.Sqrt(float64(len(row))/kernel.Dot(row, row)), 0)
	}
	return y
}

func product(a mat.Matrix, b *mat.Dense) *mat.Dense {
	return linalg.Dense(linalg.Mul(a, linalg.Rows(b)))
}
