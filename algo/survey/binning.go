package survey

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// noisePrice is how much worse noise is than as much blending. Blending spoils some bins, and noise all.
	noisePrice = 30
	// mostNoiseShare caps the share of the power that is priced as noise, so that dim data are not averaged flat.
	mostNoiseShare = 0.15
	// fewestLitBins is how many bins with light in them must be left for each source.
	fewestLitBins = 100
	// fewestPairs is the fewest pairs of neighbours that say anything of the roughness.
	fewestPairs = 64
	// Bins have begun to blend once their roughness exceeds blended, and has grown by half.
	blended = 0.6
	// nearlyAsGood is the factor within which smaller bins are preferred to the cheapest.
	nearlyAsGood = 1.2
)

// neighboursAreAlike reports whether the order of the samples means anything: whether the total light of neighbours is
// correlated, as it stands or, in dim data, once a few are averaged.
func (s *Survey) neighboursAreAlike() bool {
	const leastCorrelation, deviations, levels = 0.2, 5, 3
	totals := samples.Matrix{linalg.Combine(s.Gains, s.patches)}
	for range levels {
		differences := pairs(totals, -1)
		totals = pairs(totals, 1)
		both := subsample(samples.Matrix{totals[0], differences[0]}, mostPatchBins)
		count := float64(len(both[0]))
		if count == 0 {
			return false
		}
		linalg.Centre(both[:1])
		shared, own := kernel.Dot(both[0], both[0]), kernel.Dot(both[1], both[1])
		if (shared-own)/(shared+own) > max(leastCorrelation, deviations/math.Sqrt(count)) {
			return true
		}
	}
	return false
}

// smoothingLevel is the level of bins that tell a source from white noise before the number of sources is known.
func (s *Survey) smoothingLevel() int {
	if s.Ordered {
		return backgroundLevel
	}
	return 0
}

// chooseLevel finds the bins that differ least from their neighbours in composition. Averaging leaves the mixing
// as it is and lessens the noise, until it starts to blend unlike pixels.
func (s *Survey) chooseLevel(sources int) error {
	if !s.Ordered || sources < 2 {
		return nil
	}
	coarse := s.patchBins(backgroundLevel/2, make([]float64, s.channels)).Values
	_, axes, err := linalg.LeadingAxes(coarse, sources)
	if err != nil {
		return err
	}
	bins := linalg.Product(linalg.ScaleColumns(axes, s.Gains), s.patches)
	lit := int(litShare(samples.Totals(coarse)) * s.share * float64(s.length))
	var costs []float64
	price, smoothest := 0.0, math.Inf(1)
	for level := range patchLevel {
		differences := pairs(bins, -1)
		bins = pairs(bins, 1)
		rough, noise, count := roughness(bins, differences)
		if level > 0 && (count < fewestPairs || lit>>level < fewestLitBins*sources || rough > max(blended, 1.5*smoothest)) {
			break
		}
		if level == 0 {
			price = noisePrice * min(noise, rough, mostNoiseShare)
			if noise < rough && s.channels == sources {
				price *= min(math.Pow(1.7*noise/rough, 4), 1)
			}
		}
		smoothest = min(smoothest, rough)
		costs = append(costs, rough+math.Ldexp(price, -level))
	}
	s.level = max(slices.IndexFunc(costs, func(cost float64) bool { return cost <= nearlyAsGood*slices.Min(costs) }), 0)
	return nil
}

// litShare returns the share of the totals that lie above the lowest tenth of their range.
func litShare(totals []float64) float64 {
	low, high := trimmedRange(totals)
	dark := kernel.AppendBelow(nil, totals, low+(high-low)/10)
	return 1 - float64(len(dark))/float64(len(totals))
}

// roughness returns the share of the bins' power, across their mean, that is in the differences between neighbours.
// It takes half the sums and half the differences of pairs, and is 1 for noise.
// It also returns the share that noise of variance 1 would have, and how many pairs it saw.
func roughness(sums, differences samples.Matrix) (rough, noise float64, count int) {
	const ridge = 1e-9
	n := len(sums)
	both := subsample(slices.Concat(sums, differences), mostPatchBins)
	sums, differences, count = both[:n], both[n:], len(both[0])
	moments, differenceMoments := linalg.Cross(sums, sums), linalg.Cross(differences, differences)
	mean := make([]float64, n)
	for i, row := range moments {
		kernel.AddScaled(row, differenceMoments[i], 1)
		row[i] *= 1 + ridge
		mean[i] = kernel.Sum(sums[i])
	}
	precision, _ := linalg.Inverse(moments)
	total := 0.0
	for i, row := range precision {
		total += kernel.Dot(row, differenceMoments[i])
		noise += row[i]
	}
	// Along the mean, only the brightness changes.
	axis := linalg.MulVec(precision, mean)
	total -= kernel.Dot(axis, linalg.MulVec(differenceMoments, axis)) / kernel.Dot(axis, mean)
	if !(total >= 0) {
		return 1, 0, count
	}
	return 2 * total / float64(n-1), noise * float64(count) / float64(n-1), count
}
