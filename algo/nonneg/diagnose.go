package nonneg

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// Diagnosis says how well some columns explain the bins, whichever estimator found them.
type Diagnosis struct {
	// Negative is the share of the signal in bins where an amount is farther below zero than the noise explains.
	Negative float64
	// Unexplained is the amplitude of the strongest pattern that neither the sources nor the noise explain, as a share
	// of the signal's. It is 0 with as many sources as channels.
	Unexplained float64
	// Weak says of each source whether its amounts are mostly noise, even in bins.
	Weak []bool
}

const (
	// An amount is negative if it is below zero by negativeDeviations of its noise and negativeShare of the bin's length.
	negativeDeviations = 4
	negativeShare      = 0.1
	// A source is weak if noise has more than weakNoise of its amounts' power.
	weakNoise = 0.5
)

// Diagnose examines columns, which are independent. shift is as in Estimate.
func Diagnose(bins survey.Bins, columns samples.Matrix, shift []float64) (Diagnosis, error) {
	// The strongest unexplained pattern lies along the sources' axes and a few more.
	const spareAxes = 8
	_, leading, err := bins.LeadingAxes(len(columns) + spareAxes)
	if err != nil {
		return Diagnosis{}, err
	}
	if shift != nil {
		bins.Values = samples.ReadAll(bins.Values)
	}
	for c, by := range shift {
		kernel.Affine(bins.Values[c], bins.Values[c], 1, -by)
	}
	columns = samples.ReadAll(columns)
	for _, column := range columns {
		linalg.Normalise(column)
	}
	var d Diagnosis
	unmixing, lengths := Unmixing(columns), linalg.SquaredLengths(bins.Values)
	measured := bins.NoiseMeasured || len(bins.Values) > len(columns)
	negative := make([]float64, bins.Len())
	for k, amounts := range linalg.Product(unmixing, bins.Values) {
		variance := min(bins.NoisePower(unmixing[k], 0), kernel.Dot(amounts, amounts)/float64(bins.Len()))
		d.Weak = append(d.Weak, measured && variance*float64(bins.Len()) > weakNoise*kernel.Dot(amounts, amounts))
		for t, amount := range amounts {
			if -amount > negativeDeviations*math.Sqrt(variance)+negativeShare*math.Sqrt(lengths[t]) {
				negative[t] = bins.Weights[t]
			}
		}
	}
	d.Negative = kernel.Dot(negative, lengths) / (kernel.Dot(bins.Weights, lengths) + math.SmallestNonzeroFloat64)
	if len(bins.Values) == len(columns) {
		return d, nil
	}
	linalg.Orthonormalise(columns)
	across := leading.Transposed()
	linalg.ProjectOut(across, columns)
	across = across.Transposed()
	powers, strongest, err := linalg.LeadingAxes(linalg.Product(across, bins.Values), 1)
	if err != nil {
		return d, err
	}
	pattern := linalg.Combine(strongest[0], across)
	excess := max(powers[0]-survey.AboveNoise*bins.NoisePower(pattern, len(bins.Values)-len(columns)), 0)
	d.Unexplained = math.Sqrt(excess * float64(bins.Len()) / (kernel.Sum(lengths) + math.SmallestNonzeroFloat64))
	return d, nil
}
