package estimator

import "unblend/algo/internal/kernel"

// PairQuadratic computes Q̂ for any number of variables. The joint term is summed over pairs of samples,
// and each marginal one on a line of nodes.
type PairQuadratic struct {
	ring
	x     *Standardised
	lines []line
	// m holds mₖ(i), and a its means.
	m [][]float64
	a []float64
	// partnerBudget, unless 0, is about the most pairs from which Influence takes the joint term.
	partnerBudget int
	// precise makes the lines finer, for a Q̂ that may be a millionth of its terms.
	precise bool

	one                          Standardised
	mBacking, atBacking, product []float64
	atPoints                     [][]float64
}

// A line is one variable's grid.
type line struct {
	GridQuadratic
	// own is the spline of mₖ.
	own []float64
}

// lineStep is the spacing of a line in widths of the kernel. Its errors do not cancel against the joint term's.
const lineStep = 1. / 12

// A precise line is this many times finer, as far as filtering it takes no more than maxLineWork, a few milliseconds.
const (
	preciseLineFactor = 8
	maxLineWork       = 1 << 23
)

// Prepare takes x, which is in memory, for calls of Value and Influence.
func (q *PairQuadratic) Prepare(x *Standardised, k Kernel, bandwidth float64) {
	q.partnerBudget = partnerBudget
	q.setUp(x, k, bandwidth, false)
}

// setUp takes x, which is in memory, and finds mₖ and aₖ: on the lines, or from all pairs if exact.
func (q *PairQuadratic) setUp(x *Standardised, k Kernel, bandwidth float64, exact bool) {
	variables := len(x.Z)
	q.set(k, bandwidth, x.Z)
	q.x = x
	q.lines, q.a = resized(q.lines, variables), resized(q.a, variables)
	q.mBacking = zeroed(q.mBacking, variables*x.Count)
	q.m = rowsOf(q.m, q.mBacking, variables)
	for v := range q.lines {
		l, one := &q.lines[v], q.one.Choose(x, v)
		step := lineStep
		if q.precise {
			step /= preciseLineFactor
		}
		for !l.Prepare(one, k, bandwidth, step) || (step < lineStep && l.filterWork(l.taps) > maxLineWork) {
			step *= 2
		}
		l.fill(one)
		l.own = l.filter(l.own, l.mass, l.taps)
		if exact {
			q.rowMeans(q.m[v], q.u[v:v+1])
		} else {
			l.read(q.m[v], l.own, one.Z, noAxis)
		}
		q.a[v] = kernel.Mean(q.m[v])
	}
}

// productWithout returns, in dst's memory, the product of the rows, leaving out the row skip.
func productWithout(dst []float64, rows [][]float64, skip int) []float64 {
	dst = zeroed(dst, len(rows[0]))
	kernel.Affine(dst, dst, 0, 1)
	for k, row := range rows {
		if k != skip {
			kernel.Product(dst, dst, row)
		}
	}
	return dst
}

// meansWithout returns Πa, leaving out the variable skip.
func (q *PairQuadratic) meansWithout(skip int) float64 {
	product := 1.0
	for k, a := range q.a {
		if k != skip {
			product *= a
		}
	}
	return product
}

// marginalTerms returns Πaₖ − 2 mean Πmₖ.
func (q *PairQuadratic) marginalTerms() float64 {
	q.product = productWithout(q.product, q.m, -1)
	return q.meansWithout(-1) - 2*kernel.Mean(q.product)
}

// Value returns Q̂ from all pairs.
func (q *PairQuadratic) Value() float64 { return (q.mean() + q.marginalTerms()) / 2 }

// partnerBudget is the number of pairs from which the variance of ψ is estimated.
const partnerBudget = 1 << 21

// Influence is ψ = meanⱼ ΠGₖ + Σₖ (mₖ Π₋ₖa − meanⱼ[Gₖ Π₋ₖm(j)]) − Πmₖ.
func (q *PairQuadratic) Influence(value []float64, slope, z [][]float64) {
	points := len(z[0])
	q.atBacking = zeroed(q.atBacking, (len(z)+1)*points)
	q.atPoints = rowsOf(q.atPoints, q.atBacking, len(z)+1)
	m := q.atPoints[:len(z)]
	if value == nil {
		value = q.atPoints[len(z)]
	}
	clear(value)
	for k := range q.lines {
		q.lines[k].read(m[k], q.lines[k].own, z[k:k+1], noAxis)
	}
	for k := range q.lines {
		l := &q.lines[k]
		clear(slope[k])
		l.read(slope[k], l.own, z[k:k+1], 0)
		q.product = productWithout(q.product, m, k)
		kernel.Product(slope[k], slope[k], q.product)
		kernel.Affine(slope[k], slope[k], -1, 0)

		q.product = productWithout(q.product, q.m, k)
		kernel.Affine(q.product, q.product, -1/float64(q.count), q.meansWithout(k)/float64(q.count))
		l.field = zeroed(l.field, l.nodes())
		l.spread(l.field, q.x.Z[k:k+1], q.product)
		l.filter(l.field, l.field, l.taps)
		l.read(value, l.field, z[k:k+1], noAxis)
		l.read(slope[k], l.field, z[k:k+1], 0)
	}
	q.product = productWithout(q.product, m, -1)
	kernel.AddScaled(value, q.product, -1)
	partners := q.count
	if q.partnerBudget > 0 {
		partners = min(partners, max(1, q.partnerBudget/points))
	}
	q.field(value, slope, z, nil, partners)
}
