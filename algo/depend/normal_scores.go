package depend

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"unblend/algo/depend/estimator"
	"unblend/algo/samples"
)

const (
	// quartileSamples is the number of samples from which quartiles are found, to within about a tenth of their distance.
	quartileSamples = 256
	// normalQuartileRange is the distance between the quartiles of a standard normal variable.
	normalQuartileRange = 1.349
	// heavyTailScale is the robust scale, in standard deviations, below which a variable has heavy tails.
	// An exponential variable has 0.8, Student's with 3 degrees of freedom 0.65, and a log-normal one 0.5.
	heavyTailScale = 0.55
	// scoreSamples is the size of the subsample whose ranks give the normal scores, which then reach 3.7.
	scoreSamples = 1 << 12
	// knotSpacing is the least distance between the scores at two knots, which keeps the map short and smooth.
	knotSpacing = 0.1
)

// robustScale returns the standard deviation of a normal variable whose quartiles are as far apart as row's.
// Where ties make the quartiles equal, it counts each value once. It returns 0 if it sees only one value.
func robustScale(row []float64) float64 {
	values := make([]float64, min(quartileSamples, len(row)))
	for i := range values {
		values[i] = row[i*len(row)/len(values)]
	}
	slices.Sort(values)
	if values[len(values)/4] == values[len(values)*3/4] {
		values = slices.Compact(values)
	}
	return (values[len(values)*3/4] - values[len(values)/4]) / normalQuartileRange
}

// robustScales returns the robust scale of each standardised variable, at most 1. A heavy tail makes it small.
func robustScales(z samples.Matrix) []float64 {
	scales := make([]float64, len(z))
	for k, row := range z {
		scales[k] = min(cmp.Or(robustScale(row), 1), 1)
	}
	return scales
}

// compressTails replaces each variable whose tails or outliers inflate its standard deviation by its normal scores.
// A monotone change alters neither independence nor information, and lets one bandwidth suit all the variables.
func (in *input) compressTails() {
	maps := make([]*normalScores, len(in.Units))
	var changed []int
	for k, row := range samples.Subsample(in.reader, scoreSamples, in.rng) {
		if scale := robustScale(row); scale > 0 && scale < heavyTailScale*in.Units[k].Sigma() {
			maps[k], changed = newNormalScores(row), append(changed, k+1)
		}
	}
	if changed == nil {
		return
	}
	in.warn("heavy-tails", "The channels %v have heavy tails or outliers, which would hide the other samples, "+
		"so they were replaced by their normal scores. Give a bandwidth to use them as they are.", changed)
	in.reader = samples.Map(in.reader, func(k int, values []float64) {
		if maps[k] == nil {
			return
		}
		for i, v := range values {
			values[i] = maps[k].of(v)
		}
	})
	if variables, all := in.reader.Dims(); variables*all <= estimator.MaxHeld {
		in.reader = samples.ReadAll(in.reader)
	}
	in.Standardise(in.reader)
}

// normalScores is a rising, piecewise linear map that makes a variable about normal.
type normalScores struct{ knots, scores []float64 }

// newNormalScores makes the map from a subsample, which must have two different values. It sorts row.
func newNormalScores(row []float64) *normalScores {
	slices.Sort(row)
	m := &normalScores{}
	for from, to := 0, 0; from < len(row); from = to {
		for to < len(row) && row[to] == row[from] {
			to++
		}
		score := mathext.NormalQuantile(float64(from+to) / float64(2*len(row)))
		if from == 0 || to == len(row) || score > m.scores[len(m.scores)-1]+knotSpacing {
			m.knots, m.scores = append(m.knots, row[from]), append(m.scores, score)
		}
	}
	return m
}

// of returns the score of v. It leaves a missing value as it is.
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
