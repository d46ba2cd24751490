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

const (
	likelihoodSteps = 100
	// noiseShare is the error at which the ascent stops, as a share of the error that sampling leaves anyway.
	noiseShare = 0.1
	// flattest bounds the curvature from below. It is zero along a rotation of two Gaussian sources.
	flattest = 0.02
)

// likelihood is that of independent sources with given scores.
type likelihood struct {
	scores []score
	// stiffness is E[ψ′(y)·y²] of each source.
	stiffness []float64
}

// likelihoodOf fits a score to each row of the standardised y.
func likelihoodOf(y samples.Matrix) (l likelihood) {
	room := make([]float64, len(y[0]))
	for _, row := range y {
		s := fitScore(row, room)
		l.scores, l.stiffness = append(l.scores, s), append(l.stiffness, s.stiffness(row, room))
	}
	return l
}

// maximise moves b to the likelihood's maximum over x, which it reads once a step.
// Unlike the fixed-point iteration it does not force the sources' sample correlation to zero, which costs accuracy.
func (l likelihood) maximise(b Basis, x samples.Reader) (_ Basis, converged bool, err error) {
	n := len(l.scores)
	_, count := x.Dims()
	w := linalg.Identity(n)
	result := descent.Minimise(l.objective(b, x), w.RawMatrix().Data, descent.Settings{
		Steps: likelihoodSteps, Reach: 0.5, Precondition: l.precondition,
		Tolerance: noiseShare * float64(n*n) / float64(2*count),
	})
	b, err = b.then(w)
	return b, result.Converged, err
}

// extend takes b from the likelihood's maximum over so many drawn samples to that over all of x. If the way is no longer
// than chance makes it, one Newton step covers it, and x is read only once. Otherwise it is far.
func (l likelihood) extend(b Basis, x samples.Reader, drawn int) (_ Basis, converged, far bool, err error) {
	n := len(l.scores)
	w, gradient := linalg.Identity(n), make([]float64, n*n)
	l.objective(b, x)(w.RawMatrix().Data, gradient)
	step := slices.Clone(gradient)
	l.precondition(step)
	// By chance the product is about χ² of n² degrees, over the samples drawn.
	if !(kernel.Dot(step, gradient)*float64(drawn) < float64(2*n*n+20)) {
		b, converged, err = l.maximise(b, x)
		return b, converged, true, err
	}
	kernel.AddScaled(w.RawMatrix().Data, step, -1)
	b, err = b.then(w)
	return b, true, false, err
}

// objective is the mean negative log-likelihood of x as a function of the square matrix that follows b.
func (l likelihood) objective(b Basis, x samples.Reader) descent.Objective {
	n := len(l.scores)
	room := samples.NewMatrix(2*n, samples.BlockLen(x))
	return func(entries, gradient []float64) float64 {
		w := mat.NewDense(n, n, entries)
		inverse, err := linalg.PseudoInverse(w)
		if err != nil {
			return math.Inf(1)
		}
		moved := Basis{Unmixing: product(w, b.Unmixing), Mean: b.Mean}
		relative := mat.NewDense(n, n, nil)
		total, count, sums := 0.0, 0.0, linalg.Rows(relative)
		for _, block := range samples.Blocks(x) {
			block = samples.Present(block)
			both := room.Slice(0, len(block[0]))
			y, scored := both[:n], both[n:]
			moved.project(y, block)
			for i, s := range l.scores {
				total += s.apply(scored[i], y[i])
			}
			kernel.AddCross(sums, scored, y)
			count += float64(len(block[0]))
		}
		// The gradient is (E[ψ(y)·yᵀ] − I)·w⁻ᵀ.
		for i, row := range sums {
			kernel.Affine(row, row, 1/count, 0)
			row[i]--
		}
		clear(gradient)
		kernel.AddCross(linalg.Rows(mat.NewDense(n, n, gradient)), sums, linalg.Rows(inverse))
		logDet, _ := mat.LogDet(w)
		return total/count - logDet
	}
}

// precondition solves with the Hessian that independent sources would give, which joins entry (i, j) to (j, i) only.
func (l likelihood) precondition(v []float64) {
	n := len(l.scores)
	for i, s := range l.scores {
		v[i*n+i] /= 1 + l.stiffness[i]
		for j, other := range l.scores[:i] {
			a, b := s.slope+flattest, other.slope+flattest
			p, q := v[i*n+j], v[j*n+i]
			v[i*n+j], v[j*n+i] = (b*p-q)/(a*b-1), (a*q-p)/(a*b-1)
		}
	}
}
