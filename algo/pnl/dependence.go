package pnl

import (
	"math"

	"unblend/algo/depend"
	"unblend/algo/ica"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// testBandwidth is that of the independence test, in standard deviations, as in the paper.
	testBandwidth = 0.5
	// The test rejects independence at testLevel. Decisions that are costly if wrong need strictLevel.
	testLevel, strictLevel = 0.01, 0.001
	// Dependence is clear from so many times its chance value. A right separation, whose curves have small errors, stays below.
	clearMultiple = 3
	// Samples whose redundancy is below this can be taken for independent draws.
	slightRedundancy = 1.1
	// The test on shifted copies uses the fewest that can reject at shiftLevel with a margin.
	shifts, shiftLevel = 39, 0.05
	// quantileSamples are enough for a median.
	quantileSamples = 511
	// leastWidth keeps Bound from dividing by zero on a constant row.
	leastWidth = 1e-100
)

// dependence is the result of testing outputs for independence.
type dependence struct {
	// observed is NQ̂ summed over the pairs of outputs, and chance what independent samples of independent ones would give.
	observed, chance, pValue float64
}

// dependenceOf tests y, and spoils it.
func dependenceOf(y samples.Matrix) (d dependence) {
	d.observed, d.chance, d.pValue = depend.TestPairs(Bound(y), testBandwidth)
	return d
}

// rejected reports whether the test rejects independence.
func (d dependence) rejected() bool { return !(d.pValue > testLevel) }

// clear reports whether the dependence is far beyond chance.
func (d dependence) clear() bool { return !(d.observed < clearMultiple*d.chance) && d.rejected() }

// within reports whether the dependence beyond chance is less than the given share of other's.
func (d dependence) within(share float64, other dependence) bool {
	return d.observed/d.chance-1 < share*(other.observed/other.chance-1)
}

// dependentBeyondAutocorrelation reports whether y is dependent once alike neighbours are allowed for. It spoils y.
func dependentBeyondAutocorrelation(y samples.Matrix) bool {
	if ica.Redundancy(y) < slightRedundancy {
		return true
	}
	pair := depend.Strongest(Bound(y))
	verdict, err := depend.Test(samples.Matrix{y[pair.First], y[pair.Second]}, nil,
		depend.TestOptions{Bandwidth: testBandwidth, Method: depend.Shift, Permutations: shifts})
	return err == nil && verdict.PValue <= shiftLevel
}

// Bound passes each row of y through a rising, bounded curve, in place. That leaves dependence as it is, and lets a
// test see the bulk of a row whose variance lies in a few samples, as it does behind an exponential curve.
func Bound(y samples.Matrix) samples.Matrix {
	for _, row := range y {
		few := subsampleOf(row)
		median, spread := samples.Quantile(few, 0.5), 0.0
		for _, v := range few {
			spread += math.Abs(v-median) / float64(len(few))
		}
		kernel.SoftSign(row, row, median, boundWidth*spread+leastWidth)
	}
	return y
}

// subsampleOf returns a few values from all over row.
func subsampleOf(row []float64) []float64 {
	return samples.EvenSubsample(samples.Matrix{row}, quantileSamples)[0]
}
