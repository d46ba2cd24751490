package ica

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// A long recording is fitted on some runs of its samples. This file brings in the others.

// allRuns yields each run of x with its start, without the missing samples. The caller may change a run, and must not keep it.
func allRuns(x samples.Reader) iter.Seq2[int, samples.Matrix] {
	return func(yield func(int, samples.Matrix) bool) {
		channels, count := x.Dims()
		room := samples.NewMatrix(channels, runLen)
		for start := 0; start < count; start += runLen {
			run := room.Slice(0, min(runLen, count-start))
			samples.ReadBlock(x, start, run)
			run = samples.Present(run)
			if len(run[0]) >= leastTrialSamples && !yield(start, run) {
				return
			}
		}
	}
}

// unexplainedRuns returns the starts of a few runs of x in which b leaves far more unexplained than it usually does.
// They may hold a source that is silent elsewhere.
func unexplainedRuns(x samples.Reader, b Basis) []int {
	const (
		// The power of noise varies far less than this from run to run.
		unusualFactor = 4
		// Less than this share of a run's power is rounding.
		rounding = 1e-12
		// So many runs are enough to fit a source, and too few to outweigh the others.
		mostRuns = 8
	)
	var starts []int
	var residuals []float64
	channels, n := b.Mixing.Dims()
	sources, explained := samples.NewMatrix(n, runLen), samples.NewMatrix(channels, runLen)
	for start, run := range allRuns(x) {
		length := len(run[0])
		linalg.Centre(run)
		kernel.Mul(sources, linalg.Rows(b.Unmixing), run)
		kernel.Mul(explained, linalg.Rows(b.Mixing), sources.Slice(0, length))
		residual := 0.0
		for c, row := range run {
			residual += rounding * kernel.Dot(row, row)
			kernel.AddScaled(row, explained[c][:length], -1)
			residual += kernel.Dot(row, row)
		}
		starts, residuals = append(starts, start), append(residuals, residual/float64(length))
	}
	if starts == nil {
		return nil
	}
	var unusual []int
	for usual := samples.Quantile(residuals, 0.5); len(unusual) < mostRuns; {
		worst := slices.Index(residuals, slices.Max(residuals))
		if worst < 0 || !(residuals[worst] > unusualFactor*usual) {
			break
		}
		unusual = append(unusual, starts[worst])
		residuals[worst] = 0
	}
	return unusual
}

// extend takes s from the likelihood's maximum over its runs to that over all of x, under the sources' models as they are.
func (s *Separation) extend(x samples.Reader, m *sourceModels) error {
	// A run that goes so many times further than any fitted sample did holds a spike, and is passed over.
	const spikeFactor = 4
	n, fitted := s.Outputs.Dims()
	limit := 0.0
	for _, row := range s.Outputs {
		low, high := kernel.Range(row)
		limit = max(limit, -spikeFactor*low, spikeFactor*high)
	}
	isSpiked := func(row []float64) bool {
		low, high := kernel.Range(row)
		return !(max(-low, high) <= limit)
	}
	outputs := samples.NewMatrix(n, runLen)
	room := m.newWorkspace(outputs)
	objective := withFixedScales(n, likelihoodObjective(n, func(sums [][]float64, w *mat.Dense) (total float64, count int) {
		for _, run := range allRuns(x) {
			y := outputs.Slice(0, len(run[0]))
			s.project(y, run)
			if s.Filtered {
				y = highPass(y)
			}
			if !slices.ContainsFunc(y, isSpiked) {
				total += m.addScoreProducts(sums, linalg.Rows(w), y, room)
				count += len(y[0]) - m.order
			}
		}
		return total, count
	}))
	w, isNear := newtonStep(objective, m.precondition, n, fitted)
	if !isNear {
		descent.Minimise(objective, w.RawMatrix().Data, descent.Settings{
			Steps: stepsPerRound, Reach: longestStep, Precondition: m.precondition, Tolerance: noiseShare * chanceGain(n, fitted),
		})
	}
	var err error
	s.Basis, err = s.then(w)
	return err
}

// newtonStep returns the n × n matrix that one Newton step from the identity leads to, if that step is no longer than chance makes
// it between a subsample of the given size and the whole. One step is then enough. Otherwise it returns the identity.
func newtonStep(objective descent.Objective, precondition func([]float64), n, size int) (w *mat.Dense, isNear bool) {
	w, gradient := linalg.Identity(n), make([]float64, n*n)
	if value := objective(w.RawMatrix().Data, gradient); !(value < math.Inf(1)) {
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
