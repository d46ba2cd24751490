package samples

import "math"

// MovingAverage returns, for each value, the mean of those within half places of it that are not missing.
func MovingAverage(values []float64, half int) []float64 {
	means := make([]float64, len(values))
	var sum, count float64
	for t := -half; t < len(values); t++ {
		if entering := t + half; entering < len(values) && math.Abs(values[entering]) <= math.MaxFloat64 {
			sum, count = sum+values[entering], count+1
		}
		if leaving := t - half - 1; leaving >= 0 && math.Abs(values[leaving]) <= math.MaxFloat64 {
			sum, count = sum-values[leaving], count-1
		}
		if t >= 0 {
			means[t] = sum / count
		}
	}
	return means
}
