package ica

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// The purest points are kept: keptPoints of them, and keptPerSource more for each source. Every other one is clustered.
	keptPoints, keptPerSource = 600, 60
	// quietShare is the share of the mean power below which a point counts as less pure, for noise may rule it.
	quietShare = 0.01
	// clusterReach is 1 − cos of the angle, about 14°, beyond which clusters stay apart. Whitened columns are near 90° apart.
	clusterReach = 0.03
	// leastCluster is the fewest points that make a cluster, and leastNovelty the sine of its least angle to those before.
	leastCluster, leastNovelty = 4, 0.4
	// leastClustered is the share of the points that real clusters hold. Chance gives two sources a third, and more sources less.
	leastClustered = 0.45
	// mostKept is the largest share of the points that is kept. Sources are seldom alone at more.
	mostKept = 1.0 / 8
	// quietWeight scales a quiet point's penalty, so that one at quietShare counts as an ellipse with axes of 1 to 30.
	quietWeight = 1e-3
	// A centre takes shiftSteps under a kernel that narrows by a factor each step: from the width of a cluster to half a degree.
	shiftSteps                       = 12
	firstWidth, narrowing, lastWidth = 0.15, 0.7, 0.01
	// tiny keeps a silent point from dividing by zero.
	tiny = 1e-100
)

// TF is Reju, Koh and Soon's time-frequency method. Where one source is alone in the short-time Fourier transform,
// the real and imaginary parts are both parallel to its mixing column. It clusters such points, and takes the centres.
//
// It also returns how many columns had a cluster. The others complete the basis at right angles in the white
// components, which finds one last source if it is uncorrelated with the rest.
func TF(x samples.Reader, n int, rng *rand.Rand) (b Basis, found int, err error) {
	_, count := x.Dims()
	if count < shortestFrame {
		return b, 0, fault.New(fault.TooFewSamples, "%d samples are too few for a spectrum. Give at least %d.", count, shortestFrame)
	}
	b, err = whitenSubsample(x, n, rng)
	if err != nil {
		return b, 0, err
	}
	_, n = b.Mixing.Dims()
	re, im := spectrogram(x, b)
	points := singleSourcePoints(re, im, keptPoints+keptPerSource*n)
	if len(points[0]) == 0 {
		return b, 0, fault.New(fault.TooFewSamples,
			"No stretch of the signal is free of missing samples, so it has no spectrum. Fill the gaps, or use another method.")
	}
	centres, found := clusterCentres(points)
	unmixing, err := linalg.PseudoInverse(linalg.Dense(centres).T())
	if err != nil {
		return b, 0, err
	}
	b, err = b.then(unmixing)
	return b, found, err
}

// singleSourcePoints returns the unit directions of up to limit points whose real and imaginary parts are the most
// nearly parallel. The original keeps those within a fixed angle, which is all too many or none as the sources grow in number.
func singleSourcePoints(re, im samples.Matrix, limit int) samples.Matrix {
	n, count := re.Dims()
	sums := samples.NewMatrix(4, count)
	rr, ii, ri, impurity := sums[0], sums[1], sums[2], sums[3]
	for c := range re {
		for i, pair := range [][2][]float64{{re[c], re[c]}, {im[c], im[c]}, {re[c], im[c]}} {
			kernel.Product(impurity, pair[0], pair[1])
			kernel.AddScaled(sums[i], impurity, 1)
		}
	}
	quiet := quietShare * (kernel.Sum(rr) + kernel.Sum(ii)) / float64(count)
	for t := range impurity {
		// The first term is about the squared ratio of the axes of the ellipse that the point traces.
		power := rr[t] + ii[t] + tiny
		impurity[t] = (rr[t]*ii[t]-ri[t]*ri[t])/(power*power) + quietWeight*quiet/power
	}
	places := leastPlaces(impurity, min(limit, int(mostKept*float64(count))+1))
	points := samples.NewMatrix(n, len(places))
	for i, t := range places {
		sin, cos := math.Sincos(math.Atan2(2*ri[t], rr[t]-ii[t]) / 2)
		length := math.Sqrt(cos*cos*rr[t]+2*cos*sin*ri[t]+sin*sin*ii[t]) + tiny
		for c, row := range points {
			row[i] = (cos*re[c][t] + sin*im[c][t]) / length
		}
	}
	return points
}

// leastPlaces returns the places of about the limit least values, in order. It sorts only a sample of them.
func leastPlaces(values []float64, limit int) (places []int) {
	const sorted = 4096
	// An odd stride does not keep meeting the same frequency.
	stride := len(values)/sorted | 1
	var few []float64
	for t := 0; t < len(values); t += stride {
		few = append(few, values[t])
	}
	slices.Sort(few)
	for t, v := range values {
		if v <= few[min(limit/stride, len(few)-1)] && len(places) < 2*limit {
			places = append(places, t)
		}
	}
	return places
}

// clusterCentres returns as many unit directions, one a row, as the points have dimensions, and how many are clusters' centres.
func clusterCentres(points samples.Matrix) (centres [][]float64, found int) {
	n, count := points.Dims()
	var alternate []int
	for t := 0; t < count; t += 2 {
		alternate = append(alternate, t)
	}
	few := points.Gather(alternate)
	var span [][]float64
	take := func(centre []float64) {
		centres, span = append(centres, centre), append(span, linalg.OrthogonalTo(span, centre))
	}
	for _, group := range clusterLines(few, clusterReach) {
		if len(centres) < n && len(group) >= leastCluster {
			centre := densest(points, few.Gather(group))
			if novelty(span, centre) > leastNovelty {
				take(centre)
			}
		}
	}
	found = len(centres)
	for len(centres) < n {
		axes, novelties := linalg.Rows(linalg.Identity(n)), make([]float64, n)
		for i, axis := range axes {
			novelties[i] = novelty(span, axis)
		}
		take(linalg.OrthogonalTo(span, axes[floats.MaxIdx(novelties)]))
	}
	if clustered(points, centres[:found]) < leastClustered {
		found = 0
	}
	return centres, found
}

// novelty is the sine of the angle between a unit vector and the orthonormal span.
func novelty(span [][]float64, v []float64) float64 {
	rest := 1.0
	for _, u := range span {
		along := kernel.Dot(u, v)
		rest -= along * along
	}
	return math.Sqrt(max(rest, 0))
}

// clustered returns the share of the points that lie within the clusters' reach of a centre.
func clustered(points samples.Matrix, centres [][]float64) (share float64) {
	_, count := points.Dims()
	for _, centre := range centres {
		cosines := samples.NewMatrix(1, count)
		kernel.Mul(cosines, [][]float64{centre}, points)
		share += float64(floats.Count(func(cos float64) bool { return 1-math.Abs(cos) < clusterReach }, cosines[0])) / float64(count)
	}
	return share
}

// densest starts at a cluster's mean line, and shifts to where all the points are densest, under a kernel that narrows.
// This takes the place of the original's second pass, which drops each cluster's outliers.
func densest(points, cluster samples.Matrix) []float64 {
	centre := shift(cluster, cluster.Column(0), 1)
	width := firstWidth
	for range shiftSteps {
		centre = shift(points, centre, width)
		width = max(width*narrowing, lastWidth)
	}
	return centre
}

// shift returns the mean line of the points, weighted by how near they are to centre. width is a sine.
func shift(points samples.Matrix, centre []float64, width float64) []float64 {
	weights := samples.NewMatrix(1, len(points[0]))
	kernel.Mul(weights, [][]float64{centre}, points)
	for t, cos := range weights[0] {
		far := 1 + (1-cos*cos)/(width*width)
		weights[0][t] = cos / (far * far)
	}
	mean := samples.NewMatrix(1, len(points))
	kernel.AddCross(mean, weights, points)
	floats.Scale(1/floats.Norm(mean[0], 2), mean[0])
	return mean[0]
}
