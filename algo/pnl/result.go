package pnl

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// spanningChannels returns, in order, one channel for each source: those whose rows of mixing are the most unlike.
func spanningChannels(x samples.Matrix, mixing *mat.Dense) (chosen []int) {
	rows, room := linalg.Rows(mat.DenseCopyOf(mixing)), make([]float64, len(x[0]))
	for c, row := range rows {
		// In its channel's standard deviations, the row of a noisy channel is short.
		floats.Scale(1/(standardise(room, x[c])+math.SmallestNonzeroFloat64), row)
	}
	lengths := make([]float64, len(rows))
	for range rows[0] {
		for c, row := range rows {
			lengths[c] = kernel.Dot(row, row)
			if slices.Contains(chosen, c) || !(lengths[c] < math.Inf(1)) {
				lengths[c] = -1
			}
		}
		longest := floats.MaxIdx(lengths)
		chosen = append(chosen, longest)
		taken := slices.Clone(rows[longest])
		for _, row := range rows {
			kernel.AddScaled(row, taken, -kernel.Dot(row, taken)/lengths[longest])
		}
	}
	slices.Sort(chosen)
	return chosen
}

// fillResult sets the curves, mixing and mean of r, for every channel of x. s separates the chosen ones.
func (f *fitter) fillResult(r *Result, s separator, x samples.Matrix, chosen []int) error {
	curves := f.all.curves(s)
	y := outputs(f.whole, curves, s.matrix)
	linalg.Centre(y)
	inverse, err := linalg.PseudoInverse(linalg.Moments(y))
	if err != nil {
		return err
	}
	// duals gives the coefficients of a regression on y, as means of products.
	duals := linalg.Mul(inverse, y)
	z := samples.NewMatrix(x.Dims())
	for c, row := range x {
		var curve Curve
		k := slices.Index(chosen, c)
		if k >= 0 {
			curve = curves[k]
		} else {
			curve = f.fitExtraCurve(row, y, duals)
		}
		r.Curves = append(r.Curves, curve.inOwnUnits())
		copy(z[c], row)
		r.Curves[c].Apply(z[c])
	}
	r.Mixing = mat.NewDense(len(x), len(y), nil)
	r.Mean = linalg.Centre(z)
	kernel.AddCross(linalg.Rows(r.Mixing), z, duals)
	r.Mixing.Scale(1/float64(len(y[0])), r.Mixing)
	explained := linalg.Mul(r.Mixing, y)
	r.Exact = !f.dependence(s).clear() || !dependentBeyondAutocorrelation(f.outputs(s))
	for c, row := range explained {
		r.Exact = r.Exact && kernel.Dot(row, row) > (1-unexplainedShare)*kernel.Dot(z[c], z[c])
	}
	return nil
}

// fitExtraCurve returns the curve that brings a further channel nearest to a linear mixture of the centred outputs y.
func (f *fitter) fitExtraCurve(x []float64, y, duals samples.Matrix) Curve {
	x, sorted := untie(x, f.rng)
	if !(sorted[0] < sorted[len(x)-1]) {
		return Identity()
	}
	c, count := newChannel(newFamily(sorted), x), float64(len(x))
	room, shares := samples.NewMatrix(2, len(x)), samples.NewMatrix(1, len(y))
	z, residual := room[0], room[1]
	// The misfit is the residual's entropy less the log slope, as in the reduced criterion.
	misfit := func(coefficients, gradient []float64) float64 {
		logSlope := c.straighten(z, coefficients)
		deviation := standardise(z, z)
		clear(shares[0])
		kernel.AddCross(shares, room[:1], duals)
		kernel.Mul(room[1:], shares, y)
		kernel.Affine(residual, residual, -1/count, 0)
		kernel.AddScaled(residual, z, 1)
		unexplained := kernel.Dot(residual, residual)/count + exactFit
		kernel.AddScaled(residual, z, exactFit)
		kernel.Affine(residual, residual, 1/(unexplained*count*deviation), 0)
		c.pullBack(gradient, residual, -1)
		return math.Log(unexplained)/2 + math.Log(deviation) - logSlope + roughness(coefficients, gradient, 1/count)
	}
	coefficients := make([]float64, terms)
	c.shapeTails(coefficients, 0, 0)
	descent.Minimise(misfit, coefficients, descent.Settings{Steps: finalSteps, Tolerance: closeFitTolerance, Reach: longestStep})
	return c.curve(coefficients)
}

const (
	// exactFit is the share of a further channel's variance below which a closer fit is worth nothing.
	exactFit = 1e-4
	// unexplainedShare is the share of a channel's variance that may be put down to noise and to the error of its curve.
	unexplainedShare = 0.02
	// closeFitTolerance is a gain, in nats a sample, that no longer changes a curve or a density visibly.
	closeFitTolerance = 1e-4
)

// FewestSources returns a lower bound on the number of sources behind the bent channels x. Curves give each channel a
// direction of its own, but once the channels are Gaussian little is left in those directions.
func FewestSources(x samples.Matrix, rng *rand.Rand) int {
	// The curves' errors leave less than this share of a channel's variance in a direction that holds no source.
	const slight = 0.03
	o, _ := (&fitter{rng: rng}).objectives(x)
	o.shaped(tails[gaussianStart], nil)
	linalg.Centre(o.z)
	eigenvalues, _, err := linalg.Principal(linalg.Moments(o.z))
	first := slices.IndexFunc(eigenvalues, func(value float64) bool { return value < slight })
	if err != nil || first < 0 {
		return len(x)
	}
	return first
}
