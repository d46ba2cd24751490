package depend

import (
	"math"

	"unblend/algo/depend/estimator"
	"unblend/algo/samples"
)

// A kernel smooths over levels, clusters and any other structure finer than its bandwidth, and so loses their information.
// Counting the samples in the cells of a table does not. This file decides which of the two gives the answer.
// It draws from its own stream of random numbers, so that the kernel's result does not depend on it.

const (
	// countedSamples is the most samples that are counted, unless the result is to be exact. They give about three decimals.
	countedSamples = 1 << 18
	// countingBudget is the most samples times pairs of variables that are counted: a fraction of a second.
	countingBudget = 1 << 24
	// trialSamples is the size of the subsample on which it is first tried whether bins find more than the kernel.
	trialSamples = 1 << 11
	// A count replaces a kernel estimate only if it is higher by this factor, and by countingNoise/√N besides,
	// which is about three standard errors. Within that the kernel is the more accurate.
	clearlyHigher = 1.1
	countingNoise = 3
)

// discreteInformation reports false unless every channel has few levels, and the samples fill the table of them all.
func (in *input) discreteInformation(o Options) (Dependence, bool) {
	// The first few samples show most continuous data for what they are, which saves reading the rest.
	variables, all := in.reader.Dims()
	first := samples.NewMatrix(variables, min(all, 2*estimator.MaxLevels))
	samples.ReadBlock(in.reader, 0, first)
	if !estimator.AllDiscrete(samples.Present(first), in.Count) {
		return Dependence{}, false
	}
	limit := estimator.MaxHeld / len(in.Units)
	if !o.Exact {
		limit = min(limit, countedSamples)
	}
	y := samples.Subsample(in.reader, limit, newRand(o.Seed))
	value, ok := estimator.DiscreteInformation(y)
	return Dependence{Value: value, Samples: len(y[0])}, ok
}

// binnedInformation reports false unless counting in bins finds clearly more information than the kernel did.
// Both err low, since smoothing and binning can only lose information, so the higher is the better.
func (in *input) binnedInformation(o Options, subsample *estimator.Standardised, byKernel float64) (Dependence, bool) {
	pairs := len(in.Units) * (len(in.Units) - 1) / 2
	limit, rng := min(countedSamples, countingBudget/pairs), newRand(o.Seed)
	isHigher := func(z samples.Matrix) (float64, bool) {
		value := estimator.BinnedInformation(z)
		return value, value > clearlyHigher*math.Abs(byKernel)+countingNoise/math.Sqrt(float64(len(z[0])))
	}
	if _, higher := isHigher(samples.Subsample(subsample.Z, min(limit, trialSamples), rng)); !higher {
		return Dependence{}, false
	}
	x := in.Subsample(limit, rng)
	value, higher := isHigher(x.Z)
	return Dependence{Value: value, Samples: x.Count}, higher
}
