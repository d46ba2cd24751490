// Package metric scores estimated sources and mixing matrices against the truth.
//
// Separation leaves order, sign and scale open, so every score pairs its inputs first and ignores all three.
package metric

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Score compares estimated sources with true ones.
type Score struct {
	// MSSE is the mean squared distance between the unit-length sources, in dB. It is never below −400.
	MSSE float64 `json:"msse"`
	// Order gives, for each true source, the index of its estimate.
	Order []int `json:"order"`
}

// MSSE is equation (41) of the projection pursuit paper. Both inputs are sources × samples, and there
// may be more estimates than true sources. Samples missing from either are left out.
func MSSE(truth, estimate samples.Reader) (Score, error) { return score(truth, estimate, false) }

// CentredMSSE is MSSE after removing each source's mean.
func CentredMSSE(truth, estimate samples.Reader) (Score, error) { return score(truth, estimate, true) }

func score(truth, estimate samples.Reader, centred bool) (Score, error) {
	n, count := truth.Dims()
	estimates, estimateCount := estimate.Dims()
	if n == 0 || estimates < n || count != estimateCount {
		return Score{}, fault.New(fault.BadInput,
			"The truth is %d sources of %d samples, and the estimate %d of %d. Give an estimate of the same length for each source.",
			n, count, estimates, estimateCount)
	}
	both := samples.Present(append(samples.ReadAll(truth), samples.ReadAll(estimate)...))
	if centred {
		linalg.Centre(both)
	}
	for i, row := range both {
		if !normalise(row) && i < n {
			return Score{}, fault.New(fault.BadInput, "True source %d has no signal, so nothing can be scored against it.", i+1)
		}
	}
	order, cosines := pairUnitRows(both[:n], both[n:])
	// The difference is summed directly: 2 − 2·cosine has no digits left below −160 dB.
	total := 0.0
	for i, j := range order {
		kernel.AddScaled(both[i], both[n+j], -math.Copysign(1, cosines[i]))
		total += kernel.Dot(both[i], both[i])
	}
	return Score{MSSE: 10 * math.Log10(total/float64(n)+1e-40), Order: order}, nil
}

// Angles returns the angle in degrees between each column of truth and its partner among the columns
// of estimate, and the partners. Both are channels × sources, with no fewer columns in estimate.
func Angles(truth, estimate mat.Matrix) (degrees []float64, order []int) {
	unitColumns := func(m mat.Matrix) [][]float64 {
		columns := linalg.Rows(mat.DenseCopyOf(m.T()))
		for _, column := range columns {
			normalise(column)
		}
		return columns
	}
	order, degrees = pairUnitRows(unitColumns(truth), unitColumns(estimate))
	for i, cosine := range degrees {
		degrees[i] = math.Acos(min(math.Abs(cosine), 1)) * 180 / math.Pi
	}
	return degrees, order
}

// normalise scales row to unit length, whatever its magnitude, and reports whether it has a length.
func normalise(row []float64) bool {
	low, high := kernel.Range(row)
	peak := max(-low, high)
	if !(peak > 0x1p-1022) {
		return false
	}
	kernel.Affine(row, row, math.Ldexp(1, -math.Ilogb(peak)), 0)
	kernel.Affine(row, row, 1/math.Sqrt(squaredLength(row)), 0)
	return true
}

// squaredLength sums by halves: the rounding of a plain sum would hide errors below −290 dB.
func squaredLength(row []float64) float64 {
	if half := len(row) / 2; half > 64 {
		return squaredLength(row[:half]) + squaredLength(row[half:])
	}
	return kernel.Dot(row, row)
}

func pairUnitRows(truth, estimate [][]float64) (order []int, cosines []float64) {
	all := samples.NewMatrix(len(truth), len(estimate))
	kernel.AddCross(all, truth, estimate)
	cost := samples.NewMatrix(all.Dims())
	for i, row := range all {
		for j, cosine := range row {
			cost[i][j] = -math.Abs(cosine)
		}
	}
	order = Pair(cost)
	for i, j := range order {
		cosines = append(cosines, all[i][j])
	}
	return order, cosines
}
