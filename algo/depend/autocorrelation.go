package depend

import (
	"math"

	"unblend/algo/internal/kernel"
)

// autocorrelation says whether samples that lie near each other are correlated, as in most images and series.
// That makes independent variables look dependent, but only if two or more of them have it.
type autocorrelation struct {
	// whole spans all the data, subsampled if they are large. patch is a part of them with no sample skipped.
	whole, patch *lattice
	// atLongRange is whether neighbours in whole are correlated, and atShortRange whether those in either are.
	atLongRange, atShortRange bool
}

// A lattice has at most this many samples, and this many values over all its variables, so that searching it is quick.
const (
	maxLatticeSamples = 1 << 16
	maxLatticeValues  = 1 << 20
)

// autocorrelation tests the input for correlated neighbours. isSeries says that the samples are known not to be the rows of a sorted table.
func (in *input) autocorrelation(isSeries bool) autocorrelation {
	all, limit := in.bounds(), min(maxLatticeSamples, maxLatticeValues/len(in.Units))
	whole := in.lattice(all.subsampled(limit))
	if whole.isAutocorrelated(0) {
		if k, isTable := whole.sortedTable(); isTable && !isSeries {
			in.warn("sorted", "Channel %d only rises or only falls, and the others scatter independently about smooth functions of it. "+
				"So the samples were taken as independent draws that were sorted by it. If they are a series in time, remove its trend.", k+1)
			return autocorrelation{whole: whole, patch: whole}
		}
		return autocorrelation{whole: whole, patch: whole, atLongRange: true, atShortRange: true}
	}
	if all.size() <= limit {
		return autocorrelation{whole: whole, patch: whole}
	}
	patch := in.lattice(all.cropped(limit / 2))
	return autocorrelation{whole: whole, patch: patch, atShortRange: patch.isAutocorrelated(0)}
}

// isAutocorrelated reports whether at least two variables have an autocorrelation above threshold, in value or in magnitude.
func (l *lattice) isAutocorrelated(threshold float64) bool {
	count := len(l.z[0])
	value, magnitude := make([]float64, count), make([]float64, count)
	// The more variables there are, the more of them reach a given score by chance.
	search := lagSearch{subsampling: l.subsampling, penalty: 2 * math.Log(float64(len(l.z))/2), scratch: make([]float64, count)}
	found := 0
	for k, row := range l.z {
		if found == 2 || found+len(l.z)-k < 2 {
			break
		}
		// The kernel is bounded, so bounded functions stand in for it: 1/(1 + z²/4) for the magnitude, and z times that.
		kernel.Product(magnitude, row, row)
		kernel.Affine(magnitude, magnitude, 1./4, 1)
		kernel.Reciprocal(magnitude, magnitude)
		kernel.Product(value, magnitude, row)
		if search.correlationIn(field{l.shape, value}) > threshold || search.correlationIn(field{l.shape, magnitude}) > threshold {
			found++
		}
	}
	return found == 2
}

const (
	// clearScore is the number of standard errors at which a correlation is real. Chance reaches it once in 5,000 tries,
	// and a search makes a few dozen.
	clearScore = 3.7
	// A strongCorrelation between direct neighbours does so much harm that it counts from strongScore, a chance of 2%.
	strongCorrelation, strongScore = 0.3, 2.3
	// harmlessInflation is the share by which correlations may raise the statistic and still be ignored.
	harmlessInflation = 0.02
	// seasonalLags is the longest lag that is tried along a series, before its samples are pooled. It covers a year of months.
	seasonalLags = 12
	// minBlocks is the fewest pooled blocks in which a correlation could reach clearScore.
	minBlocks = 8
)

// A lagSearch looks for autocorrelation in the fields of one lattice.
type lagSearch struct {
	// subsampling is the number of the input's samples for each of the lattice's.
	subsampling float64
	// penalty is taken from each squared score, to allow for the number of variables that are searched.
	penalty float64
	scratch []float64
}

// correlationIn returns the first correlation between neighbours that is both real and large enough to matter, or 0.
// A faint correlation matters if it reaches far, so the samples are pooled into ever larger blocks.
// The correlation of blocks is divided by their size. It overwrites f.
func (s lagSearch) correlationIn(f field) float64 {
	centre(f.values)
	energy := kernel.Dot(f.values, f.values)
	for pooled := 1.0; len(f.values) >= minBlocks && energy > 0; f, pooled = f.halved(), 2*pooled {
		lags := 1
		if pooled == 1 {
			lags = max(2, seasonalLags/(len(f.shape)*len(f.shape)))
		}
		for lag := 1; lag <= lags; lag++ {
			for axis, length := range f.shape {
				if lag >= length {
					continue
				}
				ahead := f.values[lag*strideOf(f.shape, axis):]
				sum := math.Abs(kernel.Dot(ahead, f.values))
				correlation := sum / energy
				// A correlation ρ in both variables raises the statistic by 2ρ² for each lag that it spans.
				inflation := 2 * correlation * correlation * s.subsampling / pooled
				if inflation <= harmlessInflation {
					continue
				}
				products := s.scratch[:len(ahead)]
				kernel.Product(products, ahead, f.values)
				score := math.Sqrt(max(0, sum*sum/kernel.Dot(products, products)-s.penalty))
				isStrong := pooled == 1 && lag == 1 && correlation > strongCorrelation
				if score > clearScore || (isStrong && score > strongScore) {
					return correlation / pooled
				}
			}
		}
	}
	return 0
}
