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
	// The sources' models are fitted afresh after so many steps. Fitting them costs about as much as two steps.
	stepsPerRound = 6
	// mostRounds bounds a fit. Real EEG takes about ten.
	mostRounds = 30
	// longestStep is the most of one source that a step may add to another. The models hold only near where they were fitted.
	longestStep = 0.5
	// noiseShare is the error at which a descent stops, as a share of the error that sampling leaves anyway.
	noiseShare = 0.1
	// leastCurvature keeps the Hessian positive definite. It is singular along a rotation of two Gaussian sources.
	leastCurvature = 0.02
)

// sourceModels describe each source as an autoregression whose errors are independent draws from a density.
// At order 0 the errors are the samples themselves.
type sourceModels struct {
	order     int
	filters   []filter
	densities []density
	// curvature[i][j] is the second derivative of the objective in the share of source j that is added to source i.
	curvature samples.Matrix
	// gain[i][j] is the power that source i's filter leaves of source j.
	gain samples.Matrix
}

// fitModels fits a model of the given order to each row of the centred y.
func fitModels(y samples.Matrix, order int) *sourceModels {
	n, count := len(y), len(y[0])-order
	m := &sourceModels{
		order: order, filters: make([]filter, n), densities: make([]density, n),
		curvature: samples.NewMatrix(n, n), gain: samples.NewMatrix(n, n),
	}
	moments, scratch := make([]*mat.SymDense, n), samples.NewMatrix(3, count)
	for i, row := range y {
		moments[i] = lagMoments(row, order)
		m.filters[i] = errorFilter(moments[i])
	}
	for i, row := range y {
		errors, scores := scratch[2], scratch[0]
		m.filters[i].apply(errors, row)
		m.densities[i].fit(errors, scratch)
		m.densities[i].apply(scores, errors, scratch[1])
		for j := range y {
			m.gain[i][j] = m.filters[i].power(moments[j])
		}
		// No density has less Fisher information than the Gaussian of its variance.
		information := max(kernel.Dot(scores, scores)/float64(count), 1/m.gain[i][i])
		kernel.Affine(m.curvature[i], m.gain[i], information, 0)
	}
	return m
}

// addScoreProducts adds Σₜ ψᵢ(eᵢ)·(filterᵢ ∗ yⱼ) to sums[i][j], where y = w·x and eᵢ = filterᵢ ∗ yᵢ.
// It returns the sum of −log pᵢ(eᵢ). The first samples of x, as many as the order, serve only to predict the others.
func (m *sourceModels) addScoreProducts(sums, w [][]float64, x samples.Matrix, room *workspace) (total float64) {
	length := len(room.y[0])
	for from := 0; from+m.order < len(x[0]); from += length - m.order {
		block := x.Slice(from, min(from+length, len(x[0])))
		size := len(block[0])
		y, scores := room.y.Slice(0, size), room.scores.Slice(0, size)
		kernel.Mul(y, w, block)
		for i, row := range y {
			if m.order == 0 {
				total += m.densities[i].apply(scores[i], row, room.slope)
				continue
			}
			// Filtering the scores backwards in time saves filtering every source by every filter.
			padded := room.padded[:size+m.order]
			errors := padded[m.order:size]
			m.filters[i].apply(errors, row)
			total += m.densities[i].apply(errors, errors, room.slope)
			clear(padded[size:])
			backwards := slices.Clone(m.filters[i])
			slices.Reverse(backwards)
			backwards.apply(scores[i], padded)
		}
		kernel.AddCross(sums, scores, y)
	}
	return total
}

// workspace holds one block of samples on its way through addScoreProducts.
type workspace struct {
	y, scores     samples.Matrix
	slope, padded []float64
}

func (m *sourceModels) newWorkspace(x samples.Matrix) *workspace {
	n, length := len(x), samples.BlockLen(x)
	return &workspace{samples.NewMatrix(n, length), samples.NewMatrix(n, length), make([]float64, length), make([]float64, length+m.order)}
}

// objective is the mean negative log-likelihood of y as a function of a square matrix that is applied to it.
func (m *sourceModels) objective(y samples.Matrix) descent.Objective {
	n, room := len(y), m.newWorkspace(y)
	return withFixedScales(n, likelihoodObjective(n, func(sums [][]float64, w *mat.Dense) (float64, int) {
		return m.addScoreProducts(sums, linalg.Rows(w), y, room), len(y[0]) - m.order
	}))
}

// withFixedScales returns f with no gradient on the diagonal of its n × n matrix. The diagonal only scales the sources,
// which freshly fitted densities undo.
func withFixedScales(n int, f descent.Objective) descent.Objective {
	return func(entries, gradient []float64) float64 {
		value := f(entries, gradient)
		for i := range n {
			gradient[i*n+i] = 0
		}
		return value
	}
}

// likelihoodObjective returns −E[Σᵢ log pᵢ] − log|det w| as a function of the n × n matrix w, row by row.
// accumulate adds Σₜ ψ·yᵀ to sums, and returns −Σₜ Σᵢ log pᵢ and the number of samples.
func likelihoodObjective(n int, accumulate func(sums [][]float64, w *mat.Dense) (total float64, count int)) descent.Objective {
	return func(entries, gradient []float64) float64 {
		w := mat.NewDense(n, n, entries)
		inverse, err := linalg.PseudoInverse(w)
		if err != nil {
			return math.Inf(1)
		}
		relative := samples.NewMatrix(n, n)
		total, count := accumulate(relative, w)
		// The gradient is (E[ψ·yᵀ] − I)·w⁻ᵀ.
		for i, row := range relative {
			kernel.Affine(row, row, 1/float64(count), 0)
			row[i]--
		}
		clear(gradient)
		kernel.AddCross(slices.Collect(slices.Chunk(gradient, n)), relative, linalg.Rows(inverse))
		logDet, _ := mat.LogDet(w)
		return total/float64(count) - logDet
	}
}

// precondition solves with the Hessian that independent sources would give.
func (m *sourceModels) precondition(v []float64) {
	solvePairs(v, len(m.filters), func(i, j int) float64 { return m.curvature[i][j] * (1 + leastCurvature) })
}

// solvePairs solves, off the diagonal of the n × n matrix v, with a Hessian that joins entry (i, j) to (j, i) only, by 1.
func solvePairs(v []float64, n int, curvature func(i, j int) float64) {
	for i := range n {
		for j := range i {
			a, b := curvature(i, j), curvature(j, i)
			p, q := v[i*n+j], v[j*n+i]
			v[i*n+j], v[j*n+i] = (b*p-q)/(a*b-1), (a*q-p)/(a*b-1)
		}
	}
}

// chanceGain is what fitting n sources gains by chance, in nats a sample: half a nat over all the samples for each free entry.
func chanceGain(n, count int) float64 { return float64(n*(n-1)) / float64(2*count) }

// maximiseLikelihood moves b to where the likelihood of x is greatest, for sources that are autoregressions of the given order.
// It takes turns to fit the sources' models and to descend under them, until a round gains no more than chance would.
func maximiseLikelihood(b Basis, x samples.Matrix, order, rounds int) (_ Basis, converged bool, err error) {
	n, _ := b.Unmixing.Dims()
	y := samples.NewMatrix(n, len(x[0]))
	chance := chanceGain(n, len(x[0]))
	for range rounds {
		kernel.Mul(y, linalg.Rows(b.Unmixing), x)
		scales := standardise(y)
		m, w := fitModels(y, order), linalg.Identity(n)
		var values []float64
		descent.Minimise(m.objective(y), w.RawMatrix().Data, descent.Settings{
			Steps: stepsPerRound, Reach: longestStep, Precondition: m.precondition, Tolerance: noiseShare * chance,
			Visit: func(_ []float64, value float64) { values = append(values, value) },
		})
		if len(values) == 0 {
			return b, false, nil
		}
		b, err = b.scaled(scales).then(w)
		if err != nil {
			return b, false, err
		}
		if values[0]-values[len(values)-1] <= chance {
			return b, true, nil
		}
	}
	return b, false, nil
}
