package ica

import (
	"cmp"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// Basis joins channels and components: components = Unmixing · (x − Mean), and x ≈ Mean + Mixing · components.
type Basis struct {
	// Mixing is channels × components, and Unmixing is its left inverse.
	Mixing, Unmixing *mat.Dense
	// Mean has one entry a channel.
	Mean []float64
}

// mostComponents is how many principal components are examined where there are hundreds of channels.
// It leaves room for a floor of noise beyond the most sources that can be separated.
const mostComponents = 72

// components are centred samples with the principal axes of their channels, each times its gain.
// Those that are only rounding are left out.
type components struct {
	x, axes          samples.Matrix
	gains, variances []float64
}

func componentsOf(x samples.Matrix, gains []float64, wanted int) (components, error) {
	variances, axes, err := linalg.Leading(x, gains, wanted)
	if err != nil {
		return components{}, err
	}
	rank := linalg.Rank(variances)
	if rank == 0 {
		return components{}, fault.New(fault.RankDeficient, "The channels do not vary, so they hold no sources. Check the input and the mask.")
	}
	return components{x, linalg.Rows(axes)[:rank], gains, variances[:rank]}, nil
}

// white returns the basis of the n leading components, at unit variance. It has no Mean.
func (c components) white(n int) (Basis, error) {
	rank := len(c.variances)
	if n > rank {
		return Basis{}, fault.New(fault.RankDeficient,
			"The channels vary in only %d independent ways, so they cannot give %d sources. Ask for fewer sources, or add channels.", rank, n)
	}
	b := Basis{Mixing: mat.NewDense(len(c.x), n, nil), Unmixing: mat.NewDense(n, len(c.x), nil)}
	for i, axis := range c.axes[:n] {
		size := math.Sqrt(c.variances[i])
		for channel, v := range axis {
			b.Mixing.Set(channel, i, v/c.gains[channel]*size)
			b.Unmixing.Set(i, channel, v*c.gains[channel]/size)
		}
	}
	return b, nil
}

// whiten centres x in place, and returns its n leading principal components at unit variance.
// For n = 0 it takes all that are more than rounding.
func whiten(x samples.Matrix, n int) (Basis, error) {
	if err := checkLength(x, n); err != nil {
		return Basis{}, err
	}
	mean, gains, wanted := linalg.Centre(x), linalg.Ones(len(x)), cmp.Or(n, len(x))
	for channel, row := range x {
		// Where components are dropped the channels keep their sizes, for their noise is taken to be alike.
		power := kernel.Dot(row, row)
		if power > 0 && wanted >= len(x) {
			gains[channel] = 1 / math.Sqrt(power)
		}
	}
	c, err := componentsOf(x, gains, wanted)
	if err != nil {
		return Basis{}, err
	}
	b, err := c.white(cmp.Or(n, len(c.variances)))
	b.Mean = mean
	return b, err
}

func checkLength(x samples.Matrix, n int) error {
	count := len(x[0])
	if count <= max(n, 2) {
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
	y := samples.NewMatrix(b.sources(), len(x[0]))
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

func (b Basis) sources() int { return b.Unmixing.RawMatrix().Rows }

// tamed returns the centred components of x, with their spikes shrunk: a glitch that is modest in its channel may still rule
// a weak component.
func (b Basis) tamed(x samples.Matrix) samples.Matrix {
	z := linalg.Mul(b.Unmixing, x)
	survey.ShrinkSpikes(z)
	linalg.Centre(z)
	return z
}

// standardised brings each row of y to mean 0 and variance 1, in place, and returns y.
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
