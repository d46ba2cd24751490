package ica

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// objective returns the mean negative log-likelihood, Σᵢ E[−log pᵢ] − log|det w|, as a function of a square matrix w that
// follows the unmixing base. measure is given the product of the two. It adds Σₜ scores·outputsᵀ to sums, and returns Σ −log p.
func objective(base *mat.Dense, measure func(sums [][]float64, unmixing *mat.Dense) (total float64, count int)) descent.Objective {
	n, _ := base.Dims()
	return func(entries, gradient []float64) float64 {
		w := mat.NewDense(n, n, entries)
		inverse, logDet := linalg.Inverse(linalg.Rows(w))
		relative := samples.NewMatrix(n, n)
		total, count := measure(relative, product(w, base))
		// The gradient is (E[ψ·yᵀ] − I)·w⁻ᵀ.
		for i, row := range relative {
			kernel.Affine(row, row, 1/float64(count), 0)
			row[i]--
		}
		copy(gradient, slices.Concat(linalg.Cross(relative, inverse)...))
		return total/float64(count) - logDet
	}
}

// withFixedScales holds the diagonal of f's matrix fixed. That only scales the sources, which freshly fitted densities undo.
func withFixedScales(f descent.Objective) descent.Objective {
	return func(entries, gradient []float64) float64 {
		value, n := f(entries, gradient), int(math.Sqrt(float64(len(entries))))
		for i := range n {
			gradient[i*n+i] = 0
		}
		return value
	}
}

// solvePairs solves, off the diagonal of the n × n matrix v, with the Hessian that independent sources would give.
// That has the given curvature in entry (i, j), and joins it only to (j, i), by 1.
func solvePairs(v []float64, n int, curvature func(i, j int) float64) {
	for i := range n {
		for j := range i {
			a, b, p, q := curvature(i, j), curvature(j, i), v[i*n+j], v[j*n+i]
			v[i*n+j], v[j*n+i] = (b*p-q)/(a*b-1), (a*q-p)/(a*b-1)
		}
	}
}

// newtonStep returns the n × n matrix that one Newton step from the identity leads to, if that step is no longer than chance makes
// it between a subsample of the given size and the whole. One step is then enough. Otherwise it returns the identity.
func newtonStep(f descent.Objective, precondition func([]float64), n, size int) (w *mat.Dense, isNear bool) {
	w, gradient := linalg.Identity(n), make([]float64, n*n)
	if !(f(w.RawMatrix().Data, gradient) < math.Inf(1)) {
		return w, false
	}
	step := slices.Clone(gradient)
	precondition(step)
	// By chance the distance is about χ² with n² degrees of freedom, which seldom passes twice its mean and a margin.
	const margin = 20
	distance := kernel.Dot(step, gradient) * float64(size)
	if !(distance < float64(2*n*n+margin)) {
		return w, false
	}
	kernel.AddScaled(w.RawMatrix().Data, step, -1)
	return w, true
}
