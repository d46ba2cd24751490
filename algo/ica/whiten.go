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
	if err := checkLength(x, n); err != nil {
		return Basis{}, err
	}
	b := Basis{Mean: linalg.Centre(x)}
	moments := linalg.Moments(x)
	scales := make([]float64, len(x))
	for c := range scales {
		// Where components are dropped the channels keep their sizes, for their noise is taken to be alike.
		scales[c] = math.Sqrt(moments.At(c, c))
		if scales[c] == 0 || (0 < n && n < len(x)) {
			scales[c] = 1
		}
		for other := range c + 1 {
			moments.SetSym(c, other, moments.At(c, other)/scales[c]/scales[other])
		}
	}
	eigenvalues, axes, err := linalg.Principal(moments)
	if err != nil {
		return b, err
	}
	rank := linalg.Rank(eigenvalues)
	if n == 0 {
		n = max(rank, 1)
	}
	if n > rank {
		return b, fault.New(fault.RankDeficient,
			"The channels vary in only %d independent ways, so they cannot give %d sources. Ask for fewer sources, or add channels.", rank, n)
	}
	b.Mixing, b.Unmixing = mat.NewDense(len(x), n, nil), mat.NewDense(n, len(x), nil)
	for i, axis := range linalg.Rows(axes)[:n] {
		size := math.Sqrt(eigenvalues[i])
		for c, v := range axis {
			b.Mixing.Set(c, i, v*scales[c]*size)
			b.Unmixing.Set(i, c, v/scales[c]/size)
		}
	}
	return b, nil
}

func checkLength(x samples.Matrix, n int) error {
	if count := len(x[0]); count <= max(n, 2) {
		return fault.New(fault.TooFewSamples, "%d samples are too few to tell whether sources are independent. Give more samples.", count)
	}
	return nil
}

// whitenSubsample whitens x by a subsample.
func whitenSubsample(x samples.Reader, n int, rng *rand.Rand) (Basis, error) {
	return whiten(samples.Subsample(x, firstSubsample(n), rng), n)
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

// scaled returns the basis whose components are those of b, each times its factor.
func (b Basis) scaled(factors []float64) Basis {
	mixing := mat.DenseCopyOf(b.Mixing)
	mixing.Apply(func(_, j int, v float64) float64 { return v / factors[j] }, mixing)
	return Basis{Mixing: mixing, Unmixing: linalg.ScaleRows(mat.DenseCopyOf(b.Unmixing), factors), Mean: b.Mean}
}

// withUnitOutputs returns b scaled so that its components of x have unit variance, and those components, centred.
func (b Basis) withUnitOutputs(x samples.Matrix) (Basis, samples.Matrix) {
	y := linalg.Mul(b.Unmixing, x)
	return b.scaled(standardise(y)), y
}

// whitened returns the basis nearest to b whose components of the centred x are white.
func (b Basis) whitened(x samples.Matrix) (Basis, error) {
	w, err := linalg.InverseRoot(linalg.Moments(linalg.Mul(b.Unmixing, x)))
	if err != nil {
		return b, err
	}
	return b.then(w)
}

// standardise brings each row of y to mean 0 and variance 1, in place. It returns the factors that it scaled them by.
func standardise(y samples.Matrix) []float64 {
	linalg.Centre(y)
	scales := make([]float64, len(y))
	for i, row := range y {
		scales[i] = math.Sqrt(float64(len(row)) / kernel.Dot(row, row))
		kernel.Affine(row, row, scales[i], 0)
	}
	return scales
}

// standardised is standardise as an expression: it returns y.
func standardised(y samples.Matrix) samples.Matrix {
	standardise(y)
	return y
}

func product(a mat.Matrix, b *mat.Dense) *mat.Dense {
	return linalg.Dense(linalg.Mul(a, linalg.Rows(b)))
}
