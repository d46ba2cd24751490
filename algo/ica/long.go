package ica

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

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
func unexplainedRuns(x samples.Reader, b Basis, rng *rand.Rand) []int {
	const (
		// What is unexplained is measured along so many random directions. A source is seldom weak along them all.
		probeCount = 4
		// The power of noise varies far less than this from run to run.
		unusualFactor = 4
		// Less than this share of the channels' power is rounding.
		rounding = 1e-12
		// So many runs are enough to fit a source, and too few to outweigh the others.
		mostRuns = 8
	)
	probes := linalg.Rows(gaussianMatrix(probeCount, len(b.Mean), rng))
	for i, explained := range linalg.Product(linalg.Product(probes, linalg.Rows(b.Mixing)), linalg.Rows(b.Unmixing)) {
		kernel.AddScaled(probes[i], explained, -1)
	}
	floor := rounding * kernel.Sum(linalg.SquaredLengths(linalg.Rows(b.Mixing)))
	var starts []int
	var residuals []float64
	for start, run := range allRuns(x) {
		residual := floor
		for _, row := range linalg.Product(probes, run) {
			residual += kernel.Variance(row)
		}
		starts, residuals = append(starts, start), append(residuals, residual)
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

// extend takes b, whose components of some runs of x are l's outputs, to the likelihood's maximum over all of x.
// The sources' models stay as they are. isFiltered says that they describe the runs without their drift.
// agreeing is how many samples were used, or 0 if they differ from l's by more than chance.
func (l *likelihood) extend(b Basis, x samples.Reader, isFiltered bool) (_ Basis, agreeing int, err error) {
	// float32 keeps 7 digits of the channels. If the unmixing cancels over 4 of them, the step would do harm.
	const mostCancellation = 1e4
	if b.cancellation() > mostCancellation {
		return b, 0, nil
	}
	// A run that goes so many times further than any fitted sample did holds a glitch, and is passed over.
	const glitchFactor = 4
	n, limit := b.sources(), glitchFactor*l.outputs.peak()
	centred, outputs, scores := newSingles(len(b.Mean), runLen), newSingles(n, runLen), newSingles(n, runLen)
	l.room = make([]float32, runLen+l.order)
	f := objective(b.Unmixing, func(sums [][]float64, unmixing *mat.Dense) (total float64, count int) {
		for _, run := range allRuns(x) {
			mean := b.Mean
			if isFiltered {
				run, mean = highPass(run), make([]float64, len(run))
			}
			length := len(run[0])
			for c, row := range run {
				kernel.Narrow(centred[c], row, -mean[c])
			}
			y, psi := outputs.slice(0, length), scores.slice(0, length)
			kernel.Mul32(y, linalg.Rows(unmixing), centred.slice(0, length))
			if y.peak() <= limit {
				total += l.score(psi, y)
				kernel.AddCross32(sums, psi, y)
				count += length - l.order
			}
		}
		agreeing = count
		return total, count
	})

	// A descent learns the curvature as it goes, but a single step would overshoot where a source has a sharp edge.
	for i, row := range l.curvature {
		kernel.Affine(row, row, max(l.densities[i].meanSlope*l.gain[i][i]/row[i], 1), 0)
	}
	w, isNear := newtonStep(withFixedScales(f), l.precondition, n, len(l.z[0]))
	if !isNear {
		w, _ = l.descend(withFixedScales(f))
		agreeing = 0
	}
	b, err = b.then(w)
	return b, agreeing, err
}

// cancellation returns how many times larger than a component, at the most, are the terms that the unmixing sums to get it.
func (b Basis) cancellation() float64 {
	powers, most := linalg.SquaredLengths(samples.Matrix(linalg.Rows(b.Mixing)).Transposed()), 0.0
	for _, row := range linalg.Rows(b.Unmixing) {
		most = max(most, kernel.Dot(row, linalg.ScaleColumns(samples.Matrix{row}, powers)[0]))
	}
	return math.Sqrt(most)
}
