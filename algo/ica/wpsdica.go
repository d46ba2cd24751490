package ica

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/metric"
	"unblend/algo/samples"
)

const (
	// The transform works on patches of at most mostPatched samples, and mostPatchedValues over all sources.
	mostPatched       = 1 << 16
	mostPatchedValues = 1 << 19
	// Each band is judged on bandSamples samples, after at most bandSteps of the fixed-point iteration.
	bandSamples = 3000
	bandSteps   = 15
	// A band is clean if no pair of its outputs has more dependence than cleanDependence, or more cost than cleanCost.
	cleanDependence, cleanCost = slightDependence, 0.4
	// Two bands agree if their columns are within so many degrees, which is more than sampling moves them.
	agreeingDegrees = 15
	// A band is ruled by one component, and not just noisier, if its channels are this many times more collinear than another's.
	muchMoreCollinear = 10
	// pairDependence sums the squared correlations of three functions of one output with three of another.
	correlationsPerPair = 9
)

// WPSDICA is Kopriva and Seršić's sub-band ICA. It runs ICA in each band of an undecimated wavelet packet transform,
// and keeps the band whose outputs are the least dependent. Filtering leaves the mixing as it is.
//
// x is planes of height × width samples, or a series if height is 1. The band is named by its filters, L or H:
// along the rows, and for images then down the columns, level by level. It is "" if no filtering is best.
func WPSDICA(x samples.Reader, height, width, n int, rng *rand.Rand) (r Result, band string, err error) {
	white, err := whitenSubsample(x, n, rng)
	if err != nil {
		return r, "", err
	}
	channels, n := white.Mixing.Dims()
	p := cutPatches(x, height, width, min(mostPatched, mostPatchedValues/n, mostValues/channels))
	p.x = white.Components(p.x)
	best := bestBand(p, white.Mixing, rng)
	if best.x == nil {
		r, err = FastICA(x, n, rng)
		return r, "", err
	}
	r, err = FastICA(best.x, n, rng)
	if err != nil {
		return r, best.path, err
	}
	r.Basis, err = white.then(r.Unmixing)
	return r, best.path, err
}

// bandFit is a band, with what ICA makes of it.
type bandFit struct {
	path  string
	basis Basis
	// cost ranks the bands, and clean says that the outputs are clearly independent and not Gaussian.
	cost, collinearity float64
	clean              bool
	x                  samples.Matrix
}

// bestBand returns the band of the white components whose outputs are lowest in cost, with its samples if any has some.
// mixing takes the components to the channels.
func bestBand(p patches, mixing *mat.Dense, rng *rand.Rand) bandFit {
	best, detail := bandFit{cost: math.Inf(1)}, bandFit{cost: math.Inf(1)}
	for b := range p.bands() {
		s := fitBand(b, mixing, rng)
		leadsDetail := s.clean && strings.Contains(s.path, "H") && s.cost < detail.cost
		if leadsDetail || s.cost < best.cost {
			s.x = b.subsample(mostPatched)
		}
		if leadsDetail {
			detail = s
		}
		if s.cost < best.cost {
			best = s
		}
	}
	// A smooth band that one shared trend rules has independent outputs too: that trend, and differences of the sources.
	// So where it disagrees with a clean band of detail, that wins, unless it looks far more ruled by one component itself.
	if detail.x != nil && !strings.Contains(best.path, "H") && detail.collinearity < muchMoreCollinear*best.collinearity {
		angles, _ := metric.Angles(linalg.Identity(len(p.x)), product(detail.basis.Unmixing, best.basis.Mixing))
		if slices.Max(angles) > agreeingDegrees {
			return detail
		}
	}
	return best
}

// fitBand runs ICA on one band. Its cost sums, over pairs of outputs, their dependence in units of their distance from
// a Gaussian. Dependence alone would favour a band of Gaussian noise, whose outputs are independent at any rotation.
func fitBand(b band, mixing *mat.Dense, rng *rand.Rand) bandFit {
	x := b.subsample(bandSamples)
	basis, err := fixedPoint(x, len(x), bandSteps, rng)
	if err != nil {
		return bandFit{cost: math.Inf(1)}
	}
	s, y := bandFit{path: b.path, basis: basis, clean: true}, linalg.Mul(basis.Unmixing, x)
	n, count := y.Dims()
	excess, room := make([]float64, n), make([]float64, count)
	for i, pairs := range pairDependence(y) {
		excess[i] = fitScore(y[i], room).excess
		for j, dependence := range pairs[:i] {
			// Each squared correlation is uncertain by about 1/N.
			pairCost := (dependence + correlationsPerPair/float64(count)) / min(math.Sqrt(excess[i]*excess[j]), 1)
			s.cost += pairCost
			s.clean = s.clean && dependence < cleanDependence && pairCost < cleanCost
		}
	}
	s.collinearity = collinearity(product(mixing, basis.Mixing))
	// A band of slow waves is worth few samples, and so proves little.
	s.cost *= Redundancy(y) * s.collinearity
	return s
}

// collinearity is 1 for channels that are uncorrelated, and grows as they become alike, given the mixing of white sources.
// It counts against a band that one shared component rules. The channels' dependence is the original's whole criterion.
func collinearity(mixing *mat.Dense) float64 {
	_, n := mixing.Dims()
	rows := linalg.Rows(mixing)
	for _, row := range rows {
		kernel.Affine(row, row, 1/math.Sqrt(kernel.Dot(row, row)+tiny), 0)
	}
	logDet, _ := mat.LogDet(product(mixing.T(), mixing))
	return math.Exp(-logDet / float64(max(n-1, 1)))
}
