package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// stage is one descent of the likelihood.
type stage struct {
	// blur is added to the noise of every amount. It lets a facet feel points from afar.
	blur float64
	// facetsOnly holds the point masses and the noise fixed.
	facetsOnly bool
	// unbiased allows for the noise that facets share. It needs the noise to be measured.
	unbiased bool
	// slack is the share of the volume's pull that is let go. Without it the cost is a likelihood.
	slack float64
	// reach is the most that a step adds of one facet to another. A short one does not leap over a small point mass.
	reach     float64
	steps     int
	tolerance float64
}

// likelihood is minus the log-likelihood of the cones near a base. Its variables are, for each facet j, how much of
// each other facet k to add to it, which moves column k alone; then each one's log-odds of absence; each one's noise; and the misfit.
type likelihood struct {
	*points
	stage
	// base has the facets, each at a mean amount of 1, and then the constant's row if the apex is free.
	base               samples.Matrix
	amounts, variances samples.Matrix
	// bias is what noise that the facets share adds to the gradient, or nil.
	bias []float64
}

func newLikelihood(p *points, s *parameters, st stage) *likelihood {
	n, d := s.facets.Dims()
	return &likelihood{
		points: p, stage: st, base: p.atUnitMeans(slices.Concat(s.facets, linalg.Eye(d)[n:])),
		amounts: samples.NewMatrix(n, kernel.EdgeLen), variances: samples.NewMatrix(n, kernel.EdgeLen),
	}
}

// parametersAt returns the parameters that x stands for. Each facet's mean amount is 1 where its source is present.
func (l *likelihood) parametersAt(x []float64) *parameters {
	n, d := len(l.amounts), len(l.base)
	blend, rest := samples.NewMatrix(n, d), x[n*d:]
	for j, row := range blend {
		mean := logistic(-rest[j])
		kernel.Affine(row, x[j*d:][:d], mean, 0)
		row[j] += mean - kernel.Sum(row)
	}
	return &parameters{linalg.Product(blend, l.base), slices.Clone(rest[:n]), slices.Clone(rest[n : 2*n]), rest[2*n]}
}

type visitor func(from, to int, byAmount, byVariance samples.Matrix)

// each scores the points a block at a time, and shows visit the cost's derivatives by their amounts and variances.
func (l *likelihood) each(s *parameters, coefficients samples.Matrix, visit visitor) (cost float64, byAbsent []float64) {
	absent, byAbsent := make([]float64, len(s.absent)), make([]float64, len(s.absent))
	for j, odds := range s.absent {
		absent[j] = logistic(odds)
	}
	for from := 0; from < len(l.weights); from += kernel.EdgeLen {
		to := min(from+kernel.EdgeLen, len(l.weights))
		amounts, variances := l.amounts.Slice(0, to-from), l.variances.Slice(0, to-from)
		kernel.Mul(amounts, s.facets, l.values.Slice(from, to))
		kernel.Mul(variances, coefficients, l.features.Slice(from, to))
		for j, row := range variances {
			kernel.Affine(row, row, 1, l.blur*l.blur)
			part, slope := kernel.Edge(amounts[j], row, l.weights[from:to], absent[j])
			cost, byAbsent[j] = cost+part, byAbsent[j]+slope
		}
		visit(from, to, amounts, variances)
	}
	return cost, byAbsent
}

func (l *likelihood) cost(x, gradient []float64) float64 {
	n, d := len(l.amounts), len(l.base)
	s := l.parametersAt(x)
	columns, logDet := linalg.Inverse(s.facets.Slice(0, n))
	if math.IsInf(logDet, -1) {
		return math.Inf(1)
	}
	coefficients, slopes, factors := l.blurOf(s)
	byFacet, byCoefficient := samples.NewMatrix(n, d), samples.NewMatrix(n, len(l.features))
	cost, byAbsent := l.each(s, coefficients, func(from, to int, byAmount, byVariance samples.Matrix) {
		kernel.AddCross(byFacet, byAmount, l.values.Slice(from, to))
		kernel.AddCross(byCoefficient, byVariance, l.features.Slice(from, to))
	})
	if l.nonnegativeMixing {
		cost += l.penalty(columns, byFacet)
	}
	clear(gradient)
	last := len(l.features) - 1
	for j, row := range byFacet {
		for f, factor := range factors[j] {
			kernel.AddScaled(row, slopes[j][f*n:][:n], 2*factor*byCoefficient[j][f])
		}
		kernel.AddScaled(row, columns.Column(j), l.slack-1)
		byBase, mean := linalg.MulVec(l.base, row), logistic(-s.absent[j])
		for k := len(l.subspace.Known); k < d; k++ {
			gradient[j*d+k] = (byBase[k] - byBase[j]) * mean
		}
		if l.facetsOnly {
			continue
		}
		gradient[n*d+j] = (byAbsent[j]*mean - kernel.Dot(row, s.facets[j])) * (1 - mean)
		gradient[n*d+n+j] = kernel.Dot(byCoefficient[j][:last], coefficients[j]) * logistic(-s.noise[j])
		gradient[len(x)-1] += byCoefficient[j][last] * coefficients[j][last] * logistic(-s.misfit)
	}
	kernel.AddScaled(gradient, l.bias, -1)
	return cost + (l.slack-1)*logDet - kernel.Dot(l.bias, x)
}

// penaltyWeight prices negative entries of the columns. With it, a negative part of a tenth of a column's length costs
// as much as a cone that is e times as wide, and one of a hundredth, which noise can cause, next to nothing.
const penaltyWeight = 100

// penalty returns the cost of the negative entries of mixing, whose columns are in the subspace's coordinates. It adds
// the derivatives by the facets to byFacet.
func (l *likelihood) penalty(mixing, byFacet samples.Matrix) (cost float64) {
	columns := mixing.Transposed()
	byEntry := linalg.Product(columns, l.subspace.Lift)
	for _, column := range byEntry[len(l.subspace.Known):] {
		share, scale := nonneg.NegativeShare(column), 2*penaltyWeight/kernel.Dot(column, column)
		cost += penaltyWeight * share
		for c, v := range column {
			column[c] = -scale * share * v
			if v < 0 {
				column[c] += scale * v
			}
		}
	}
	for _, column := range byEntry[:len(l.subspace.Known)] {
		clear(column)
	}
	// With A = W⁻¹, the derivative by W is −Aᵀ·(the derivative by A)·Aᵀ.
	for j, row := range linalg.Product(linalg.Product(columns, linalg.Cross(l.subspace.Lift, byEntry)), columns) {
		kernel.AddScaled(byFacet[j][:len(row)], row, -1)
	}
	return cost
}

const (
	// A point bends the cost only if its score differs from its weight by nearFacet of that.
	nearFacet = 0.3
	// leastCurvature keeps the steps of the log-odds finite.
	leastCurvature = 0.01
)

// preconditioner guesses the inverse Hessian at s, facet by facet, from the squares of the points' scores.
// The same pass over the points sets the bias, where the stage allows for it.
func (l *likelihood) preconditioner(s *parameters) func(v []float64) {
	n, d := len(l.amounts), len(l.base)
	coefficients, _, _ := l.blurOf(s)
	stiffness := samples.NewMatrix(n, len(l.features))
	curvatures, rows := make([]samples.Matrix, n), samples.NewMatrix(d, kernel.EdgeLen)
	for j := range curvatures {
		curvatures[j] = samples.NewMatrix(d, d)
	}
	l.each(s, coefficients, func(from, to int, byAmount, byVariance samples.Matrix) {
		amounts := linalg.Product(l.base, l.values.Slice(from, to))
		for j, scores := range byAmount {
			near := 0
			for t, weight := range l.weights[from:to] {
				// This is the second derivative by the amount.
				byVariance[j][t] = 2*byVariance[j][t] + scores[t]*scores[t]/(weight+tiny)
				// Well inside the cone a score equals the weight, and has no curvature.
				if excess := scores[t] - weight; math.Abs(excess) > nearFacet*weight {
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
	scales, blurred := make([]float64, 2*n+1), 0.0
	for j, curvature := range curvatures {
		mean := logistic(-s.absent[j])
		for k, row := range curvature {
			kernel.Affine(row, row, mean*mean, 0)
			row[k] += 1 - l.slack
			for other := range row {
				if other != k && (min(k, other) < len(l.subspace.Known) || k == j || other == j) {
					row[other] = 0
				}
			}
		}
		curvatures[j], _ = linalg.Inverse(curvature)
		scales[j] = 1 / max(mean*(1-mean), leastCurvature)
		scales[n+j] = 1 / ((1-mean)/4 + leastCurvature)
		blurred += 1 / scales[n+j]
	}
	scales[2*n] = 1 / blurred
	return func(v []float64) {
		for j, curvature := range curvatures {
			copy(v[j*d:], linalg.MulVec(curvature, v[j*d:][:d]))
		}
		noise := v[n*d+n:][:n]
		together := kernel.Sum(noise) / blurred
		kernel.Product(v[n*d:], v[n*d:], scales)
		if !l.ownNoises {
			// Equal steps keep the facets' noises equal.
			kernel.Affine(noise, noise, 0, together)
		}
	}
}

// setBias allows for the likelihood's taking the facets' noises to be independent, which draws a weak source's column
// toward a channel of its own. By Stein's lemma, the slope by adding facet k to facet j is too large by their noises'
// covariance times the second derivative of j's cost. stiffness has the sums of that derivative times each feature.
func (l *likelihood) setBias(s *parameters, stiffness samples.Matrix) {
	n, d := len(l.amounts), len(l.base)
	_, slopes, factors := l.blurOf(s)
	l.bias = make([]float64, n*d)
	for j := range n {
		shared := make([]float64, n)
		for f, factor := range factors[j][:n+1] {
			kernel.AddScaled(shared, slopes[j][f*n:][:n], factor*stiffness[j][f])
		}
		for k := len(l.subspace.Known); k < n; k++ {
			if k != j {
				l.bias[j*d+k] = kernel.Dot(shared, l.base[k]) * logistic(-s.absent[j])
			}
		}
	}
}

// descend returns s after a stage's descent on the points, with how that ended.
func (p *points) descend(s *parameters, st stage) (*parameters, descent.Result) {
	l := newLikelihood(p, s, st)
	x := make([]float64, len(l.amounts)*len(l.base))
	// Log-odds that have run far out would have no slope to come back by.
	const mostAbsent, mostBlur = -never, 3
	for _, odds := range s.absent {
		x = append(x, min(max(odds, never), mostAbsent))
	}
	for _, odds := range append(slices.Clip(s.noise), s.misfit) {
		x = append(x, min(odds, mostBlur))
	}
	// The descent has one reach for all its variables, so it sees the facets' at a scale of their own.
	precondition, moves := l.preconditioner(l.parametersAt(x)), len(l.amounts)*len(l.base)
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
	return l.parametersAt(x), result
}
