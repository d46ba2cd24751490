package ica

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// The transform works on patches of at most mostPatched samples, and mostPatchedValues over all sources.
	mostPatched       = 1 << 16
	mostPatchedValues = 1 << 19
	// Each band is judged on surveyDraw samples, after at most surveySteps of the fixed-point iteration.
	surveyDraw  = 3000
	surveySteps = 15
	// collinearityWeight is the power at which collinearity counts against a band, by trial on series and images.
	collinearityWeight = 3
)

// WPSDICA is Kopriva and Seršić's sub-band ICA. It runs ICA in each band of an undecimated wavelet packet transform,
// and keeps the band whose outputs are the least dependent. Filtering leaves the mixing as it is.
//
// x is planes of height × width samples, or a series if height is 1. The band is named by its filters, L or H:
// along the rows, and for images then down the columns, level by level. It is "" if no filtering is best.
func WPSDICA(x samples.Reader, height, width, n int, rng *rand.Rand) (r Result, band string, err error) {
	white, err := whitenDraw(x, n, rng)
	if err != nil {
		return r, "", err
	}
	channels, n := white.Mixing.Dims()
	p := cutPatches(x, height, width, min(mostPatched, mostPatchedValues/n, 8*mostPatchedValues/channels))
	p.x = white.Components(p.x)
	var best samples.Matrix
	least := math.Inf(1)
	for b := range p.bands() {
		if doubt := survey(b.draw(surveyDraw), white.Mixing, rng); doubt < least {
			least, band, best = doubt, b.path, b.draw(mostPatched)
		}
	}
	if band == "" {
		r, err = FastICA(x, n, rng)
		return r, band, err
	}
	if r, err = FastICA(best, n, rng); err != nil {
		return r, band, err
	}
	r.Basis, err = white.then(r.Unmixing)
	return r, band, err
}

// survey runs ICA on one band of the white components, and returns how far its outputs are in doubt.
// mixing takes the components to the channels.
func survey(x samples.Matrix, mixing *mat.Dense, rng *rand.Rand) float64 {
	b, err := fixedPoint(x, len(x), surveySteps, rng)
	if err != nil {
		return math.Inf(1)
	}
	return doubt(linalg.Mul(b.Unmixing, x)) * collinearity(product(mixing, b.Mixing))
}

// doubt sums, over pairs of the white y, their dependence in units of their distance from a Gaussian. Dependence alone would
// favour a band of Gaussian noise, whose outputs are independent at any rotation.
//
// Dependence is the squared correlation of bounded odd and even functions of the outputs. They stand in for the
// cumulants of the original, which a few samples rule in sparse bands.
func doubt(y samples.Matrix) (total float64) {
	n, count := y.Dims()
	features, excess := samples.NewMatrix(3*n, count), make([]float64, n)
	for i, row := range y {
		odd, even := features[3*i+1], features[3*i+2]
		excess[i] = fitScore(row, odd).excess
		copy(features[3*i], row)
		kernel.SoftSign(odd, row, 0, 1)
		kernel.Product(even, odd, odd)
		kernel.AddScaled(odd, row, -kernel.Dot(odd, row)/float64(count))
	}
	linalg.Centre(features)
	moments := linalg.Moments(features)
	for a := range 3 * n {
		for b := range a - a%3 {
			squared := moments.At(a, b) * moments.At(a, b) / (moments.At(a, a)*moments.At(b, b) + 1e-12)
			total += (squared + 1/float64(count)) / min(math.Sqrt(excess[a/3]*excess[b/3]), 1)
		}
	}
	return total
}

// collinearity is 1 for channels that are uncorrelated, and grows as they become alike, given the mixing of white sources.
// A band that one shared component rules has independent outputs too: that component, and differences of the sources.
// It is told by its channels, whose dependence is the original's whole criterion.
func collinearity(mixing *mat.Dense) float64 {
	_, n := mixing.Dims()
	rows := linalg.Rows(mixing)
	for _, row := range rows {
		kernel.Affine(row, row, 1/math.Sqrt(kernel.Dot(row, row)+1e-300), 0)
	}
	logDet, _ := mat.LogDet(product(mixing.T(), mixing))
	return math.Exp(-collinearityWeight * logDet / float64(max(n-1, 1)))
}
