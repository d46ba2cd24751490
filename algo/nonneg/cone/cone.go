package cone

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// Fit returns the likeliest cone. It holds if every facet is supported, and the sources do not vary.
func Fit(p nonneg.Problem) (*nonneg.Estimate, error) {
	f, err := newFit(p)
	if err != nil {
		return nil, err
	}
	return f.estimate(p), nil
}

// FitWidest is Fit, but takes the outer end of the feasible band wherever a facet is not supported. It removes the
// least from each channel that the data allow.
func FitWidest(p nonneg.Problem) (*nonneg.Estimate, error) {
	f, err := newFit(p)
	if err != nil {
		return nil, err
	}
	e := f.estimate(p)
	// Among fewer points than this, the lack of a point mass says nothing.
	const fewest = 500
	widest := e.Columns
	for j, contrast := range f.contrasts {
		if contrast < pointMassContrast && len(f.points.weights) >= fewest {
			widest = f.widened(widest, j)
		}
	}
	e.Columns, e.Variants = nonneg.Project(widest, len(p.Known)), append(e.Variants, e.Columns)
	return e, nil
}

// leastMean is the shortest mean that points in a cone can have. They are no longer than 1.
const leastMean = 0.1

func newFit(p nonneg.Problem) (*fit, error) {
	subspace, err := nonneg.NewSubspace(p)
	if err != nil {
		return nil, err
	}
	all := newPoints(p, subspace)
	mean := all.mean()
	if len(all.weights) == 0 || !(kernel.Dot(mean, mean) > leastMean*leastMean) {
		return nil, fault.New(fault.NoHalfSpace, "The samples lie on all sides of their offset, so they are not a mixture of "+
			"nonnegative sources. If they are signals that take both signs, say so by their kind.")
	}
	f, err := all.search()
	if err == nil && !p.Survey.OffsetIsSure && len(subspace.Known) < len(f.facets) {
		f = f.withBestApex()
	}
	return f, err
}

func (f *fit) estimate(p nonneg.Problem) *nonneg.Estimate {
	subspace, n := f.points.subspace, len(f.facets)
	e := &nonneg.Estimate{Columns: subspace.Columns(f.facets), Holds: f.allSupported() && !subspace.Varies(), Converged: f.converged}
	if len(f.facets[0]) > n {
		e.Shift = linalg.Combine(f.facets.Column(n), e.Columns[:n])
		kernel.Affine(e.Shift, e.Shift, -1, 0)
	}
	if len(p.Known) < n {
		e.Refits = nonneg.Refits(p.Rand, f.refit)
	}
	for j := range n {
		e.Variants = append(e.Variants, f.widened(e.Columns, j))
	}
	if subspace.Varies() && slices.Max(f.blurs) > narrowBlur {
		e.Variants = append(e.Variants, f.absorbed(e.Columns))
	}
	if p.NonnegativeMixing {
		e.Columns = nonneg.Project(e.Columns, len(p.Known))
		for i, variant := range e.Variants {
			e.Variants[i] = nonneg.Project(variant, len(p.Known))
		}
	}
	return e
}

// refit returns the columns that half of the points give, or nil if they are too few.
func (f *fit) refit(inHalf func(t, count int) bool) samples.Matrix {
	const steps = 8
	half := f.points.subset(func(t int) bool { return inHalf(t, len(f.points.weights)) })
	if len(half.weights) < 2*len(f.facets) {
		return nil
	}
	st := f.last
	st.facetsOnly, st.steps = true, steps
	moved, _ := half.descend(f.parameters, st)
	return f.points.subspace.Columns(moved.facets)
}

// widened returns columns after facet j has moved out as far as the data allow: each column that it does not hold in
// place gives up as much of column j as it can.
func (f *fit) widened(columns samples.Matrix, j int) samples.Matrix {
	const (
		// Without a constraint on the mixing, a column may give up this much of another at the same mean amount.
		farthest = 0.5
		// negligible is the share of a column's power that may turn negative, since its zeros are noisy.
		negligible = 1e-4
		halvings   = 12
	)
	columns = samples.ReadAll(columns)
	for k := len(f.points.subspace.Known); k < len(f.facets); k++ {
		if k == j || f.holdsInPlace(j, k) {
			continue
		}
		amount := farthest * f.means[j] / f.means[k]
		if f.points.nonnegativeMixing {
			allowed, step := nonneg.NegativeShare(columns[k])+negligible, math.Sqrt(kernel.Dot(columns[k], columns[k])/kernel.Dot(columns[j], columns[j]))
			amount = 0
			for range halvings {
				step /= 2
				trial := slices.Clone(columns[k])
				kernel.AddScaled(trial, columns[j], -amount-step)
				if nonneg.NegativeShare(trial) <= allowed {
					amount += step
				}
			}
		}
		kernel.AddScaled(columns[k], columns[j], -amount)
	}
	return columns
}

// absorbed returns columns with each source that barely exceeds the variation of the others replaced by their sum.
// Such a source may be no more than that variation, and its column then says nothing.
func (f *fit) absorbed(columns samples.Matrix) samples.Matrix {
	sum := linalg.Combine(f.means, columns[:len(f.means)])
	columns = slices.Clone(columns)
	for k := len(f.points.subspace.Known); k < len(f.blurs); k++ {
		if f.blurs[k] > narrowBlur {
			columns[k] = sum
		}
	}
	return columns
}
