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

// Unsaturated returns m, which has no missing sample, without those that a detector has clipped: the ones at a
// channel's greatest value, where far more pile up than at the values just below. It keeps all if most are so.
func Unsaturated(m Matrix) Matrix {
	clipped, count := make([]bool, len(m[0])), 0
	for _, row := range m {
		low, high := kernel.Range(row)
		var top []int
		below := 0
		for t, v := range row {
			if v == high {
				top = append(top, t)
			} else if v > high-(high-low)/10 {
				below++
			}
		}
		if len(top) > 2 && below > 0 && 4*len(top) > below {
			for _, t := range top {
				if !clipped[t] {
					clipped[t] = true
					count++
				}
			}
		}
	}
	if count == 0 || 2*count > len(clipped) {
		return m
	}
	return m.Where(func(t int) bool { return !clipped[t] })
}
