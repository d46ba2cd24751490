package survey

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// A statistic of noise stays within so many standard errors of its expected value.
	chanceErrors = 4
	// Noise may have this much autocorrelation beyond chance, which filters give it, and this much skewness or excess kurtosis.
	noiseAutocorrelation, noiseCumulant = 0.05, 0.2
	// The variances of a noise floor may differ by this factor beyond chance, as those of sensors do.
	floorUnevenness = 3
	// FloorStep is the least ratio of the weakest source's variance to the floor's. Where there is no such step, all may be sources.
	FloorStep = 2
	// With fewer samples than this, the tests would pass many sources as Gaussian. So the step must be larger, in proportion.
	tellingSamples = 1000
	// Rounding errors are uniform, not Gaussian. They are told from sources by a step of this size.
	roundingStep = 1000
)

// TestedLags are those at which a signal's correlations are looked for.
var TestedLags = []int{1, 2, 4, 8}

// SignalsAboveFloor counts the sources of a signal, which may take either sign. They are the principal components before a floor of
// noise: two or more that are white, Gaussian and about equally strong, with a step above them. One alone may well be a source.
//
// x is some stretches of the centred signal, and the rows of axes are its principal axes, with the given variances, largest first.
func SignalsAboveFloor(x, axes samples.Matrix, variances []float64) int {
	rank, count := len(variances), float64(len(x[0]))
	for n := 1; n < rank-1; n++ {
		floor := variances[n:]
		step := variances[n-1] / floor[0]
		// By the Marchenko–Pastur law, the largest variance of pure noise is at most this multiple of the median.
		edge := math.Pow(1+math.Sqrt(float64(len(floor))/count), 2)
		if step < FloorStep*(1+tellingSamples/count) || floor[0] > floorUnevenness*edge*floor[len(floor)/2] {
			continue
		}
		// Each component of the floor could be a sum of many sources, and look Gaussian until it is tested beside the others.
		y, mayBeRounding := linalg.Product(axes[:rank], x), step > roundingStep
		if IsNoise(samples.ReadAll(y[n:]), 0, mayBeRounding) && IsNoise(y, n, mayBeRounding) {
			return n
		}
	}
	return rank
}

// IsNoise reports whether the rows of y from the first-th on are white and Gaussian. It whitens y.
// If they may be rounding errors, tails shorter than a Gaussian's pass too.
//
// Each row may be a sum of many sources, and look Gaussian by itself. But however d independent sources are rotated, the vector
// E[|y|²·y] is as long as that of their skewnesses, and E[|y|²·y·yᵀ] − (d + 2)·I has their excess kurtoses as its eigenvalues
// (Móri, Rohatgi and Székely 1994, "On multivariate skewness and kurtosis").
func IsNoise(y samples.Matrix, first int, mayBeRounding bool) bool {
	tested := y[first:]
	d, k, count := float64(len(y)), float64(len(tested)), float64(len(y[0]))
	linalg.Centre(y)
	linalg.Orthonormalise(y)
	for _, row := range y {
		kernel.Affine(row, row, math.Sqrt(count), 0)
	}
	if !IsWhite(tested) {
		return false
	}
	weights := linalg.SquaredLengths(y)
	// For Gaussian rows, each entry of the vector has about this variance. The other rows add to it if their tails are long.
	variance := 2 * (d + 2) / count
	if first > 0 {
		variance = (kernel.Variance(weights) + 4) / count
	}
	kernel.Affine(weights, weights, 1/count, -(d+2)/count)
	meanKurtosis := kernel.Dot(weights, linalg.SquaredLengths(tested)) / k
	if mayBeRounding && meanKurtosis < 0 {
		return true
	}
	skewnesses, kurtoses := linalg.MulVec(tested, weights), slices.Concat(linalg.Cross(linalg.ScaleColumns(tested, weights), tested)...)
	// The squares of so many entries sum to about χ².
	isSlight := func(entries []float64, variance float64) bool {
		chance := variance * math.Pow(math.Sqrt(float64(len(entries)))+chanceErrors, 2)
		return kernel.Dot(entries, entries) < chance+k*noiseCumulant*noiseCumulant
	}
	return math.Abs(meanKurtosis) < noiseCumulant+chanceErrors*2*math.Sqrt(variance/k) &&
		isSlight(skewnesses, variance) && isSlight(kurtoses, variance+12/count)
}

// IsWhite reports whether no row of the centred y is correlated with its own next few samples.
func IsWhite(y samples.Matrix) bool {
	count := len(y[0])
	tolerance := noiseAutocorrelation + chanceErrors/math.Sqrt(float64(count))
	return !slices.ContainsFunc(y, func(row []float64) bool {
		limit := tolerance * kernel.Dot(row, row)
		return slices.ContainsFunc(TestedLags, func(lag int) bool { return lag < count && math.Abs(kernel.Dot(row[lag:], row)) > limit })
	})
}
