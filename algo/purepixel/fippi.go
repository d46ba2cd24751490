package purepixel

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// sameSkewer is the difference, in any entry, up to which two unit vectors differ only by rounding.
const sameSkewer = 1e-12

// FIPPI returns the mixing matrix (channels × n) of x by ATGP-FIPPI (Chang and Plaza, 2006).
//
// ATGP's targets are the first skewers. The samples that are extreme along a skewer become skewers too, until
// none is new, and ATGP prunes them to n. Both steps need sources that sum to one, so they work on the samples
// as projection pursuit maps them.
//
// ATGP sees only a working set. Each read of x therefore also looks along the direction that found each target,
// so the targets end up extreme in all of x. As in ProjectionPursuit, no read is needed once the outermost
// samples prove that.
func FIPPI(x samples.Reader, subspace *Subspace, n int) (*mat.Dense, error) {
	whitener, err := subspace.Whitener(n)
	if err != nil {
		return nil, err
	}
	working, outer, err := workingSet(x, subspace.Subsample, whitener)
	if err != nil {
		return nil, err
	}
	// The skewers are whitened and of unit length. x has been read along the first `tried` of them.
	var skewers [][]float64
	tried := 0
	isNew := func(sample []float64) bool {
		skewer := linalg.OrthogonalTo(nil, linalg.MulVec(linalg.Rows(whitener), sample))
		if slices.ContainsFunc(skewers, func(old []float64) bool { return floats.EqualApprox(old, skewer, sameSkewer) }) {
			return false
		}
		skewers = append(skewers, skewer)
		return true
	}
	for range maxReads(n) {
		mapped := linalg.Mul(whitener, working)
		u, err := positiveDirection(mapped)
		if err != nil {
			return nil, err
		}
		mapToPlane(mapped, u)
		targets := generateTargets(samples.ReadAll(mapped))
		corners := mapped.Gather(targets.indices)
		unmixing, err := linalg.PseudoInverse(linalg.Dense(corners))
		if err == nil && outer.confirms(corners, unmixing) && nonnegative(linalg.Mul(unmixing, mapped)) {
			return subspace.Mixing(working.Gather(targets.indices)), nil
		}
		for _, place := range targets.indices {
			isNew(working.Column(place))
		}
		directions := slices.Concat(targets.directions, skewers[tried:], [][]float64{u})
		inChannels := linalg.Mul(linalg.Dense(directions), linalg.Rows(whitener))
		tried = len(skewers)
		for _, sample := range extremeSamples(x, inChannels) {
			if isNew(sample) {
				working = working.Append(sample)
			}
		}
		if tried == len(skewers) {
			return subspace.Mixing(working.Gather(targets.indices)), nil
		}
	}
	return nil, errNotConverged
}

// generateTargets is ATGP: n times over, it takes the longest of the mapped samples (n × N) and projects
// it out of them all, in place.
func generateTargets(mapped samples.Matrix) vertices {
	var found vertices
	ones, values := linalg.Ones(len(mapped)), make([]float64, len(mapped[0]))
	for range mapped {
		kernel.WeightedSquares(values, ones, mapped)
		_, longest := kernel.Range(values)
		place := slices.Index(values, longest)
		direction := linalg.OrthogonalTo(found.directions, mapped.Column(place))
		found.indices, found.directions = append(found.indices, place), append(found.directions, direction)
		kernel.Mul([][]float64{values}, [][]float64{direction}, mapped)
		for i, row := range mapped {
			kernel.AddScaled(row, values, -direction[i])
		}
	}
	return found
}

// extremeSamples reads x and returns the samples that, once mapped, are extreme along each direction but
// the last, which is u. If any sample lies behind u, the one farthest behind is among them.
func extremeSamples(x samples.Reader, directions [][]float64) [][]float64 {
	k := len(directions) - 1
	found := findMappedExtremes(x, directions)
	var columns [][]float64
	for _, r := range slices.Concat(found.low[:k], found.high[:k]) {
		columns = append(columns, r.sample)
	}
	if found.low[k].value < 0 {
		columns = append(columns, found.low[k].sample)
	}
	return columns
}
