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
	// The sources' models are fitted afresh after so many steps. Fitting them costs about as much as a step.
	stepsPerRound = 6
	// mostRounds bounds a fit.
	mostRounds = 30
	// longestStep is the most of one source that a step may add to another. The models hold only near where they were fitted.
	longestStep = 0.5
	// noiseShare is the error at which a descent stops, as a share of the error that sampling leaves anyway.
	noiseShare = 0.1
	// leastCurvature keeps the Hessian positive definite. It is singular along a rotation of two Gaussian sources.
	leastCurvature = 0.02
)

// likelihood is that of some samples under an unmixing matrix. It takes each source for an autoregression whose errors are
// independent draws from a density. At order 0 the errors are the samples themselves.
type likelihood struct {
	order     int
	filters   []filter
	densities []density
	// gain[i][j] is the power that source i's filter leaves of source j.
	gain samples.Matrix
	// curvature[i][j] is the second derivative of the objective in the share of source j that is added to source i.
	curvature samples.Matrix

	// z are the samples, centred and about white.
	z singles
	// outputs are unmixing · z, and scores are the derivatives of total, which is Σ −log p, in each of their values.
	unmixing        *mat.Dense
	outputs, scores singles
	total           float64
	// information is the mean squared score of each source's errors.
	information []float64
	room        []float32
}

// newLikelihood returns the likelihood of the centred z at the start, with no models fitted yet.
func newLikelihood(z samples.Matrix, start *mat.Dense, order int) *likelihood {
	n, count := z.Dims()
	l := &likelihood{
		order: order, filters: make([]filter, n), densities: make([]density, n), information: make([]float64, n),
		z: narrowed(z), outputs: newSingles(n, count), scores: newSingles(n, count), room: make([]float32, count+order),
	}
	l.unmixing = start
	kernel.Mul32(l.outputs, linalg.Rows(start), l.z)
	return l
}

// moveTo sets the unmixing, with the outputs and their scores.
func (l *likelihood) moveTo(unmixing *mat.Dense) {
	if !mat.Equal(unmixing, l.unmixing) {
		l.unmixing = unmixing
		kernel.Mul32(l.outputs, linalg.Rows(unmixing), l.z)
		l.total = l.score(l.scores, l.outputs)
	}
}

// score returns Σ −log p over the outputs y, and sets scores to its derivatives. The first samples, as many as the order,
// serve only to predict the others.
func (l *likelihood) score(scores, y singles) (total float64) {
	for i, row := range y {
		errorScores := scores[i]
		if l.order > 0 {
			errorScores = l.room[l.order:len(row)]
		}
		total += l.densities[i].score(errorScores, l.filters[i].apply(errorScores, row))
		l.information[i] = kernel.Dot32(errorScores, errorScores) / float64(len(errorScores))
		if l.order > 0 {
			// By the chain rule, the errors' scores pass through the filter backwards in time.
			padded, backwards := l.room[:len(row)+l.order], slices.Clone(l.filters[i])
			clear(padded[:l.order])
			clear(padded[len(row):])
			slices.Reverse(backwards)
			backwards.apply(scores[i], padded)
		}
	}
	return total
}

// fitModels fits each output a filter and a density.
func (l *likelihood) fitModels() {
	var covariances, weights samples.Matrix
	for i, row := range l.outputs {
		covariances = append(covariances, autocovariances(row, l.order))
		l.filters[i] = errorFilter(covariances[i])
		weights = append(weights, l.filters[i].powerWeights())
		l.densities[i].fit(l.filters[i].apply(l.room, row))
	}
	l.total = l.score(l.scores, l.outputs)
	l.gain, l.curvature = linalg.Cross(weights, covariances), samples.NewMatrix(len(weights), len(weights))
	for i, row := range l.gain {
		// No density has less Fisher information than the Gaussian of its variance.
		kernel.Affine(l.curvature[i], row, max(l.information[i], 1/row[i])*(1+leastCurvature), 0)
	}
}

// measure is for objective, on the samples that l holds.
func (l *likelihood) measure(sums [][]float64, unmixing *mat.Dense) (total float64, count int) {
	l.moveTo(unmixing)
	kernel.AddCross32(sums, l.scores, l.outputs)
	return l.total, len(l.z[0]) - l.order
}

// precondition solves with the Hessian that independent sources would give.
func (l *likelihood) precondition(v []float64) {
	solvePairs(v, len(l.curvature), func(i, j int) float64 { return l.curvature[i][j] })
}

// chanceGain is what the fit gains by chance, in nats a sample: half a nat over all the samples for each free entry.
func (l *likelihood) chanceGain() float64 {
	n := len(l.z)
	return float64(n*(n-1)) / float64(2*len(l.z[0]))
}

// descend takes a round of steps down f, an objective, and returns the matrix that it reaches and the fall in f.
func (l *likelihood) descend(f descent.Objective) (w *mat.Dense, gain float64) {
	w = linalg.Identity(len(l.z))
	first := math.NaN()
	result := descent.Minimise(f, w.RawMatrix().Data, descent.Settings{
		Steps: stepsPerRound, Reach: longestStep, Precondition: l.precondition, Tolerance: noiseShare * l.chanceGain(),
		Visit: func(_ []float64, value float64) {
			if math.IsNaN(first) {
				first = value
			}
		},
	})
	return w, first - result.Value
}

// maximise takes turns to fit the sources' models and to descend under them, until a round gains no more than chance would.
func (l *likelihood) maximise(rounds int) (converged bool) {
	for range rounds {
		l.fitModels()
		base := l.unmixing
		w, gain := l.descend(withFixedScales(objective(base, l.measure)))
		l.moveTo(product(w, base))
		if !(gain > l.chanceGain()) {
			return !math.IsNaN(gain)
		}
	}
	return false
}

// unitUnmixing returns the unmixing, scaled so that the outputs have unit variance.
func (l *likelihood) unitUnmixing() *mat.Dense {
	var factors []float64
	for _, row := range l.outputs {
		factors = append(factors, math.Sqrt(float64(len(row))/kernel.Dot32(row, row)))
	}
	return linalg.ScaleRows(mat.DenseCopyOf(l.unmixing), factors)
}
