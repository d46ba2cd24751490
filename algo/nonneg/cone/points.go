package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// points are the bins in the sources' subspace, each divided by its length, so that bright and dim ones compare.
type points struct {
	// values is n × count. Where the apex is free it has one row more: what dividing made of the constant 1.
	values samples.Matrix
	// lengths are what the bins were divided by. weights add up to one.
	lengths, weights []float64
	// A point's covariance is Σ features[f]·covariances[f], over the constant noise, the photon noise along each
	// coordinate, and last the misfit. covariances holds them side by side.
	features, covariances samples.Matrix

	subspace          *nonneg.Subspace
	nonnegativeMixing bool
	// clean says that spikes are gone and the spectra do not vary, so a point outside the cone is a fault of the fit.
	clean bool
	// ownNoises says that each facet's noise is fitted apart. That is for noise that could not be measured, and so may
	// be far out in any channel.
	ownNoises bool
}

const (
	// A bin is lit if its power is litRatio times its noise's. Dimmer ones have little weight.
	litRatio = 4
	// No bin weighs more than 1/heaviestShare times as much as it would if all lit bins weighed the same, or one flaw
	// could outweigh the rest.
	heaviestShare = 1. / 6
	// Points with less than negligibleWeight of the mean weight only cost time.
	negligibleWeight = 0.01
	// With fewer than fewestForOwnNoises points, a noise for each facet would follow chance.
	fewestForOwnNoises = 1000
	tiny               = 1e-300
)

func newPoints(problem nonneg.Problem, subspace *nonneg.Subspace) *points {
	bins, n := problem.Bins, len(subspace.Project)
	p := &points{
		values: linalg.Product(subspace.Project, bins.Values), weights: make([]float64, bins.Len()), covariances: make(samples.Matrix, n),
		subspace: subspace, nonnegativeMixing: problem.NonnegativeMixing, clean: bins.Despiked && subspace.Misfit == 0,
		ownNoises: !subspace.NoiseMeasured && bins.Len() >= fewestForOwnNoises,
	}
	p.features = slices.Concat(samples.Matrix{linalg.Ones(bins.Len())}, p.values, samples.Matrix{linalg.SquaredLengths(bins.Values)})
	byChannel := slices.Concat(samples.ReadAll(samples.Matrix{bins.Constant}), linalg.ScaleColumns(subspace.Lift, bins.Photon))
	for _, variances := range byChannel {
		kernel.Affine(variances, variances, subspace.NoiseShare, 0)
	}
	byChannel = append(byChannel, slices.Repeat([]float64{subspace.Misfit}, len(bins.Values)))
	traces := make([]float64, n+2)
	for f, variances := range byChannel {
		for i, row := range linalg.Cross(linalg.ScaleColumns(subspace.Project, variances), subspace.Project) {
			p.covariances[i] = append(p.covariances[i], row...)
			traces[f] += row[i]
		}
	}

	p.lengths = linalg.SquaredLengths(p.values)
	noises, shrink, lit := linalg.Combine(traces[:n+1], p.features[:n+1]), make([]float64, bins.Len()), 0.0
	for t, power := range p.lengths {
		noise := math.Abs(noises[t]) + tiny
		p.weights[t] = bins.Weights[t] * power * power / (power + litRatio*noise)
		p.lengths[t] = math.Sqrt(power + noise)
		if power > litRatio*noise {
			lit++
		}
	}
	kernel.Reciprocal(shrink, p.lengths)
	p.values = linalg.ScaleColumns(p.values, shrink)
	p.features = linalg.ScaleColumns(linalg.ScaleColumns(p.features, shrink), shrink)
	p.capWeights(lit)
	least := negligibleWeight * kernel.Sum(p.weights) / float64(bins.Len())
	return p.subset(func(t int) bool { return p.weights[t] > least })
}

func (p *points) capWeights(lit float64) {
	if most := survey.Threshold(p.weights, max(lit*heaviestShare, 2)); most > 0 {
		for t, weight := range p.weights {
			p.weights[t] = math.Min(weight, most)
		}
	}
}

// subset returns the points that keep accepts. One of no weight may be added, since the kernels take them in pairs.
func (p *points) subset(keep func(t int) bool) *points {
	var chosen []int
	for t, weight := range p.weights {
		if weight > 0 && keep(t) {
			chosen = append(chosen, t)
		}
	}
	count := len(chosen)
	if count%2 == 1 {
		chosen = append(chosen, chosen[0])
	}
	part, each := *p, samples.Matrix{p.lengths, p.weights}.Gather(chosen)
	part.values, part.features, part.lengths, part.weights = p.values.Gather(chosen), p.features.Gather(chosen), each[0], each[1]
	clear(part.weights[count:])
	kernel.Affine(part.weights, part.weights, 1/kernel.Sum(part.weights), 0)
	return &part
}

// split returns points to fit on, and others to check on. Where there are too few to spare, both are all of them.
func (p *points) split() (training, heldOut *points) {
	const fewestPerSource = 100
	if len(p.weights) < 2*fewestPerSource*len(p.covariances) {
		return p, p
	}
	return p.subset(func(t int) bool { return t%2 == 0 }), p.subset(func(t int) bool { return t%2 == 1 })
}

// mean returns the weighted mean of the points.
func (p *points) mean() []float64 { return linalg.MulVec(p.values, p.weights) }

// variances returns, for each facet, what each feature adds to the variance of its amount (facets × features), and half
// the derivatives of those by the facet, side by side.
func (p *points) variances(facets samples.Matrix) (coefficients, slopes samples.Matrix) {
	n := len(p.covariances)
	slopes, coefficients = linalg.Product(facets.Slice(0, n), p.covariances), samples.NewMatrix(len(facets), len(p.features))
	for j, row := range coefficients {
		for f := range row {
			row[f] = kernel.Dot(slopes[j][f*n:][:n], facets[j])
		}
	}
	return coefficients, slopes
}

// atUnitMeans returns the facets, scaled so that the points' mean amounts are 1.
func (p *points) atUnitMeans(facets samples.Matrix) samples.Matrix {
	facets = samples.ReadAll(facets)
	for j, mean := range linalg.MulVec(facets, p.mean()) {
		kernel.Affine(facets[j], facets[j], 1/mean, 0)
	}
	return facets
}

// withFreeApex returns the points with the constant as one more coordinate.
func (p *points) withFreeApex() *points {
	free, constant := *p, make([]float64, len(p.lengths))
	kernel.Reciprocal(constant, p.lengths)
	free.values = append(slices.Clip(p.values), constant)
	return &free
}
