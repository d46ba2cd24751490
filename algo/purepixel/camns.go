package purepixel

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/lp"
	"unblend/algo/samples"
)

const (
	// leastProjection is the projection on a unit direction below which a source lies in the span of those found.
	leastProjection = 1e-9
	// distinctShare is how far off that span a second source must lie, as a share of the first one's projection.
	distinctShare = 1. / 4
	// notableViolation is the share of the worst violation so far from which a sample joins the working set.
	notableViolation = 1. / 4
	// maxConstraintRounds is far more additions to the working set than a program needs. It only stops a cycle.
	maxConstraintRounds = 200
)

// CAMNS returns the mixing matrix (channels × n) of x by CAMNS-LP (Chan, Ma, Chi and Wang, 2008).
//
// Among the combinations of the channels that have mean one, the nonnegative ones form a polytope. When every
// source has a pure sample its extreme points are the sources, and linear programs find them.
//
// A combination is held as its n weights on the whitened samples rather than as its N values. Inner products
// are the same either way, and no channel is divided by its sum, which may be zero.
func CAMNS(x samples.Reader, subspace *Subspace, n int, rng *rand.Rand) (*mat.Dense, error) {
	whitener, err := subspace.Whitener(n)
	if err != nil {
		return nil, err
	}
	_, outer, err := workingSet(x, subspace.Subsample, whitener)
	if err != nil {
		return nil, err
	}
	p := newPolytope(linalg.Mul(whitener, subspace.Subsample), whitener)
	p.constrain(outer.widest.Transposed())
	// The outermost samples often decide every program, and then one read of x confirms all the answers.
	weights, err := p.extremePoints(subspace.Subsample, rng)
	if err == nil && p.constrain(p.violators(x, weights)) {
		weights, err = p.extremePoints(x, rng)
	}
	if err != nil {
		_, notInHalfSpace := positiveDirection(p.working)
		return nil, cmp.Or(notInHalfSpace, err)
	}
	mixing, err := linalg.PseudoInverse(linalg.Dense(weights))
	if err != nil {
		return nil, err
	}
	return subspace.unwhiten(mixing), nil
}

// unwhiten takes whitened columns (n × k) back to the channels (channels × k).
func (s *Subspace) unwhiten(columns *mat.Dense) *mat.Dense {
	n, _ := columns.Dims()
	back := mat.NewDense(len(s.gains), n, nil)
	back.Apply(func(c, i int, _ float64) float64 { return s.axes.At(i, c) * math.Sqrt(s.Eigenvalues[i]) / s.gains[c] }, back)
	return linalg.Dense(linalg.Mul(back, linalg.Rows(columns)))
}

// polytope is the set of weights w with w·mean = 1 and w·z ≥ 0 for each whitened sample z of a working set.
// Its points are w = centre + α·frame, which is s = d + Cα in the paper.
type polytope struct {
	whitener *mat.Dense
	centre   []float64
	frame    samples.Matrix
	// bound is more than any |α|: a nonnegative source of mean one over K samples has a power of at most K.
	bound float64
	// working holds the whitened samples, and normals·α ≤ limits is what they demand.
	working, normals samples.Matrix
	limits           []float64
}

func newPolytope(subsample samples.Matrix, whitener *mat.Dense) *polytope {
	n, count := subsample.Dims()
	centre := make([]float64, n)
	for i, row := range subsample {
		centre[i] = kernel.Mean(row)
	}
	kernel.Affine(centre, centre, 1/kernel.Dot(centre, centre), 0)
	return &polytope{
		whitener: whitener, centre: centre, frame: completeBasis(centre)[1:], bound: 2 * math.Sqrt(float64(count)),
		working: make(samples.Matrix, n), normals: make(samples.Matrix, n-1),
	}
}

// constrain adds samples of the channels to the working set, and reports whether there were any.
func (p *polytope) constrain(columns [][]float64) bool {
	for _, column := range columns {
		z := p.direction(column)
		normal := linalg.MulVec(p.frame, z)
		kernel.Affine(normal, normal, -1, 0)
		p.working, p.normals = p.working.Append(z), p.normals.Append(normal)
		p.limits = append(p.limits, kernel.Dot(p.centre, z))
	}
	return len(columns) > 0
}

// direction returns a sample of the channels, whitened and at unit length.
func (p *polytope) direction(column []float64) []float64 {
	return linalg.OrthogonalTo(nil, linalg.MulVec(linalg.Rows(p.whitener), column))
}

// extremePoints returns the weights of n independent sources that are nonnegative in all of x.
// Each round minimises and maximises r·s for a random r that is orthogonal to the sources found.
// The simplex method ends on an extreme point, so the paper's test of the rank is not needed.
func (p *polytope) extremePoints(x samples.Reader, rng *rand.Rand) ([][]float64, error) {
	n := len(p.centre)
	if n == 1 {
		return [][]float64{p.centre}, nil
	}
	var found, basis [][]float64
	for len(found) < n {
		r := make([]float64, n)
		for i := range r {
			r[i] = rng.NormFloat64()
		}
		r = linalg.OrthogonalTo(basis, r)
		answers, err := p.optima(x, r)
		if err != nil {
			return nil, err
		}
		projection := func(w []float64) float64 { return math.Abs(kernel.Dot(r, w)) }
		first, second := answers[0], answers[1]
		if projection(second) > projection(first) {
			first, second = second, first
		}
		if !(projection(first) > leastProjection) {
			return nil, fault.New(fault.NoSolution,
				"CAMNS-LP found only %d of %d nonnegative sources. Ask for fewer sources, or use the method 'auto'.", len(found), n)
		}
		found, basis = append(found, first), append(basis, linalg.OrthogonalTo(basis, first))
		// Noise splits a source into close extreme points, none quite orthogonal to r. So the second answer
		// counts only if it lies well off the span of those found.
		across := linalg.OrthogonalTo(basis, second)
		if len(found) < n && kernel.Dot(across, second) > distinctShare*projection(first) {
			found, basis = append(found, second), append(basis, across)
		}
	}
	return found, nil
}

// optima returns the weights with the greatest and the least r·w, among those that are nonnegative in all of x.
func (p *polytope) optima(x samples.Reader, r []float64) ([][]float64, error) {
	objective := linalg.MulVec(p.frame, r)
	highest := lp.New(objective, p.bound)
	kernel.Affine(objective, objective, -1, 0)
	programs := []*lp.Program{highest, lp.New(objective, p.bound)}
	for range maxConstraintRounds {
		var answers [][]float64
		for _, program := range programs {
			if err := program.Solve(p.normals, p.limits); err != nil {
				return nil, err
			}
			w := slices.Clone(p.centre)
			for i, alpha := range program.Point {
				kernel.AddScaled(w, p.frame[i], alpha)
			}
			answers = append(answers, w)
		}
		if !p.constrain(p.violators(x, answers)) {
			return answers, nil
		}
	}
	return nil, fault.New(fault.NoSolution, "CAMNS-LP did not converge on these samples. Use the method 'auto'.")
}

// violators reads x and returns samples in which one of the sources with these weights is negative:
// the worst of each block, unless it is slight beside those before it.
func (p *polytope) violators(x samples.Reader, weights [][]float64) [][]float64 {
	inChannels := linalg.Mul(linalg.Dense(weights), linalg.Rows(p.whitener))
	var columns [][]float64
	worst := make([]float64, len(weights))
	for block, sources := range project(x, inChannels) {
		for j, source := range sources {
			low, _ := kernel.Range(source)
			if low >= notableViolation*worst[j] {
				continue
			}
			column := block.Column(slices.Index(source, low))
			if kernel.Dot(weights[j], p.direction(column)) < -2*lp.Tolerance {
				columns, worst[j] = append(columns, column), min(worst[j], low)
			}
		}
	}
	return columns
}
