package depend

import (
	"math/rand/v2"

	"unblend/algo/depend/independence"
	"unblend/algo/samples"
)

// smoothSamples is the size to which very smooth data are subsampled. If neighbours are still strongly correlated then,
// the samples that were skipped would have added time but no power.
const smoothSamples = 1 << 12

// testByShifts resamples by sliding every variable but the first over the lattice, mirrored at its edges.
// Wrapping round instead would put a seam in each, and make the observed statistic look rarer than it is.
func (in *input) testByShifts(l *lattice, settings independence.Settings) (Verdict, error) {
	if len(l.z[0]) > smoothSamples {
		coarse := in.lattice(in.bounds().subsampled(smoothSamples))
		if coarse.isAutocorrelated(strongCorrelation) {
			l = coarse
		}
	}
	places := l.present()
	if len(places) < MinSamples {
		return Verdict{}, errScattered
	}
	// Some statistics use only the first samples, which must therefore be a random choice.
	in.rng.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	x := in.WithSamples(l.z.Gather(places))
	filled := samples.ReadAll(l.z)
	for _, row := range filled {
		field{l.shape, row}.fillGaps()
	}
	origins := make([]int, len(filled[0]))
	result := independence.Resampled(x, settings, func(z samples.Matrix) {
		for k := 1; k < len(z); k++ {
			drawShift(origins, l.shape, in.rng)
			row, from := z[k], filled[k]
			for i, place := range places {
				row[i] = from[origins[place]]
			}
		}
	})
	in.warnIfSubsampled(result, x.Count)
	inflation := 1.0
	if result.Count == x.Count {
		inflation = varianceInflation(result, l)
	}
	return in.verdict(Shift, result, inflation), nil
}

// drawShift sets origins to the place from which each place of the shape takes its value under a random shift.
func drawShift(origins, shape []int, rng *rand.Rand) {
	origins[0] = 0
	stride := 1
	for axis := len(shape) - 1; axis >= 0; axis-- {
		// Mirroring makes the axis periodic, with twice its length.
		period := 2 * shape[axis]
		offset := rng.IntN(period)
		// The first slice holds the shift of the faster axes, which the others copy, so it changes last.
		for i := shape[axis] - 1; i >= 0; i-- {
			from := i + offset
			if from >= period {
				from -= period
			}
			from = stride * min(from, period-1-from)
			for j, inner := range origins[:stride] {
				origins[i*stride+j] = from + inner
			}
		}
		stride *= shape[axis]
	}
}
