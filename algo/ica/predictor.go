package ica

import (
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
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

// autocovariances returns those of the centred y at the lags from 0 to order.
func autocovariances(y []float32, order int) []float64 {
	covariances := make([]float64, order+1)
	for lag := range covariances {
		covariances[lag] = kernel.Dot32(y[lag:], y) / float64(len(y))
	}
	return covariances
}

// errorFilter solves the Yule–Walker equations, and returns the filter that leaves the error of predicting a sample from
// those before it. Where there is no such prediction, it returns the filter that changes nothing.
func errorFilter(covariances []float64) filter {
	size := len(covariances)
	weights, newest, toeplitz := make(filter, size), make([]float64, size), mat.NewSymDense(size, nil)
	newest[size-1] = 1
	for i := range size {
		copy(toeplitz.RawSymmetric().Data[i*size+i:(i+1)*size], covariances)
		toeplitz.SetSym(i, i, (1+predictionFloor)*covariances[0])
	}
	var factors mat.Cholesky
	if size == 1 || !factors.Factorize(toeplitz) || factors.SolveVecTo(mat.NewVecDense(size, weights), mat.NewVecDense(size, newest)) != nil {
		return newest
	}
	kernel.Affine(weights, weights, 1/weights[size-1], 0)
	return weights
}

// powerWeights returns what each autocovariance of a signal adds to the power that f leaves of it.
func (f filter) powerWeights() []float64 {
	weights := make([]float64, len(f))
	for lag := range weights {
		weights[lag] = 2 * kernel.Dot(f[lag:], f)
	}
	weights[0] /= 2
	return weights
}

// apply returns y filtered, which is len(f) − 1 shorter. It is in room, unless f changes nothing.
func (f filter) apply(room, y []float32) []float32 {
	if len(f) == 1 {
		return y
	}
	shifted, filtered := make(singles, len(f)), room[:len(y)-len(f)+1]
	for lag := range shifted {
		shifted[lag] = y[lag:][:len(filtered)]
	}
	kernel.Mul32(singles{filtered}, [][]float64{f}, shifted)
	return filtered
}
