package estimator

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
)

// Quadratic is the quadratic dependence Q̂ with its gradient. It keeps its buffers between calls.
type Quadratic struct {
	Kernel    Kernel
	Bandwidth float64
	// Pairwise sums Q̂ over the pairs of variables, in time linear in N. Without it, more than three take O(N²).
	Pairwise bool

	criterion
	grid  GridQuadratic
	pairs PairQuadratic
}

// Evaluate returns Q̂ of y (K × N, K ≥ 2), and sets gradient (K × N), unless it is nil, to the derivatives in y.
// It returns NaN if a variable is constant or not finite.
func (q *Quadratic) Evaluate(y, gradient [][]float64) float64 {
	return q.evaluate(y, gradient, q.Bandwidth, q.Pairwise, q.joint)
}

func (q *Quadratic) joint(x *Standardised, slope [][]float64) float64 {
	var value float64
	var used Influential
	if q.grid.Prepare(x, q.Kernel, q.Bandwidth, CriterionStep) {
		value, used = q.grid.Value(x), &q.grid
	} else {
		q.pairs.setUp(x, q.Kernel, q.Bandwidth, false)
		value, used = q.pairs.Value(), &q.pairs
	}
	peak := q.Kernel.Peak(len(x.Z))
	if slope != nil {
		used.Influence(nil, slope, x.Z)
		for _, row := range slope {
			kernel.Affine(row, row, peak, 0)
		}
	}
	return peak * value
}

// The spacings of the grids of Quadratic and Information. An optimiser gains little from finer ones.
const (
	CriterionStep        = 1. / 3
	criterionDensityStep = 1. / 2.25
)

// Information is the mutual information Î with its gradient. It keeps its buffers between calls.
type Information struct {
	// Bandwidth is as for Entropy.
	Bandwidth float64
	// Pairwise is as for Quadratic.
	Pairwise bool

	criterion
	grid  gridInformation
	pairs pairInformation
}

// Evaluate returns Î of y (K × N, K ≥ 2) in nats, and sets gradient (K × N), unless it is nil, to the derivatives in y.
// It returns NaN if a variable is constant or not finite.
func (m *Information) Evaluate(y, gradient [][]float64) float64 {
	return m.evaluate(y, gradient, m.Bandwidth, m.Pairwise, m.joint)
}

func (m *Information) joint(x *Standardised, slope [][]float64) float64 {
	if m.grid.prepare(x, m.Bandwidth, criterionDensityStep) {
		return m.grid.value(x, slope)
	}
	return m.pairs.value(x, m.Bandwidth, slope)
}

// criterion is what Quadratic and Information share: standardising, and summing over pairs of variables.
type criterion struct {
	x, two  Standardised
	backing []float64
	slope   [][]float64
}

// A jointMeasure returns a measure of x, and sets slope, unless it is nil, to N times its gradient.
type jointMeasure func(x *Standardised, slope [][]float64) float64

func (c *criterion) evaluate(y, gradient [][]float64, bandwidth float64, pairwise bool, measure jointMeasure) float64 {
	if !(bandwidth > 0) || !c.x.Set(y) {
		return math.NaN()
	}
	var value float64
	if pairwise && len(y) > 2 {
		value = c.sumOverPairs(gradient, measure)
	} else {
		value = measure(&c.x, gradient)
	}
	for k, row := range gradient {
		c.x.chainRule(row, k, 0)
	}
	return value
}

func (c *criterion) sumOverPairs(gradient [][]float64, measure jointMeasure) (sum float64) {
	var slope [][]float64
	if gradient != nil {
		c.backing = resized(c.backing, 2*c.x.Count)
		c.slope = rowsOf(c.slope, c.backing, 2)
		slope = c.slope
	}
	for _, row := range gradient {
		clear(row)
	}
	for k := range c.x.Z {
		for l := range k {
			sum += measure(c.two.Choose(&c.x, l, k), slope)
			if gradient != nil {
				kernel.AddScaled(gradient[l], slope[0], 1)
				kernel.AddScaled(gradient[k], slope[1], 1)
			}
		}
	}
	return sum
}

// Reduced is the reduced criterion Ĉ = ΣĤ(Yₖ) − ΣĤ(Zₖ) − log|det B| of Y = BZ, equation (1).
// It keeps its long buffers between calls.
type Reduced struct {
	// Bandwidth is as for Entropy.
	Bandwidth float64

	entropy Entropy
	backing []float64
	rows    [][]float64
}

// Evaluate returns Ĉ for b (K × K) and z (K × N). Unless both are nil, it sets byB and byZ to the derivatives.
// It returns NaN if b is singular, or a row of z is constant or not finite.
func (r *Reduced) Evaluate(b *mat.Dense, z [][]float64, byB *mat.Dense, byZ [][]float64) float64 {
	inverse, err := linalg.PseudoInverse(b)
	if err != nil {
		return math.NaN()
	}
	variables := len(z)
	r.entropy.Bandwidth = r.Bandwidth
	r.backing = resized(r.backing, (variables+1)*len(z[0]))
	r.rows = rowsOf(r.rows, r.backing, variables+1)
	y, slope := r.rows[:variables], r.rows[variables]
	if byZ == nil {
		slope = nil
	}
	kernel.Mul(y, linalg.Rows(b), z)
	logDet, _ := mat.LogDet(b)
	value := -logDet
	for _, row := range y {
		value += r.entropy.Evaluate(row, slope)
		copy(row, slope)
	}
	if byZ != nil {
		// y now holds the derivatives in Y.
		byB.Scale(-1, inverse.T())
		kernel.AddCross(linalg.Rows(byB), y, z)
		kernel.Mul(byZ, linalg.Rows(mat.DenseCopyOf(b.T())), y)
	}
	for k, row := range z {
		value -= r.entropy.Evaluate(row, slope)
		if byZ != nil {
			kernel.AddScaled(byZ[k], slope, -1)
		}
	}
	return value
}
