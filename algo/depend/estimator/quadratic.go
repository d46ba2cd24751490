package estimator

import "math/rand/v2"

const (
	// maxGridWork bounds the filtering of a grid, to a fraction of a second.
	maxGridWork = 1 << 29
	// slowPairWork is the work of a sum over all pairs, about a second, beyond which even a coarse grid is better.
	slowPairWork = 1 << 31
	// A grid is made at most maxRefinement times finer for samples that outliers have squeezed together,
	// and is not used if it has to be maxBlur times coarser than they need.
	maxRefinement = 8
	maxBlur       = 4
	// A sum over pairs stops at this relative standard error. Where it replaces a grid, it is as accurate as one.
	pairTolerance     = 0.004
	gridLikeTolerance = 0.0002
	// exactMarginals is the number of samples up to which mₖ is found as quickly from all pairs as on a line.
	exactMarginals = 512
)

// Estimate is Q̂ of Count samples, with the estimator that found it.
type Estimate struct {
	Influential
	Count int
	Value float64
	// SamplingError is the standard error from leaving out pairs of samples.
	SamplingError float64
}

// EstimateQuadratic finds Q̂ of x, a view from Standardise, in the quickest way that is accurate.
// robustScale is the least spread of any variable without its outliers, in standard deviations.
func EstimateQuadratic(x *Standardised, k Kernel, bandwidth, robustScale float64, rng *rand.Rand) Estimate {
	variables, count := len(x.Units), float64(x.Count)
	// Where outliers have squeezed the other samples together, the grid must still tell those apart.
	resolved := min(k.Width()*bandwidth, maxResolved)
	finest := FineStep * min(1, max(2*robustScale/resolved, 1./maxRefinement))
	allPairsWork := count * count / 2 * PairWork(variables)

	onGrid := &GridQuadratic{}
	if onGrid.Fit(x, k, bandwidth, finest, min(allPairsWork, maxGridWork)) && onGrid.Work(x.Count) < allPairsWork {
		if onGrid.Step < maxBlur*finest && (onGrid.Step < accurateStep || allPairsWork > slowPairWork) {
			return Estimate{Influential: onGrid, Count: x.Count, Value: onGrid.Value(x)}
		}
	}

	tolerance := pairTolerance
	if variables <= MaxGridVariables {
		tolerance = gridLikeTolerance
	}
	held := x.InMemory(rng)
	byPairs := &PairQuadratic{precise: true, partnerBudget: partnerBudget}
	byPairs.setUp(held.Shuffle(held.Count, rng), k, bandwidth, held.Count <= exactMarginals)
	value, samplingError := byPairs.sampled(tolerance)
	return Estimate{byPairs, held.Count, value, samplingError}
}

// ExactQuadratic returns Q̂ of x, which is in memory, with every term summed over all pairs.
// onProgress, unless nil, hears what share is done.
func ExactQuadratic(x *Standardised, k Kernel, bandwidth float64, onProgress func(float64)) float64 {
	q := PairQuadratic{ring: ring{onProgress: overPasses(onProgress, len(x.Z)+1)}}
	q.setUp(x, k, bandwidth, true)
	return q.Value()
}
