package samples

import (
	"slices"

	"unblend/algo/internal/kernel"
)

// Where returns a copy of the samples of m that keep accepts.
func (m Matrix) Where(keep func(t int) bool) Matrix {
	var places []int
	for t := range m[0] {
		if keep(t) {
			places = append(places, t)
		}
	}
	return m.Gather(places)
}

// Totals returns each sample's sum over the channels.
func Totals(m Matrix) []float64 {
	totals := make([]float64, len(m[0]))
	kernel.Mul([][]float64{totals}, [][]float64{slices.Repeat([]float64{1}, len(m))}, m)
	return totals
}
