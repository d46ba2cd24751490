package depend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"unblend/algo/samples"
)

// bulkLooks is the number of samples from which quartiles are found.
const bulkLooks = 256

// bulkOf returns the deviation of a normal variable whose quartiles are as far apart as row's.
// Where ties make the quartiles equal, it counts each value once. The deviation is 0 if it sees only one.
func bulkOf(row []float64) float64 {
	const normalQuartiles = 1.349
	values := make([]float64, min(bulkLooks, len(row)))
	for i := range values {
		values[i] = row[i*len(row)/len(values)]
	}
	slices.Sort(values)
	if values[len(values)/4] == values[len(values)*3/4] {
		values = slices.Compact(values)
	}
	return (values[len(values)*3/4] - values[len(values)/4]) / normalQuartiles
}

// bulks returns the deviation of each variable's bulk, at most 1. A heavy tail makes it small.
func (x *standardised) bulks() []float64 {
	bulks := make([]float64, len(x.z))
	for k, row := range x.z {
		if bulks[k] = bulkOf(row); bulks[k] == 0 || bulks[k] > 1 {
			bulks[k] = 1
		}
	}
	return bulks
}

// compressTails replaces each variable whose tails or outliers inflate its standard deviation by its normal scores.
// A monotone change alters neither independence nor information, and lets one bandwidth suit all the variables.
func (in *input) compressTails() {
	const heavy, drawn = 0.55, 1 << 12
	maps := make([]*normalScores, len(in.units))
	var changed []int
	for k, row := range samples.Subsample(in.reader, drawn, in.rng) {
		if deviation := bulkOf(row); deviation > 0 && deviation < heavy*in.units[k].sigma() {
			maps[k], changed = newNormalScores(row), append(changed, k+1)
		}
	}
	if changed == nil {
		return
	}
	in.warn("heavy-tails", "The channels %v have heavy tails or outliers, which would hide the other samples, "+
		"so they were replaced by their normal scores. Give a bandwidth to use them as they are.", changed)
	in.reader = samples.Map(in.reader, func(k int, values []float64) {
		for i := 0; i < len(values) && maps[k] != nil; i++ {
			values[i] = maps[k].of(values[i])
		}
	})
	if variables, all := in.reader.Dims(); variables*all <= maxHeld {
		in.reader = samples.ReadAll(in.reader)
	}
	in.survey(in.reader)
}

// normalScores is a rising, piecewise linear map that makes a variable about normal.
type normalScores struct{ knots, scores []float64 }

// newNormalScores sorts row, which has two values or more.
func newNormalScores(row []float64) *normalScores {
	const gap = 0.1
	slices.Sort(row)
	m := &normalScores{}
	for from, to := 0, 0; from < len(row); from = to {
		for to < len(row) && row[to] == row[from] {
			to++
		}
		score := mathext.NormalQuantile(float64(from+to) / float64(2*len(row)))
		if from == 0 || to == len(row) || score > m.scores[len(m.scores)-1]+gap {
			m.knots, m.scores = append(m.knots, row[from]), append(m.scores, score)
		}
	}
	return m
}

// of leaves a missing value as it is.
func (m *normalScores) of(v float64) float64 {
	if !(math.Abs(v) <= math.MaxFloat64) {
		return v
	}
	i, _ := slices.BinarySearch(m.knots[1:len(m.knots)-1], v)
	// Halving keeps the gaps from overflowing. Past the end knots the map soon levels off.
	t := (v/2 - m.knots[i]/2) / (m.knots[i+1]/2 - m.knots[i]/2)
	switch {
	case t > 1:
		return m.scores[i+1] + 1 - 1/t
	case t < 0:
		return m.scores[i] - 1 + 1/(1-t)
	}
	return m.scores[i] + t*(m.scores[i+1]-m.scores[i])
}
