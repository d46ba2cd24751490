package pnl

import (
	"math"

	"unblend/algo/depend"
	"unblend/algo/ica"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// testBandwidth is that of the independence test.
	testBandwidth = 0.5
	// beyondDoubt is a p-value that is not put down to chance.
	beyondDoubt = 1e-3
)

// leftover is the dependence that outputs still have.
type leftover struct {
	// observed is NQ̂ summed over the pairs of outputs, and chance what independent samples of independent ones would give.
	observed, chance, pValue float64
}

// leftoverOf tests y, and spoils it.
func leftoverOf(y samples.Matrix) (l leftover) {
	l.observed, l.chance, l.pValue = depend.TestPairs(Bound(y), testBandwidth)
	return l
}

// rejected reports whether the test rejects independence.
func (l leftover) rejected() bool { return !(l.pValue > 0.01) }

// plain reports whether the dependence is far beyond chance.
func (l leftover) plain() bool { return !(l.observed < 3*l.chance) && l.rejected() }

// within reports whether the dependence beyond chance is less than the given share of other's.
func (l leftover) within(share float64, other leftover) bool {
	return l.observed/l.chance-1 < share*(other.observed/other.chance-1)
}

// beyondNeighbours reports whether y is dependent once alike neighbours are allowed for. It spoils y.
func beyondNeighbours(y samples.Matrix) bool {
	if ica.Redundancy(y) < 1.1 {
		return true
	}
	pair := depend.Strongest(Bound(y))
	verdict, err := depend.Test(samples.Matrix{y[pair.First], y[pair.Second]}, nil,
		depend.TestOptions{Bandwidth: testBandwidth, Method: depend.Shift, Permutations: 39})
	return err == nil && verdict.PValue <= 0.05
}

// Bound passes each row of y through a rising, bounded curve, in place. That leaves dependence as it is, and lets a
// test see the bulk of a row whose variance lies in a few samples, as it does behind an exponential curve.
func Bound(y samples.Matrix) samples.Matrix {
	for _, row := range y {
		few := spaced(row)
		median, spread := samples.Quantile(few, 0.5), 0.0
		for _, v := range few {
			spread += math.Abs(v-median) / float64(len(few))
		}
		kernel.SoftSign(row, row, median, 2*spread+1e-100)
	}
	return y
}

// spaced returns a few values from all over row.
func spaced(row []float64) []float64 {
	few := make([]float64, min(len(row), 511))
	for i := range few {
		few[i] = row[i*len(row)/len(few)]
	}
	return few
}
