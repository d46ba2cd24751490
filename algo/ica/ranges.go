package ica

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// openVariance is the variance of a share that the data leave open: two sources may be mixed at any angle.
const openVariance = 0.5

// shareVariances returns, at [i][j], the sampling variance of the share of source j that is left in output i.
// It is the sandwich estimate over blocks of samples, at the likelihood's maximum.
// It also counts the outputs that cannot be told from some other: both look Gaussian, and their filters are alike.
func (l *likelihood) shareVariances() (variances samples.Matrix, gaussians int) {
	n, count := len(l.z), len(l.z[0])
	variances = samples.NewMatrix(n, n)
	for k := range blocks {
		from, to, step := k*count/blocks, (k+1)*count/blocks, make([]float64, n*n)
		rows := slices.Collect(slices.Chunk(step, n))
		kernel.AddCross32(rows, l.scores.slice(from, to), l.outputs.slice(from, to))
		l.precondition(step)
		kernel.Product(step, step, step)
		for i, row := range rows {
			kernel.AddScaled(variances[i], row, 1/(float64(count)*float64(count)))
		}
	}

	gaussian := l.gaussianErrors()
	for i, row := range variances {
		open := false
		for j := range row {
			// This is zero for equal spectra, and grows as they differ.
			contrast := l.gain[i][j]*l.gain[j][i]/(l.gain[i][i]*l.gain[j][j]) - 1
			if i != j && gaussian[i] && gaussian[j] && contrast < searchGain(n, count) {
				row[j], open = openVariance, true
			}
		}
		row[i] = 0
		if open {
			gaussians++
		}
	}
	return variances, gaussians
}

// gaussianErrors says of each output whether its errors of prediction look Gaussian.
func (l *likelihood) gaussianErrors() []bool {
	gaussian := make([]bool, len(l.outputs))
	for i, row := range l.outputs {
		errors := standardised(samples.Matrix{evenly(l.filters[i].apply(l.room, row), testedSamples)})[0]
		gaussian[i] = fitScore(errors, make([]float64, len(errors))).looksGaussian(errors, len(gaussian))
	}
	return gaussian
}

// widenTo raises the variances of a fit's shares to what its difference from a fit on a part of its samples suggests.
// The sandwich looks only at the likelihood's curvature, and cannot see a long flat valley or a second maximum.
func widenTo(variances, squaredDifferences samples.Matrix, part float64) {
	// The difference has this many times the variance of the fit on all the samples.
	inflation := max(1/part-1, 1)
	for i, row := range squaredDifferences {
		for j, square := range row {
			variances[i][j] = max(variances[i][j], min(square/inflation, openVariance))
		}
	}
}

// narrowBy lowers the variances for a step over growth times as many samples. At their maximum the variances would be divided
// by growth. One step may fall short, so they are divided by its square root. A share that is open stays so.
func narrowBy(variances samples.Matrix, growth float64) {
	for _, row := range variances {
		for j, variance := range row {
			if variance < openVariance {
				row[j] /= math.Sqrt(max(growth, 1))
			}
		}
	}
}

// squaredShares returns, at [i][j] off the diagonal, the share of the power of other's output i that is l's output j.
func (l *likelihood) squaredShares(other *mat.Dense) samples.Matrix {
	mixing, _ := linalg.Inverse(linalg.Rows(l.unmixing))
	shares := linalg.Mul(other, mixing)
	for i, row := range shares {
		kernel.Product(row, row, row)
		kernel.Affine(row, row, 1/kernel.Sum(row), 0)
		row[i] = 0
	}
	return shares
}

func total(m samples.Matrix) float64 { return kernel.Sum(slices.Concat(m...)) }

// standardErrors returns those of the entries of mixing, whose sources have unit variance, when each column's largest entry
// is held fixed. A share of source j in output i moves column j along column i.
func standardErrors(mixing *mat.Dense, variances samples.Matrix) *mat.Dense {
	channels, n := mixing.Dims()
	errors := mat.NewDense(channels, n, nil)
	for j := range n {
		peak := 0
		for c := range channels {
			if math.Abs(mixing.At(c, j)) > math.Abs(mixing.At(peak, j)) {
				peak = c
			}
		}
		for c := range channels {
			ratio, variance := mixing.At(c, j)/mixing.At(peak, j), 0.0
			for i := range n {
				move := mixing.At(c, i) - ratio*mixing.At(peak, i)
				variance += variances[i][j] * move * move
			}
			// An error as large as the peak already says that the entry is unknown.
			errors.Set(c, j, min(math.Sqrt(variance), math.Abs(mixing.At(peak, j))))
		}
	}
	return errors
}
