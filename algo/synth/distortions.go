package synth

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Distortions are rising curves for a channel of unit variance: one that saturates, one that expands,
// an exponential and a root.
var Distortions = [...]func(z float64) float64{
	math.Tanh,
	func(z float64) float64 { return z + 0.5*z*z*z },
	func(z float64) float64 { return math.Exp(0.8 * z) },
	func(z float64) float64 { return math.Copysign(math.Pow(math.Abs(z), 0.6), z) },
}

// Bend brings each channel of x to unit variance and passes it through a distortion, in place.
// The channels take the distortions in turn, from the one numbered first.
func Bend(x samples.Matrix, first int) samples.Matrix {
	for c, row := range x {
		deviation := math.Sqrt(kernel.Variance(row))
		for t, v := range row {
			row[t] = Distortions[(first+c)%len(Distortions)](v / deviation)
		}
	}
	return x
}

// CrosstalkMixing returns an n × n matrix with ones on its diagonal and 0.3 to 0.6, of either sign, elsewhere.
// Its condition number is at most 5, or 1.25·n if that is more.
func CrosstalkMixing(n int, rng *rand.Rand) *mat.Dense {
	for {
		rows := Fill(n, n, func() float64 { return math.Copysign(0.3+0.3*rng.Float64(), rng.NormFloat64()) })
		for i, row := range rows {
			row[i] = 1
		}
		if mixing := linalg.Dense(rows); mat.Cond(mixing, 2) <= max(5, 1.25*float64(n)) {
			return mixing
		}
	}
}

// Uniform returns a draw, for Fill, from the uniform distribution on [−1, 1).
func Uniform(rng *rand.Rand) func() float64 { return func() float64 { return 2*rng.Float64() - 1 } }

// Laplace returns a draw, for Fill, from the Laplace distribution of variance 2.
func Laplace(rng *rand.Rand) func() float64 {
	return func() float64 { return rng.ExpFloat64() - rng.ExpFloat64() }
}
