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
	// Each band is judged on surveyDraw samples, after at most surveySteps of the fixed-point iteration.
	surveyDraw  = 3000
	surveySteps = 15
	// A band is clean if no pair of its outputs has more entanglement than cleanTangle, or more doubt than cleanDoubt.
	cleanTangle, cleanDoubt = 0.01, 0.4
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
	p := cutPatches(x, height, width, min(mostPatched, mostPatchedValues/n, 8*mostPatchedValues/channels))
	p.x = white.Components(p.x)
	best := bestBand(p, white.Mixing, rng)
	if best.x == nil {
		r, err = FastICA(x, n, rng)
		return r, "", err
	}
	if r, err = FastICA(best.x, n, rng); err != nil {
		return r, best.path, err
	}
	r.Basis, err = white.then(r.Unmixing)
	return r, best.path, err
}

// surveyed is a band, with what ICA makes of it.
type surveyed struct {
	path  string
	basis Basis
	// doubt ranks the bands, and clean says that the outputs are plainly independent and not Gaussian.
	doubt, collinearity float64
	clean               bool
	x                   samples.Matrix
}

// bestBand returns the band of the white components whose outputs are least in doubt, with its samples if any has some.
// mixing takes the components to the channels.
func bestBand(p patches, mixing *mat.Dense, rng *rand.Rand) surveyed {
	best, detail := surveyed{doubt: math.Inf(1)}, surveyed{doubt: math.Inf(1)}
	for b := range p.bands() {
		s := survey(b, mixing, rng)
		leadsDetail := s.clean && strings.Contains(s.path, "H") && s.doubt < detail.doubt
		if leadsDetail || s.doubt < best.doubt {
			s.x = b.draw(mostPatched)
		}
		if leadsDetail {
			detail = s
		}
		if s.doubt < best.doubt {
			best = s
		}
	}
	// A smooth band that one shared trend rules has independent outputs too: that trend, and differences of the sources.
	// So where it disagrees with a clean band of detail, that wins, unless it looks far more ruled by one component itself.
	if detail.x != nil && !strings.Contains(best.path, "H") && detail.collinearity < 10*best.collinearity {
		const agreeing = 15 // degrees
		if angles, _ := metric.Angles(linalg.Identity(len(p.x)), product(detail.basis.Unmixing, best.basis.Mixing)); slices.Max(angles) > agreeing {
			return detail
		}
	}
	return best
}

// survey runs ICA on one band. Its doubt sums, over pairs of outputs, their dependence in units of their distance from
// a Gaussian. Dependence alone would favour a band of Gaussian noise, whose outputs are independent at any rotation.
func survey(b band, mixing *mat.Dense, rng *rand.Rand) surveyed {
	x := b.draw(surveyDraw)
	basis, err := fixedPoint(x, len(x), surveySteps, rng)
	if err != nil {
		return surveyed{doubt: math.Inf(1)}
	}
	s, y := surveyed{path: b.path, basis: basis, clean: true}, linalg.Mul(basis.Unmixing, x)
	n, count := y.Dims()
	excess, room := make([]float64, n), make([]float64, count)
	for i, tangles := range pairDependence(y) {
		excess[i] = fitScore(y[i], room).excess
		for j, tangle := range tangles[:i] {
			// Each of the nine correlations is uncertain by about 1/N.
			doubt := (tangle + 9/float64(count)) / min(math.Sqrt(excess[i]*excess[j]), 1)
			s.doubt, s.clean = s.doubt+doubt, s.clean && tangle < cleanTangle && doubt < cleanDoubt
		}
	}
	s.collinearity = collinearity(product(mixing, basis.Mixing))
	// A band of slow waves is worth few samples, and so proves little.
	s.doubt *= Redundancy(y) * s.collinearity
	return s
}

// collinearity is 1 for channels that are uncorrelated, and grows as they become alike, given the mixing of white sources.
// It counts against a band that one shared component rules. The channels' dependence is the original's whole criterion.
func collinearity(mixing *mat.Dense) float64 {
	_, n := mixing.Dims()
	rows := linalg.Rows(mixing)
	for _, row := range rows {
		kernel.Affine(row, row, 1/math.Sqrt(kernel.Dot(row, row)+1e-300), 0)
	}
	logDet, _ := mat.LogDet(product(mixing.T(), mixing))
	return math.Exp(-logDet / float64(max(n-1, 1)))
}
