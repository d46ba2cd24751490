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

// shareVariances returns, at [i][j], the sampling variance of the share of source j that is left in output i. The outputs y
// are standardised, and maximise the likelihood under m. It is the sandwich estimate over blocks of samples.
// It also counts the outputs that cannot be told from some other: both look Gaussian, and their filters are alike.
func (m *sourceModels) shareVariances(y samples.Matrix) (variances samples.Matrix, gaussians int) {
	n, count := y.Dims()
	order := m.order
	variances = samples.NewMatrix(n, n)
	room, identity := m.newWorkspace(y), linalg.Rows(linalg.Identity(n))
	for k := range blocks {
		step := make([]float64, n*n)
		rows := slices.Collect(slices.Chunk(step, n))
		m.addScoreProducts(rows, identity, y.Slice(k*count/blocks, min((k+1)*count/blocks+order, count)), room)
		m.precondition(step)
		for i, row := range rows {
			row[i] = 0
			kernel.Product(row, row, row)
			kernel.AddScaled(variances[i], row, 1/(float64(count)*float64(count)))
		}
	}

	gaussian, errors, scratch := make([]bool, n), samples.NewMatrix(1, count-order), make([]float64, count-order)
	for i, row := range y {
		m.filters[i].apply(errors[0], row)
		few := standardised(samples.EvenSubsample(errors, spectrumSamples))[0]
		gaussian[i] = fitScore(few, scratch[:len(few)]).looksGaussian(few, n)
	}
	for i := range n {
		open := false
		for j := range n {
			// This is zero for equal spectra, and grows as they differ.
			contrast := m.gain[i][j]*m.gain[j][i]/(m.gain[i][i]*m.gain[j][j]) - 1
			if i != j && gaussian[i] && gaussian[j] && contrast < searchGain(n, count) {
				variances[i][j], open = openVariance, true
			}
		}
		if open {
			gaussians++
		}
	}
	return variances, gaussians
}

// widenTo raises the variances of b's shares to what its difference from a fit on part of its samples suggests.
// The sandwich looks only at the likelihood's curvature, and cannot see a long flat valley or a second maximum.
func widenTo(variances samples.Matrix, b, other Basis, part float64) {
	// The difference has this many times the variance of the fit on all the samples.
	inflation := max(1/part-1, 1)
	for i, row := range squaredShares(b, other) {
		for j, square := range row {
			variances[i][j] = max(variances[i][j], min(square/inflation, openVariance))
		}
	}
}

// squaredShares returns, at [i][j] off the diagonal, the share of the power of other's output i that is b's source j.
func squaredShares(b, other Basis) samples.Matrix {
	shares := linalg.Rows(product(other.Unmixing, b.Mixing))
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
