package purepixel

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// exactTolerance is the share of a sample's amounts that rounding to float32 can take from one of them.
	exactTolerance = 1e-5
	// facetTolerance is the share below which an amount counts as zero, so that its sample lies on a facet.
	facetTolerance = exactTolerance / 100
	// The ratio of these two quantiles of a source's shares is 0.1 where their density starts abruptly at zero, and 0.6
	// in a Gaussian tail. sharpRatio parts the two cases. With fewer than quantileSamples, the lower quantile is one sample.
	lowQuantile, highQuantile = 0.02, 0.2
	sharpRatio                = 0.25
	quantileSamples           = 50
)

// partValues is the size of the part on which a large input of whole numbers is tried first.
const partValues = 1 << 17

// ExactMixing returns the result of projection pursuit if that is shown to be the true mixing, and otherwise nil.
// It has a column for each dimension of x, of which there may be up to most. The subsample has no missing sample.
//
// Most data are noisy, so the tests that need no read of x come first.
func ExactMixing(x samples.Reader, subsample samples.Matrix, most int, rng *rand.Rand) *mat.Dense {
	channels, count := x.Dims()
	if channels > most && spansMore(subsample, most) {
		return nil
	}
	// Rounding spoils any mixture but one of whole sources by a whole matrix, and whole sources are often zero.
	// So their pure samples are common, and a part holds some.
	partLen := max(partValues/channels, len(subsample[0]))
	if count > partLen && isWhole(subsample) {
		part := samples.Present(samples.SubsampleRuns(x, partLen, rng))
		if len(part[0]) > most && ExactMixing(part, part, most, rng) == nil {
			return nil
		}
	}
	subspace, err := FindSubspace(x, subsample, most, rng)
	if err != nil {
		return nil
	}
	n := subspace.Rank()
	if n > most || n >= len(subspace.Subsample[0]) {
		return nil
	}
	mixing, err := pursueUntil(x, subspace, n, rng, func(corners samples.Matrix) bool { return countDirections(corners) > n })
	if err != nil || !isExact(x, subspace, mixing) {
		return nil
	}
	return mixing
}

// spansMore reports whether n + 1 of the channels of x, which has more than n, are linearly independent.
// With noise they are, and the time does not grow with the number of channels.
func spansMore(x samples.Matrix, n int) bool {
	few := make(samples.Matrix, n+1)
	for i := range few {
		few[i] = x[i*len(x)/len(few)]
	}
	subspace, err := subspaceOf(few, len(few))
	return err == nil && subspace.Rank() > n
}

func isWhole(x samples.Matrix) bool {
	return !slices.ContainsFunc(x, func(row []float64) bool {
		return slices.ContainsFunc(row, func(v float64) bool { return v != math.Floor(v) })
	})
}

// countDirections returns how many of the columns point different ways.
func countDirections(columns samples.Matrix) int {
	var different [][]float64
	for t := range columns[0] {
		unit := linalg.OrthogonalTo(nil, columns.Column(t))
		if !slices.ContainsFunc(different, func(other []float64) bool { return kernel.Dot(unit, other) > 1-exactTolerance }) {
			different = append(different, unit)
		}
	}
	return len(different)
}

// isExact reports whether mixing, whose columns are samples of x, is shown to be the true one: its cone holds
// every sample, and noise could not have done the same.
//
// Noise could in three cases. With two sources, the two extreme samples always hold the rest between them. Counts,
// which cannot be negative, all lie within the channels' own axes. And a few dark samples can point anywhere. In those
// cases the samples must end abruptly at each facet, and one of the facets must be more than the zero of a channel.
func isExact(x samples.Reader, subspace *Subspace, mixing *mat.Dense) bool {
	channels, n := mixing.Dims()
	unmixing, err := subspace.unmixing(mixing)
	if err != nil {
		return false
	}
	_, enclosed := samplesOnFacets(subspace.Subsample, unmixing)
	if !enclosed {
		return false
	}
	onFacets, enclosed := samplesOnFacets(x, unmixing)
	touchesZero := slices.Contains(mixing.RawMatrix().Data, 0)
	if !enclosed || n < channels || (n > 2 && !touchesZero && !hasDarkColumn(mixing, subspace.Subsample)) {
		return enclosed
	}
	shares := linalg.Mul(linalg.Dense(unmixing), subspace.Subsample)
	mapToPlane(shares, linalg.Ones(n))
	shares = samples.Present(shares)
	sharpFacets := 0
	for j := range n {
		if onFacets[j] <= n && !risesSharply(shares[j]) {
			return false
		}
		if !isChannelFloor(mixing, j) {
			sharpFacets++
		}
	}
	return sharpFacets > 0
}

// hasDarkColumn reports whether one of the samples that are the columns of mixing is far darker than most of x.
func hasDarkColumn(mixing *mat.Dense, x samples.Matrix) bool {
	const darkPower = 0.02
	return slices.Min(linalg.SquaredLengths(linalg.Rows(mixing))) < darkPower*samples.Quantile(linalg.SquaredLengths(x), 0.5)
}

// unmixing returns the left inverse of mixing, scaled so that the subsample's amounts are of similar size.
func (s *Subspace) unmixing(mixing *mat.Dense) ([][]float64, error) {
	inverse, err := linalg.PseudoInverse(linalg.ScaleRows(mat.DenseCopyOf(mixing), s.gains))
	if err != nil {
		return nil, err
	}
	rows := linalg.Rows(inverse)
	for _, row := range rows {
		kernel.Product(row, row, s.gains)
	}
	for j, amounts := range linalg.Mul(inverse, s.Subsample) {
		_, most := kernel.Range(amounts)
		kernel.Affine(rows[j], rows[j], 1/max(most, 1), 0)
	}
	return rows, nil
}

// samplesOnFacets reports whether no sample of x has a negative amount. For each source it counts, up to a few,
// the different samples that have none of it.
func samplesOnFacets(x samples.Reader, unmixing [][]float64) (counts []int, enclosed bool) {
	n := len(unmixing)
	// Row j is the amount of source j plus the tolerance, and the last row is the sum of the amounts.
	directions := samples.NewMatrix(n+1, len(unmixing[0]))
	for _, row := range unmixing {
		kernel.AddScaled(directions[n], row, 1)
	}
	for j, row := range unmixing {
		copy(directions[j], row)
		kernel.AddScaled(directions[j], directions[n], exactTolerance)
	}
	sums := make([][]float64, n)
	var places []int
	for _, amounts := range project(x, directions) {
		for j, row := range amounts[:n] {
			if kernel.AppendBelow(nil, row, 0) != nil {
				return nil, false
			}
			if len(sums[j]) > n {
				continue
			}
			kernel.AddScaled(row, amounts[n], -(exactTolerance + facetTolerance))
			places = kernel.AppendBelow(places[:0], row, 0)
			for _, t := range places {
				if len(sums[j]) <= n && !slices.Contains(sums[j], amounts[n][t]) {
					sums[j] = append(sums[j], amounts[n][t])
				}
			}
		}
	}
	for _, different := range sums {
		counts = append(counts, len(different))
	}
	return counts, true
}

// isChannelFloor reports whether the facet without source j is just where one channel is zero.
func isChannelFloor(mixing *mat.Dense, j int) bool {
	return slices.ContainsFunc(linalg.Rows(mixing), func(row []float64) bool {
		return math.Abs(row[j]) > 0 && !slices.ContainsFunc(slices.Concat(row[:j], row[j+1:]), func(v float64) bool { return v != 0 })
	})
}

// risesSharply reports whether shares are as common near zero as further on. Beside a facet that noise has set, they thin out.
func risesSharply(shares []float64) bool {
	return len(shares) < quantileSamples || samples.Quantile(shares, lowQuantile) <= sharpRatio*samples.Quantile(shares, highQuantile)
}
