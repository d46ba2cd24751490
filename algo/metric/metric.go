// Package metric scores estimated sources and mixing matrices against the truth.
//
// Separation leaves order, sign and scale open, so every score pairs its inputs first and ignores all three.
package metric

import (
	"iter"
	"math"
	"slices"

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

const (
	// leastError keeps the logarithm of a perfect match finite, at −400 dB.
	leastError = 1e-40
	// leastPeak is the smallest magnitude that a finite power of two can bring near 1.
	leastPeak = 0x1p-1000
)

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
	both, err := standardised(samples.Join(truth, estimate), n, centred)
	if err != nil {
		return Score{}, err
	}
	// Each block is summed apart: the rounding of one long sum would hide errors below −290 dB.
	cosines, lengths := samples.NewMatrix(n, estimates), make([]float64, n+estimates)
	for block := range both {
		kernel.AddCross(cosines, block[:n], block[n:])
		for i, row := range block {
			lengths[i] += kernel.Dot(row, row)
		}
	}
	order := pairByCosine(cosines, lengths[:n], lengths[n:])
	// The difference is summed directly: 2 − 2·cosine has no digits left below −160 dB.
	total := 0.0
	for block := range both {
		for i, j := range order {
			if lengths[n+j] > 0 {
				kernel.AddScaled(block[i], block[n+j], -math.Copysign(math.Sqrt(lengths[i]/lengths[n+j]), cosines[i][j]))
			}
			total += kernel.Dot(block[i], block[i]) / lengths[i]
		}
	}
	return Score{MSSE: 10 * math.Log10(total/float64(n)+leastError), Order: order}, nil
}

// standardised yields the samples of x that are present, at a magnitude of about one, and centred if asked.
// Each of the first n channels must have a signal.
func standardised(x samples.Reader, n int, centred bool) (iter.Seq[samples.Matrix], error) {
	channels, _ := x.Dims()
	lows, highs := slices.Repeat([]float64{math.Inf(1)}, channels), slices.Repeat([]float64{math.Inf(-1)}, channels)
	sums, present := make([]float64, channels), 0
	for _, block := range samples.Blocks(x) {
		block = samples.Present(block)
		present += len(block[0])
		for c, row := range block {
			low, high := kernel.Range(row)
			lows[c], highs[c], sums[c] = min(lows[c], low), max(highs[c], high), sums[c]+kernel.Sum(row)
		}
	}
	gains, shifts := make([]float64, channels), make([]float64, channels)
	for c := range gains {
		peak := max(-lows[c], highs[c])
		if peak > leastPeak && (!centred || lows[c] < highs[c]) {
			gains[c] = math.Ldexp(1, -math.Ilogb(peak))
		} else if c < n {
			return nil, fault.New(fault.BadInput, "True source %d has no signal, so nothing can be scored against it.", c+1)
		}
		if centred {
			shifts[c] = -gains[c] * sums[c] / float64(present)
		}
	}
	return func(yield func(samples.Matrix) bool) {
		for _, block := range samples.Blocks(x) {
			block = samples.Present(block)
			for c, row := range block {
				kernel.Affine(row, row, gains[c], shifts[c])
			}
			if !yield(block) {
				return
			}
		}
	}, nil
}

// Angles returns the angle in degrees between each column of truth and its partner among the columns
// of estimate, and the partners. Both are channels × sources, with no fewer columns in estimate.
func Angles(truth, estimate mat.Matrix) (degrees []float64, order []int) {
	squaredLengths := func(m mat.Matrix) (lengths []float64) {
		for _, column := range linalg.Rows(mat.DenseCopyOf(m.T())) {
			lengths = append(lengths, kernel.Dot(column, column))
		}
		return lengths
	}
	cosines := linalg.Mul(truth.T(), linalg.Rows(mat.DenseCopyOf(estimate)))
	order = pairByCosine(cosines, squaredLengths(truth), squaredLengths(estimate))
	for i, j := range order {
		degrees = append(degrees, math.Acos(min(math.Abs(cosines[i][j]), 1))*180/math.Pi)
	}
	return degrees, order
}

// pairByCosine turns products into cosines, in place, given the squared lengths of the rows' and the columns'
// vectors. It returns the pairing with the greatest sum of absolute cosines.
func pairByCosine(products samples.Matrix, rows, columns []float64) []int {
	cost := samples.NewMatrix(products.Dims())
	for i, row := range products {
		for j := range row {
			row[j] /= math.Sqrt(rows[i]) * math.Sqrt(columns[j])
			if math.IsNaN(row[j]) {
				row[j] = 0
			}
			cost[i][j] = -math.Abs(row[j])
		}
	}
	return Pair(cost)
}
