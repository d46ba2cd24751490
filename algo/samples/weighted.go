package samples

import "gonum.org/v1/gonum/stat"

// Ranked holds values in rising order, with their weights.
type Ranked struct{ values, weights []float64 }

// Rank sorts copies of values and their weights, which are not empty and have no NaN.
func Rank(values, weights []float64) Ranked {
	pair := ReadAll(Matrix{values, weights})
	stat.SortWeighted(pair[0], pair[1])
	return Ranked{pair[0], pair[1]}
}

// Quantile returns the value that the given share of the weight lies at or below.
func (r Ranked) Quantile(share float64) float64 {
	return stat.Quantile(share, stat.Empirical, r.values, r.weights)
}
