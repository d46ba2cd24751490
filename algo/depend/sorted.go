package depend

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// A trend is a straight line on each of up to maxTrendPieces runs of at least minPieceLen samples. That follows
	// a smooth function closely, and leaves most of the short-range correlation of a series.
	maxTrendPieces = 16
	minPieceLen    = 24
	// noScatter is the share of the variance, left by the trend, below which a variable is a smooth function with no noise.
	// A random walk leaves about 0.4%.
	noScatter = 1e-3
	// Residuals are serially correlated if their correlation at lag 1 is above leastSerialCorrelation, which a trend's
	// own error seldom causes, and also above serialScore standard errors, which chance does once in 700 tries.
	leastSerialCorrelation = 0.05
	serialScore            = 3
	// medianInefficiency is how many times the standard error of a median exceeds that of a mean.
	medianInefficiency = 1.25
)

// sortedTable reports whether l looks like independent draws that were sorted by one variable, and by which.
//
// Sorting makes every variable that depends on that one autocorrelated. But about its trend in that variable,
// it still scatters independently from one row to the next, which a series does not.
func (l *lattice) sortedTable() (by int, isTable bool) {
	by = slices.IndexFunc(l.z, isMonotone)
	if by < 0 || len(l.shape) > 1 {
		return by, false
	}
	z := l.z.Gather(l.present())
	// The more variables there are, the more of them reach a given score by chance.
	score := math.Sqrt(serialScore*serialScore + 2*math.Log(float64(len(z)-1)))
	return by, !slices.ContainsFunc(z, func(y []float64) bool { return isSeriesAboutTrend(y, z[by], score) })
}

// isMonotone reports whether row only rises or only falls. It ignores NaN.
func isMonotone(row []float64) bool {
	rises, falls, last := false, false, math.NaN()
	for _, v := range row {
		rises, falls = rises || v > last, falls || v < last
		if rises && falls {
			return false
		}
		if !math.IsNaN(v) {
			last = v
		}
	}
	return rises || falls
}

// isSeriesAboutTrend reports whether y's residuals about its trend in the sorted x, or their magnitudes, are serially
// correlated. It takes medians over the pieces, so a few that no line fits, at a step or in a tail, do not decide.
func isSeriesAboutTrend(y, x []float64, score float64) bool {
	pieces := min(max(len(y)/minPieceLen, 1), maxTrendPieces)
	var variances, ofValues, ofMagnitudes []float64
	for piece := range pieces {
		from, to := piece*len(y)/pieces, (piece+1)*len(y)/pieces
		residuals := detrended(y[from:to], x[from:to])
		variances, ofValues = append(variances, kernel.Variance(residuals)), append(ofValues, serialCorrelation(residuals))
		for i, r := range residuals {
			residuals[i] = math.Abs(r)
		}
		ofMagnitudes = append(ofMagnitudes, serialCorrelation(detrended(residuals, x[from:to])))
	}
	median := func(values []float64) float64 { return samples.Quantile(values, 0.5) }
	if median(variances) < noScatter*kernel.Variance(y) {
		return false
	}
	least := max(leastSerialCorrelation, score*medianInefficiency/math.Sqrt(float64(len(y))))
	return median(ofValues) > least || median(ofMagnitudes) > least
}

// detrended returns the residuals of y about its least-squares line in x.
func detrended(y, x []float64) []float64 {
	y, x = slices.Clone(y), slices.Clone(x)
	centre(y)
	centre(x)
	if squares := kernel.Dot(x, x); squares > 0 {
		kernel.AddScaled(y, x, -kernel.Dot(y, x)/squares)
	}
	return y
}

// serialCorrelation returns the correlation at lag 1 of the residuals about a line.
func serialCorrelation(residuals []float64) float64 {
	squares := kernel.Dot(residuals, residuals)
	if squares == 0 {
		return 0
	}
	// Each of the line's two parameters lowers the correlation by about 1/n.
	return kernel.Dot(residuals[1:], residuals)/squares + 2/float64(len(residuals))
}
