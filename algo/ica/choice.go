package ica

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

const (
	// Sampling errors are judged from so many blocks of neighbouring samples.
	blocks = 16
	// Outputs count as separated if their lagged correlations, beyond chance, amount to less crosstalk than this: −20 dB.
	separatedCrosstalk = 0.01
	// Where no outputs are separated, filtering must divide their dependence by this much to be preferred.
	// On real EEG it divides it by less than two.
	clearImprovement = 3
)

// trial is a candidate that was fitted on one half of a recording, and judged on the other. Its three measures
// are mean squares for one output, summed over the others, so they are all in the units of crosstalk.
type trial struct {
	candidate
	unmixing *mat.Dense
	// samples is how many it was fitted on.
	samples int
	// lagged is the correlation between outputs at the survey.TestedLags, and chance the part of it that sampling explains.
	lagged, chance float64
	// nonlinear is the dependence between outputs at one instant that is not mere correlation.
	nonlinear float64
	// variance is the sampling error of the unmixing.
	variance float64
}

func (t trial) dependence() float64 { return t.lagged + t.nonlinear }

func (t trial) isSeparating() bool { return t.lagged-t.chance < separatedCrosstalk }

// choose returns the trial with the least dependence and sampling error, of those that separate the outputs.
// If none does, the sources are not independent in time, as in real EEG. The aim is then the outputs that are most independent
// at each instant, which the first trial seeks, unless another is clearly better.
func choose(trials []trial) trial {
	separating := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !t.isSeparating() })
	if len(separating) > 0 {
		return slices.MinFunc(separating, byTotalError)
	}
	best := slices.MinFunc(trials, byTotalError)
	if clearImprovement*best.dependence() < trials[0].dependence() {
		return best
	}
	return trials[0]
}

func byTotalError(a, b trial) int {
	return cmp.Compare(a.dependence()+a.variance, b.dependence()+b.variance)
}

// judge measures the dependence that t leaves in samples that it was not fitted on.
func (t *trial) judge(heldOut samples.Matrix) error {
	y := standardised(linalg.Mul(t.unmixing, heldOut))
	t.lagged, t.chance = laggedCorrelation(narrowed(y))
	whitening, err := linalg.InverseRoot(linalg.Moments(y))
	if err != nil {
		return err
	}
	pairs := pairDependence(linalg.Mul(whitening, samples.EvenSubsample(y, pairSamples)))
	t.nonlinear = 2 * total(pairs) / float64(len(y))
	return nil
}

// laggedCorrelation returns the mean, over the standardised outputs y and the survey.TestedLags, of an output's squared correlations
// with the others. chance is what independent outputs would give, by the scatter between blocks.
func laggedCorrelation(y singles) (observed, chance float64) {
	n, count := len(y), len(y[0])
	for _, lag := range survey.TestedLags {
		sums, squares := make([]float64, n*n), 0.0
		for k := range blocks {
			from, to := k*(count-lag)/blocks, (k+1)*(count-lag)/blocks
			block := make([]float64, n*n)
			kernel.AddCross32(slices.Collect(slices.Chunk(block, n)), y.slice(from, to), y.slice(from+lag, to+lag))
			for i := range n {
				block[i*n+i] = 0
			}
			kernel.AddScaled(sums, block, 1)
			squares += kernel.Dot(block, block)
		}
		whole := kernel.Dot(sums, sums)
		observed += whole
		chance += (blocks*squares - whole) / (blocks - 1)
	}
	scale := float64(count) * float64(count) * float64(n*len(survey.TestedLags))
	return observed / scale, chance / scale
}
