package nnls

import (
	"unblend/algo/internal/vec"
	"unblend/algo/samples"
)

// projectPair solves for two sources, x and y, in place. Where the free y is negative, x takes the value that it has
// with y held at zero, and likewise for y. Whatever is then negative is zero.
func projectPair(x, y []float64, covariance samples.Matrix) {
	slopeX, slopeY := covariance[0][1]/covariance[1][1], covariance[0][1]/covariance[0][0]
	projectPairs(vec.Pairs(x), vec.Pairs(y), slopeX, slopeY)
	if last := len(x) - 1; last%2 == 0 {
		oddX, oddY := [][2]float64{{x[last]}}, [][2]float64{{y[last]}}
		projectPairs(oddX, oddY, slopeX, slopeY)
		x[last], y[last] = oddX[0][0], oddY[0][0]
	}
}

func projectPairs(xs, ys [][2]float64, slopeX, slopeY float64) {
	ys = ys[:len(xs)]
	a, b := vec.Splat(slopeX), vec.Splat(slopeY)
	var zero vec.F64
	for i := range xs {
		x, y := vec.Load(&xs[i]), vec.Load(&ys[i])
		x, y = vec.Select(y.Less(zero), x.Sub(a.Mul(y)), x), vec.Select(x.Less(zero), y.Sub(b.Mul(x)), y)
		vec.Select(x.Less(zero), zero, x).StoreArray(&xs[i])
		vec.Select(y.Less(zero), zero, y).StoreArray(&ys[i])
	}
}
