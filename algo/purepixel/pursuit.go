package purepixel

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// tieTolerance is the relative difference below which two projections count as equal.
	tieTolerance = 1e-13
	// negativeTolerance is how far rounding can take an amount below zero, where the amounts sum to one.
	negativeTolerance = 1e-9
	// nearZero is the share of the farthest projection below which an extreme may be a whole facet, tied at zero.
	nearZero = 1e-3
	// productRounding is a safe bound on the relative rounding error of each term of a dot product.
	productRounding = 4e-15
)

var errNotConverged = fault.New(fault.NoSolution, "The search for pure samples did not converge. Use the method 'auto'.")

// maxReads is far more reads of the data than a search for n sources needs. It only stops a cycle.
func maxReads(n int) int { return 100 + 4*n }

// ProjectionPursuit returns the mixing matrix (channels × n) of x, whose subspace is given.
// It is exact when every source has a pure sample, where the others are zero, and it trusts single samples,
// so noise harms it.
//
// It pursues the columns within a working set: the subspace's subsample, and the outermost samples. Unless that
// proves them extreme in all of x, it reads x to check all n directions together, and samples that
// project farther join the set.
func ProjectionPursuit(x samples.Reader, subspace *Subspace, n int, rng *rand.Rand) (*mat.Dense, error) {
	return pursueUntil(x, subspace, n, rng, func(samples.Matrix) bool { return false })
}

// pursueUntil is ProjectionPursuit that can fail early. After each read of x it passes giveUp some whitened samples
// that are certain to be corners of the convex hull.
func pursueUntil(x samples.Reader, subspace *Subspace, n int, rng *rand.Rand, giveUp func(corners samples.Matrix) bool) (*mat.Dense, error) {
	whitener, err := subspace.Whitener(n)
	if err != nil {
		return nil, err
	}
	random := samples.NewMatrix(2*n, n)
	for _, row := range random {
		for i := range row {
			row[i] = rng.NormFloat64()
		}
	}
	working, outer, err := workingSet(x, subspace.Subsample, whitener)
	if err != nil {
		return nil, err
	}
	hopeless := giveUp(outer.corners(whitener))
	for reads := 0; reads < maxReads(n) && !hopeless; reads++ {
		mapped := linalg.Mul(whitener, working)
		u, err := positiveDirection(mapped)
		if err != nil {
			return nil, err
		}
		found := pursue(mapped, mapToPlane(mapped, u), random[:n], random[n:])
		columns, corners := working.Gather(found.indices), mapped.Gather(found.indices)
		unmixing, err := linalg.PseudoInverse(linalg.Dense(corners))
		if err == nil && outer.confirms(corners, unmixing) && nonnegative(linalg.Mul(unmixing, mapped)) {
			return subspace.Mixing(columns), nil
		}
		inChannels := linalg.Mul(linalg.Dense(append(found.directions, u)), linalg.Rows(whitener))
		farther, hull := fartherSamples(x, inChannels, columns)
		hopeless = giveUp(linalg.Mul(whitener, make(samples.Matrix, len(columns)).Append(hull...)))
		if len(farther) == 0 && !hopeless {
			return subspace.Mixing(columns), nil
		}
		working = working.Append(farther...)
	}
	return nil, errNotConverged
}

// workingSet returns the subsample and the outermost samples of x. It turns their axis until no sample lies behind it.
func workingSet(x samples.Reader, subsample samples.Matrix, whitener *mat.Dense) (samples.Matrix, outermost, error) {
	for range maxReads(whitener.RawMatrix().Rows) {
		u, err := positiveDirection(linalg.Mul(whitener, subsample))
		if err != nil {
			return nil, outermost{}, err
		}
		outer, behind := findOutermost(x, whitener, u)
		if behind == nil {
			return outer.withSubsample(subsample), outer, nil
		}
		subsample = subsample.Append(behind...)
	}
	return nil, outermost{}, errNotConverged
}

// nonnegative reports whether amounts that sum to one are all nonnegative, up to rounding.
func nonnegative(amounts samples.Matrix) bool {
	return !slices.ContainsFunc(amounts, func(row []float64) bool { return kernel.AppendBelow(nil, row, -negativeTolerance) != nil })
}

// vertices are the samples that a pursuit chose, and the direction along which each was extreme.
type vertices struct {
	indices    []int
	directions [][]float64
}

// pursue finds one vertex of the mapped samples (n × N) for each row of starts: steps 2 to 4 of the paper.
// factors are what mapToPlane multiplied the samples by, and tieBreakers is a full-rank n × n matrix.
func pursue(mapped samples.Matrix, factors []float64, starts, tieBreakers [][]float64) vertices {
	var found vertices
	var basis [][]float64
	projection := make([]float64, len(mapped[0]))
	for _, start := range starts {
		// Equations (38) to (40), on the mapped columns.
		direction := linalg.OrthogonalTo(basis, start)
		kernel.Mul([][]float64{projection}, [][]float64{direction}, mapped)
		// Vertices already found project to zero only up to rounding, so the sign of the maximum
		// cannot choose the side, as it does in the paper. The larger absolute projection does.
		low, high := kernel.Range(projection)
		if high >= -low {
			kernel.Affine(projection, projection, -1, 0)
			low = -high
		}
		tied := kernel.AppendBelow(nil, projection, low*(1-tieTolerance))
		// What is still tied is one point of the plane. Its brightest sample has the least rounding.
		place := slices.MinFunc(breakTies(mapped, tied, tieBreakers), func(a, b int) int {
			return int(math.Copysign(1, factors[a]-factors[b]))
		})
		found.indices, found.directions = append(found.indices, place), append(found.directions, direction)
		basis = append(basis, linalg.OrthogonalTo(basis, mapped.Column(place)))
	}
	return found
}

// breakTies narrows the tied samples to those that are also extreme along each further direction: equation (22).
// That picks the same samples as the weighted direction of (24), with no λ to choose.
func breakTies(mapped samples.Matrix, tied []int, directions [][]float64) []int {
	for _, direction := range directions {
		if len(tied) == 1 {
			break
		}
		projection := make([]float64, len(tied))
		kernel.Mul([][]float64{projection}, [][]float64{direction}, mapped.Gather(tied))
		_, high := kernel.Range(projection)
		var narrowed []int
		for i, value := range projection {
			if high-value <= tieTolerance*(1+math.Abs(high)) {
				narrowed = append(narrowed, tied[i])
			}
		}
		tied = narrowed
	}
	return tied
}

// fartherSamples reads x and returns samples that would change the pursuit, or none if its answer holds for all of x.
// It also returns samples that are certain to be corners of the mapped samples' hull.
// directions holds the direction that found each of the n columns and then u, all in the channels' space.
func fartherSamples(x samples.Reader, directions [][]float64, columns samples.Matrix) (candidates, hull [][]float64) {
	n := len(directions) - 1
	found := findMappedExtremes(x, directions)
	changed := found.low[n].value < 0
	for i, direction := range directions[:n] {
		candidates = append(candidates, found.low[i].sample, found.high[i].sample)
		for _, end := range []extreme{found.low[i], found.high[i]} {
			// The mapping means nothing while a sample has a negative projection on u.
			if math.Abs(end.value) > nearZero*math.Abs(found.farther(i).value) && found.low[n].value >= 0 {
				hull = append(hull, end.sample)
			}
		}
		column := columns.Column(i)
		height := kernel.Dot(directions[n], column)
		projection := math.Abs(kernel.Dot(direction, column) / height)
		// Rounding grows with the cancellation in those two products.
		rounding := productRounding * (absoluteDot(direction, column) + projection*absoluteDot(directions[n], column)) / height
		changed = changed || math.Abs(found.farther(i).value) > projection*(1+2*tieTolerance)+rounding
	}
	if !changed {
		return nil, hull
	}
	return append(candidates, found.low[n].sample), hull
}

func absoluteDot(x, y []float64) float64 {
	sum := 0.0
	for i := range x {
		sum += math.Abs(x[i] * y[i])
	}
	return sum
}
