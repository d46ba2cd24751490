package ica

import (
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// likelihoodSteps bounds the descent under fixed scores.
const likelihoodSteps = 100

// fixedScores is the likelihood of independent sources whose score functions are given. FastICA ends with it.
// It is less accurate than the adaptive densities of Picard, but several times quicker, and reads its samples block by block.
type fixedScores struct {
	scores []score
	// scaleCurvature is E[ψ′(y)·y²] of each source.
	scaleCurvature []float64
}

// fitScores fits a score to each row of the standardised y.
func fitScores(y samples.Matrix) (l fixedScores) {
	room := make([]float64, len(y[0]))
	for _, row := range y {
		s := fitScore(row, room)
		l.scores = append(l.scores, s)
		l.scaleCurvature = append(l.scaleCurvature, s.scaleCurvature(row, room))
	}
	return l
}

// maximise moves b to the likelihood's maximum over x, which it reads once a step.
// Unlike the fixed-point iteration it does not force the sources' sample correlation to zero, which costs accuracy.
func (l fixedScores) maximise(b Basis, x samples.Reader) (_ Basis, converged bool, err error) {
	n := len(l.scores)
	_, count := x.Dims()
	w := linalg.Identity(n)
	result := descent.Minimise(l.objective(b, x), w.RawMatrix().Data, descent.Settings{
		Steps: likelihoodSteps, Reach: longestStep, Precondition: l.precondition,
		Tolerance: noiseShare * float64(n*n) / float64(2*count),
	})
	b, err = b.then(w)
	return b, result.Converged, err
}

// extend takes b from the likelihood's maximum over a subsample of the given size to that over all of x.
// If the two are no further apart than chance makes them, one Newton step is enough, and x is read only once. Otherwise they are far.
func (l fixedScores) extend(b Basis, x samples.Reader, size int) (_ Basis, converged, far bool, err error) {
	w, isNear := newtonStep(l.objective(b, x), l.precondition, len(l.scores), size)
	if !isNear {
		b, converged, err = l.maximise(b, x)
		return b, converged, true, err
	}
	b, err = b.then(w)
	return b, err == nil, false, err
}

// objective is the mean negative log-likelihood of x as a function of the square matrix that follows b.
func (l fixedScores) objective(b Basis, x samples.Reader) descent.Objective {
	n := len(l.scores)
	room := samples.NewMatrix(2*n, samples.BlockLen(x))
	return objective(b.Unmixing, func(sums [][]float64, unmixing *mat.Dense) (total float64, count int) {
		moved := Basis{Unmixing: unmixing, Mean: b.Mean}
		for _, block := range samples.Blocks(x) {
			block = samples.Present(block)
			both := room.Slice(0, len(block[0]))
			y, scored := both[:n], both[n:]
			moved.project(y, block)
			for i, s := range l.scores {
				total += s.apply(scored[i], y[i])
			}
			kernel.AddCross(sums, scored, y)
			count += len(block[0])
		}
		return total, count
	})
}

// precondition solves with the Hessian that independent sources would give.
func (l fixedScores) precondition(v []float64) {
	n := len(l.scores)
	for i, curvature := range l.scaleCurvature {
		v[i*n+i] /= 1 + curvature
	}
	solvePairs(v, n, func(i, _ int) float64 { return l.scores[i].slope + leastCurvature })
}
