package ica

import (
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// predictionOrder is how many samples predict the next. It resolves four peaks in a spectrum.
	predictionOrder = 8
	// predictionFloor is the power of a white noise that the predictor takes every source to carry, as a share of the source's own.
	// Without it the errors of a smooth source are mostly its sensors' noise, and the fit separates that instead.
	predictionFloor = 0.05
)

// filter holds the weights of a sample and of those before it, the oldest first.
type filter []float64

// lagMoments returns the mean products of every order + 1 neighbouring samples of y, the oldest first.
func lagMoments(y []float64, order int) *mat.SymDense {
	count := len(y) - order
	moments := mat.NewSymDense(order+1, nil)
	for lag := range order + 1 {
		sum := kernel.Dot(y[:count], y[lag:])
		moments.SetSym(0, lag, sum/float64(count))
		for i := 0; i+lag < order; i++ {
			sum += y[count+i]*y[count+i+lag] - y[i]*y[i+lag]
			moments.SetSym(i+1, i+1+lag, sum/float64(count))
		}
	}
	return moments
}

// errorFilter returns the filter that leaves the error of the least-squares prediction of a sample from those before it.
// Where there is no such prediction, it returns the filter that changes nothing.
func errorFilter(moments *mat.SymDense) filter {
	order := moments.SymmetricDim() - 1
	weights, newest := make(filter, order+1), make([]float64, order+1)
	newest[order] = 1
	floored := mat.NewSymDense(order+1, nil)
	floored.CopySym(moments)
	for i := range weights {
		floored.SetSym(i, i, moments.At(i, i)+predictionFloor*moments.At(0, 0))
	}
	var factors mat.Cholesky
	if !factors.Factorize(floored) || factors.SolveVecTo(mat.NewVecDense(order+1, weights), mat.NewVecDense(order+1, newest)) != nil {
		return newest
	}
	kernel.Affine(weights, weights, 1/weights[order], 0)
	return weights
}

// power returns the mean square that f leaves of a signal with the given lagged moments.
func (f filter) power(moments *mat.SymDense) (power float64) {
	for i, weight := range f {
		for j, other := range f {
			power += weight * other * moments.At(i, j)
		}
	}
	return power
}

// apply sets dst, which is len(f) − 1 shorter than y, to y filtered.
func (f filter) apply(dst, y []float64) {
	shifted := make(samples.Matrix, len(f))
	for lag := range shifted {
		shifted[lag] = y[lag : lag+len(dst)]
	}
	kernel.Mul([][]float64{dst}, [][]float64{f}, shifted)
}
