package cone

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// noisePrice is how much worse noise is than as much blending. Blending spoils some bins, and noise all.
	noisePrice = 30
	// fewestLitBins is how many bins with light in them must be left for each source.
	fewestLitBins = 100
)

// chooseLevel finds the bins that differ least from their neighbours in composition. Averaging leaves the mixing
// as it is and lessens the noise, until it starts to blend unlike pixels.
func (s *survey) chooseLevel(sources int) error {
	s.independent = float64(s.count)
	if sources < 2 || len(s.patches[0]) < patchLen {
		return nil
	}
	_, axes, err := leadingAxes(s.about(make([]float64, s.channels), s.overview(2)), sources)
	if err != nil {
		return err
	}
	bins := times(scaled(axes, s.gains), s.patches)
	var costs, roughness []float64
	price, lit := 0.0, s.litShare()*float64(s.count)
	for level := range patchLevel {
		changes := pairs(bins, 0.5, -1)
		bins = pairs(bins, 0.5, 1)
		r, noise, count := roughnessOf(bins, changes)
		if level > 0 && (count < 64 || int(lit)>>level < fewestLitBins*sources) {
			break
		}
		if level > 0 && r > max(0.6, 1.5*slices.Min(roughness)) {
			// The bins have begun to blend, and larger ones would be smooth only because nothing is left.
			break
		}
		roughness = append(roughness, r)
		// A few unrelated samples can be somewhat alike by chance.
		bar := min(0.9, 1-5/math.Sqrt(float64(count)))
		s.smooth = s.smooth || (r < bar && (level == 0 || r < 0.6))
		if level == 0 {
			s.grainy, price = noise > 0.3*r, noisePrice*min(noise, r, 0.15)
			if noise < r && s.channels == sources {
				// Where the steps are much rougher than the measured noise, that too is mostly texture.
				price *= min(math.Pow(1.7*noise/r, 4), 1)
			}
		}
		costs = append(costs, r+math.Ldexp(price, -level))
	}
	s.independent = float64(s.count) * roughness[0]
	if s.smooth {
		s.level = slices.IndexFunc(costs, func(cost float64) bool { return cost <= 1.2*slices.Min(costs) })
	}
	return nil
}

// litShare returns the share of the samples that are neither missing nor part of a dark background.
func (s *survey) litShare() float64 {
	totals, lit := combine(s.gains, s.overview(2)), 0.0
	low, high := samples.Quantile(totals, 0.02), samples.Quantile(totals, 0.99)
	for _, total := range totals {
		if total > low+0.1*(high-low) {
			lit++
		}
	}
	return s.covered * s.presentShare * lit / float64(len(totals))
}

// roughnessOf returns the share of the bins' power, across their mean, that is in the steps between neighbours.
// It takes half the sums and half the differences of pairs, and is 1 for noise.
// It also returns the share that noise of variance 1 would have, and how many pairs it saw.
func roughnessOf(sums, changes samples.Matrix) (roughness, noise float64, count int) {
	n := len(sums)
	both := present(slices.Concat(sums, changes), 4096)
	sums, changes = both[:n], both[n:]
	moments, changeMoments, mean := cross(sums, sums), cross(changes, changes), make([]float64, n)
	for i, row := range moments {
		kernel.AddScaled(row, changeMoments[i], 1)
		row[i] *= 1 + 1e-9
		mean[i] = kernel.Sum(sums[i])
	}
	precision, _ := inverse(moments)
	total, axis := 0.0, apply(precision, mean)
	for i, row := range precision {
		total, noise = total+kernel.Dot(row, changeMoments[i]), noise+row[i]
	}
	total -= kernel.Dot(axis, apply(changeMoments, axis)) / kernel.Dot(axis, mean)
	if !(total >= 0) {
		return 1, 0, len(sums[0])
	}
	return 2 * total / float64(n-1), noise * float64(len(sums[0])) / float64(n-1), len(sums[0])
}
