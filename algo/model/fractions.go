package model

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// allowsShade reports whether the sources are nonnegative amounts divided by their sum, the sample's brightness.
// In version 1, 'sum-to-one' is fully constrained least squares, which takes shade for more of a dark source.
func (m Model) allowsShade() bool { return m.Amounts == SumToOne && m.Version > 1 }

// toFractions divides each sample's amounts by their sum. A sample that holds nothing gets equal shares.
func toFractions(amounts samples.Matrix) {
	totals := samples.Totals(amounts)
	for _, row := range amounts {
		for t, total := range totals {
			if total == 0 {
				row[t] = 1 / float64(len(amounts))
			} else {
				row[t] /= total
			}
		}
	}
}

// Brightness writes one channel to out: for a 'sum-to-one' model, the factor on each sample's fractions in
//
//	curves(channels) = offset + brightness · mixing · (scales ⊙ fractions)
func Brightness(m Model, d samples.Data, out samples.Writer, progress Progress) error {
	if m.Amounts != SumToOne {
		return fault.New(fault.BadModel, "Only a model whose amounts are 'sum-to-one' has a brightness apart from its sources.")
	}
	return sourceBlocks(m, d, progress, func(start int, amounts samples.Matrix) {
		out.Write(0, start, samples.Totals(amounts))
	})
}

const (
	// scalesSubsampleLen is how many samples the scales are measured on.
	scalesSubsampleLen = 8192
	// mostTotalSpread is the standard deviation of the samples' totals up to which they are taken to be constant.
	// Noise and the variation within materials give about 0.1 in evenly lit scenes.
	mostTotalSpread = 1. / 6
)

// PureAmounts returns the Scales of m for d, which has been corrected: how much of each source a pure sample holds.
// It is nil where the samples' totals vary too much to tell. Shade and a dark material then look alike, and the
// fractions are those of columns with equal peaks.
func PureAmounts(m Model, d samples.Data, rng *rand.Rand) []float64 {
	m.Amounts, m.Corrections = Nonnegative, nil
	subsample := samples.SubsampleRuns(d.Samples, scalesSubsampleLen, rng)
	_, n := m.Dims()
	amounts := samples.NewMatrix(n, len(subsample[0]))
	if Apply(m, samples.Data{Samples: subsample}, amounts, nil) != nil {
		return nil
	}
	// Padding holds nothing, and says nothing about the others' totals.
	totals := samples.Totals(amounts)
	scales, spread := ClosureScales(amounts.Where(func(t int) bool { return totals[t] > 0 }))
	if spread > mostTotalSpread {
		return nil
	}
	return scales
}

// ClosureScales returns the positive divisors of the rows of amounts (sources × mixtures) that bring each mixture's
// sum closest to one, by least squares, and the root mean square of what the sums then miss by. If there are no such
// divisors it returns nil and +Inf.
func ClosureScales(amounts samples.Matrix) (scales []float64, spread float64) {
	amounts = samples.ReadAll(amounts)
	scales = make([]float64, len(amounts))
	means := samples.NewMatrix(len(amounts), 1)
	for j, row := range amounts {
		_, scales[j] = kernel.Range(row)
		if !(scales[j] > 0) {
			return nil, math.Inf(1)
		}
		kernel.Affine(row, row, 1/scales[j], 0)
		means[j][0] = kernel.Sum(row) / float64(len(row))
	}
	inverse, err := linalg.PseudoInverse(linalg.Moments(amounts))
	if err != nil {
		return nil, math.Inf(1)
	}
	shares := linalg.Mul(inverse, means).Column(0)
	if !(floats.Min(shares) > 0) {
		return nil, math.Inf(1)
	}
	floats.Div(scales, shares)
	// At the least squares solution, the mean squared residual is 1 less the mean of the sums.
	return scales, math.Sqrt(max(0, 1-floats.Dot(shares, means.Column(0))))
}
