package ica

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// clearExcess is an excess that Gaussian sources do not show, however alike their neighbouring samples are.
// Laplace's law has about 0.7, and the uniform 2.
const clearExcess = 0.3

// Gaussians counts the separated sources y that chance could have made of Gaussian ones.
func Gaussians(y samples.Matrix) int {
	y = standardised(samples.ReadAll(y))
	return likelihoodOf(y).gaussians(y)
}

// gaussians counts the rows of y, which l was fitted to, that chance could have made of Gaussian sources.
func (l likelihood) gaussians(y samples.Matrix) (count int) {
	// The search over n dimensions lifts a Gaussian's excess, times the samples, far above a χ² of one degree.
	// This is about its 99% point, by simulation.
	chance := float64(60+12*len(y)) / float64(len(y[0]))
	for i, s := range l.scores {
		if s.excess < chance || s.excess < min(chance*Redundancy(y[i:i+1]), clearExcess) {
			count++
		}
	}
	return count
}

// Redundancy returns about how many samples of x are worth one independent sample, to a statistic of their law.
// It takes each row for an autoregression of the first order, and is 1 if neighbours are unrelated.
func Redundancy(x samples.Matrix) float64 {
	total, room := 0.0, make([]float64, len(x[0]))
	for _, row := range x {
		kernel.Affine(room, row, 1, -kernel.Sum(row)/float64(len(row)))
		likeness := kernel.Dot(room[1:], room[:len(room)-1]) / (kernel.Dot(room, room) + math.SmallestNonzeroFloat64)
		total += (1 + likeness*likeness) / (1 - likeness*likeness)
	}
	return total / float64(len(x))
}
