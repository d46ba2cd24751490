package separate

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

var coneMethod = Method{
	Name:     "cone",
	Label:    "Cone",
	Summary:  "Fits noisy mixtures of nonnegative sources, which may overlap and need not be anywhere alone.",
	Revision: 1,
	fit:      fitCone,
}

// fitCone finds the smallest cone that holds the samples, with a quadratic cost on those left outside.
func fitCone(p *problem) (*solution, error) {
	subspace, n, err := p.subspace()
	if err != nil {
		return nil, err
	}
	whitener, err := subspace.Whitener(n)
	if err != nil {
		return nil, err
	}
	x := samples.Draw(p.x, 8192, p.rng)
	y := linalg.Mul(whitener, x)
	count := float64(len(y[0]))
	w, mean := mat.NewDense(n, n, nil), make([]float64, n)
	for i, row := range y {
		mean[i] = kernel.Sum(row) / count
	}
	for i, row := range linalg.Rows(w) {
		copy(row, mean)
		row[i] += 0.1
	}
	for _, penalty := range []float64{10, 300} {
		descent.Minimise(func(flat, gradient []float64) float64 {
			at, slope := mat.NewDense(n, n, flat), mat.NewDense(n, n, gradient)
			if slope.Inverse(at.T()) != nil {
				return math.Inf(1)
			}
			slope.Scale(-1, slope)
			value, _ := mat.LogDet(at)
			value = -value
			s := linalg.Mul(at, y)
			for _, row := range s {
				for t, v := range row {
					below := min(v, 0)
					value += (v + penalty*below*below) / count
					row[t] = (1 + 2*penalty*below) / count
				}
			}
			kernel.AddCross(linalg.Rows(slope), s, y)
			return value
		}, w.RawMatrix().Data, descent.Settings{Steps: 300, Tolerance: 1e-7})
	}
	var unmixing mat.Dense
	if err := unmixing.Inverse(w); err != nil {
		return nil, err
	}
	columns := samples.NewMatrix(len(x), n)
	kernel.AddCross(columns, x, y)
	var gram, mixing mat.Dense
	if err := gram.Solve(linalg.Moments(y), &unmixing); err != nil {
		return nil, err
	}
	mixing.Mul(linalg.Dense(columns), &gram)
	return &solution{method: "cone", mixing: &mixing, nonnegative: true}, nil
}
