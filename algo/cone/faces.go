package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// stage is one descent of a shape.
type stage struct {
	// blur is added to the noise of every amount. It lets a face feel points from afar.
	blur float64
	// fixed counts the first columns, which must not move.
	fixed int
	// rigid moves the faces alone.
	rigid bool
	// unbiased allows for the noise that faces share. It needs the noise to be measured.
	unbiased bool
	// slack is the share of the volume's pull that is let go. Without it the cost is a likelihood.
	slack float64
	// reach is the most that a step adds of one face to another. A short one does not leap over a small pile.
	reach     float64
	steps     int
	tolerance float64
}

// likelihood is minus the log-likelihood of the shapes near a base. Its variables are, for each face j, how much of
// each other face k to add to it, which moves column k alone; then the piles; then the noise and the misfit.
type likelihood struct {
	*cloud
	stage
	// base has the faces, each at a mean amount of 1, and then the constant's row if the apex is free.
	base               samples.Matrix
	amounts, variances samples.Matrix
	// bias is what noise that the faces share adds to the gradient, or nil.
	bias []float64
}

func newLikelihood(c *cloud, s *shape, st stage) *likelihood {
	n, d := s.faces.Dims()
	return &likelihood{
		cloud: c, stage: st, base: c.atUnitMeans(slices.Concat(s.faces, identity(d)[n:])),
		amounts: samples.NewMatrix(n, kernel.EdgeLen), variances: samples.NewMatrix(n, kernel.EdgeLen),
	}
}

// shapeAt returns the shape that x stands for. Each face's mean amount is 1 where its source is present.
func (l *likelihood) shapeAt(x []float64) *shape {
	n, d := len(l.amounts), len(l.base)
	blend, rest := samples.NewMatrix(n, d), x[n*d:]
	for j, row := range blend {
		mean := logistic(-rest[j])
		kernel.Affine(row, x[j*d:][:d], mean, 0)
		row[j] += mean - kernel.Sum(row)
	}
	return &shape{times(blend, l.base), slices.Clone(rest[:n]), rest[n], rest[n+1]}
}

type visitor func(from, to int, byAmount, byVariance samples.Matrix)

// each scores the points a block at a time, and shows visit the cost's derivatives by their amounts and variances.
func (l *likelihood) each(s *shape, coefficients samples.Matrix, visit visitor) (cost float64, byPile []float64) {
	piles, byPile := make([]float64, len(s.piles)), make([]float64, len(s.piles))
	for j, odds := range s.piles {
		piles[j] = logistic(odds)
	}
	for from := 0; from < len(l.weights); from += kernel.EdgeLen {
		to := min(from+kernel.EdgeLen, len(l.weights))
		amounts, variances := l.amounts.Slice(0, to-from), l.variances.Slice(0, to-from)
		kernel.Mul(amounts, s.faces, l.points.Slice(from, to))
		kernel.Mul(variances, coefficients, l.features.Slice(from, to))
		for j, row := range variances {
			kernel.Affine(row, row, 1, l.blur*l.blur)
			part, slope := kernel.Edge(amounts[j], row, l.weights[from:to], piles[j])
			cost, byPile[j] = cost+part, byPile[j]+slope
		}
		visit(from, to, amounts, variances)
	}
	return cost, byPile
}

func (l *likelihood) cost(x, gradient []float64) float64 {
	n, d := len(l.amounts), len(l.base)
	s := l.shapeAt(x)
	columns, logDet := inverse(s.faces.Slice(0, n))
	if math.IsInf(logDet, -1) {
		return math.Inf(1)
	}
	coefficients, slopes, factors := l.blurOf(s)
	byFace, byCoefficient := samples.NewMatrix(n, d), samples.NewMatrix(n, len(factors))
	cost, byPile := l.each(s, coefficients, func(from, to int, byAmount, byVariance samples.Matrix) {
		kernel.AddCross(byFace, byAmount, l.points.Slice(from, to))
		kernel.AddCross(byCoefficient, byVariance, l.features.Slice(from, to))
	})
	clear(gradient)
	last := len(factors) - 1
	for j, row := range byFace {
		for f, factor := range factors {
			kernel.AddScaled(row, slopes[j][f*n:][:n], 2*factor*byCoefficient[j][f])
		}
		kernel.AddScaled(row, columns.Column(j), l.slack-1)
		byBase, mean := apply(l.base, row), logistic(-s.piles[j])
		for k := l.fixed; k < d; k++ {
			gradient[j*d+k] = (byBase[k] - byBase[j]) * mean
		}
		if l.rigid {
			continue
		}
		gradient[n*d+j] = (byPile[j]*mean - kernel.Dot(row, s.faces[j])) * (1 - mean)
		gradient[len(x)-2] += kernel.Dot(byCoefficient[j][:last], coefficients[j]) * logistic(-s.noise)
		gradient[len(x)-1] += byCoefficient[j][last] * coefficients[j][last] * logistic(-s.misfit)
	}
	kernel.AddScaled(gradient, l.bias, -1)
	return cost + (l.slack-1)*logDet - kernel.Dot(l.bias, x)
}

// preconditioner guesses the inverse Hessian at s, face by face, from the squares of the points' scores.
// The same pass over the points sets the bias, where the stage allows for it.
func (l *likelihood) preconditioner(s *shape) func(v []float64) {
	n, d := len(l.amounts), len(l.base)
	coefficients, _, _ := l.blurOf(s)
	stiffness := samples.NewMatrix(n, len(l.features))
	curvatures, rows := make([]samples.Matrix, n), samples.NewMatrix(d, kernel.EdgeLen)
	for j := range curvatures {
		curvatures[j] = samples.NewMatrix(d, d)
	}
	l.each(s, coefficients, func(from, to int, byAmount, byVariance samples.Matrix) {
		amounts := times(l.base, l.points.Slice(from, to))
		for j, scores := range byAmount {
			near := 0
			for t, weight := range l.weights[from:to] {
				// This is the second derivative by the amount.
				byVariance[j][t] = 2*byVariance[j][t] + scores[t]*scores[t]/(weight+1e-300)
				// Well inside the cone a score equals the weight, and has no curvature.
				if excess := scores[t] - weight; math.Abs(excess) > 0.3*weight {
					size := excess / math.Sqrt(weight)
					for k, row := range rows {
						row[near] = size * (amounts[k][t] - amounts[j][t])
					}
					near++
				}
			}
			kernel.AddGram(curvatures[j], rows.Slice(0, near))
		}
		kernel.AddCross(stiffness, byVariance, l.features.Slice(from, to))
	})
	if l.unbiased {
		l.setBias(s, stiffness)
	}
	scales, blurred := make([]float64, n+2), 0.0
	for j, curvature := range curvatures {
		mean := logistic(-s.piles[j])
		for k, row := range curvature {
			kernel.Affine(row, row, mean*mean, 0)
			row[k] += 1 - l.slack
			for other := range row {
				if other != k && (min(k, other) < l.fixed || k == j || other == j) {
					row[other] = 0
				}
			}
		}
		curvatures[j], _ = inverse(curvature)
		scales[j] = 1 / max(mean*(1-mean), 0.01)
		blurred += (1-mean)/4 + 0.01
	}
	scales[n], scales[n+1] = 1/blurred, 1/blurred
	return func(v []float64) {
		for j, curvature := range curvatures {
			copy(v[j*d:], apply(curvature, v[j*d:][:d]))
		}
		kernel.Product(v[n*d:], v[n*d:], scales)
	}
}

// setBias allows for the likelihood's taking the faces' noises to be independent, which draws a weak source's column
// toward a channel of its own. By Stein's lemma, the slope by adding face k to face j is too large by their noises'
// covariance times the second derivative of j's cost. stiffness has the sums of that derivative times each feature.
func (l *likelihood) setBias(s *shape, stiffness samples.Matrix) {
	n, d := len(l.amounts), len(l.base)
	_, slopes, factors := l.blurOf(s)
	l.bias = make([]float64, n*d)
	for j := range n {
		shared := make([]float64, n)
		for f, factor := range factors[:n+1] {
			kernel.AddScaled(shared, slopes[j][f*n:][:n], factor*stiffness[j][f])
		}
		for k := l.fixed; k < n; k++ {
			if k != j {
				l.bias[j*d+k] = kernel.Dot(shared, l.base[k]) * logistic(-s.piles[j])
			}
		}
	}
}

// settle returns s after a stage's descent on the points, with how that ended.
func (c *cloud) settle(s *shape, st stage) (*shape, descent.Result) {
	l := newLikelihood(c, s, st)
	x := make([]float64, len(l.amounts)*len(l.base))
	// Log-odds that have run far out would have no slope to come back by.
	for _, pile := range s.piles {
		x = append(x, min(max(pile, -5), 5))
	}
	x = append(x, min(s.noise, 3), min(s.misfit, 3))
	// The descent has one reach for all its variables, so it sees the faces' at a scale of their own.
	precondition, moves := l.preconditioner(l.shapeAt(x)), len(x)-len(s.piles)-2
	at := slices.Clone(x)
	place := func(x []float64) []float64 {
		copy(at, x)
		kernel.Affine(at[:moves], x[:moves], st.reach, 0)
		return at
	}
	result := descent.Minimise(func(x, gradient []float64) float64 {
		cost := l.cost(place(x), gradient)
		kernel.Affine(gradient, gradient[:moves], st.reach, 0)
		return cost
	}, x, descent.Settings{Steps: st.steps, Tolerance: st.tolerance, Precondition: func(v []float64) {
		precondition(v)
		kernel.Affine(v, v[:moves], 1/(st.reach*st.reach), 0)
	}})
	x = place(x)
	result.Value += kernel.Dot(l.bias, x)
	s = l.shapeAt(x)
	return s, result
}
