package survey

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// noise is one channel's noise in a single sample. Its variance is constant + photon·(level − dark).
type noise struct {
	constant, photon, dark float64
	// typical is the variance at the channel's mean level.
	typical float64
}

const (
	// The noise is measured on groups of four samples: noiseValues values over all channels, but at least noiseQuads.
	noiseValues = 1 << 14
	noiseQuads  = 384
	// fewestQuads is the fewest groups that say anything of the noise.
	fewestQuads = 8
	// A channel is predicted from groupSize others, or three for each source, which is enough to span the sources.
	groupSize = 24
	// leastNoise is the variance, as a share of a channel's power, that is taken for rounding.
	leastNoise = 1e-12
	// tiny keeps the variance of an empty channel above zero.
	tiny = 1e-200
)

func groupSizeFor(sources int) int { return max(groupSize, 3*sources) }

// RobustVariance returns the variance of the Gaussian noise about zero that has the same median size as values.
func RobustVariance(values []float64) float64 {
	const chiSquaredMedian = 0.455
	squares := make([]float64, len(values))
	kernel.Product(squares, values, values)
	return samples.Quantile(squares, 0.5) / chiSquaredMedian
}

// measureNoise estimates each channel's noise from what neither the neighbours nor the other channels predict.
// Where the sources have detail that is as fine as noise, and as many dimensions as the channels, it is too high.
// sources is their number, or 0 if that is not known.
func measureNoise(patches, levels samples.Matrix, sources int) []noise {
	channels, size := len(patches), groupSizeFor(sources)
	quads := quadsOf(patches, min(max(noiseValues/channels, noiseQuads, 4*size), mostPatchBins))
	wavelets, means := quads[:channels], quads[channels:]
	count := len(wavelets[0])
	if count >= fewestQuads {
		size = min(size, count/4)
		groups := (channels + size - 1) / size
		for first := range groups {
			// Adjacent bands may share their noise, so a group takes channels that lie apart.
			var group samples.Matrix
			for c := first; c < channels; c += groups {
				group = append(group, wavelets[c])
			}
			removeShared(group)
		}
	}
	found := make([]noise, channels)
	for c, row := range levels {
		least := math.Max(leastNoise*kernel.Dot(row, row)/float64(len(row)), tiny)
		found[c] = noise{constant: least, typical: least}
		if count >= fewestQuads {
			found[c] = fitNoise(wavelets[c], means[c], least)
		}
	}
	return found
}

// quadsOf returns, for up to limit bins of four samples, each channel's finest wavelet and then each one's mean.
func quadsOf(patches samples.Matrix, limit int) samples.Matrix {
	all := len(patches[0]) / 4
	quads := samples.NewMatrix(2*len(patches), min(all, limit))
	for c, row := range patches {
		wavelets, level := quads[c], quads[len(patches)+c]
		for i := range wavelets {
			q := (*[4]float64)(row[i*all/len(wavelets)*4:])
			wavelets[i], level[i] = (q[0]-q[1]-q[2]+q[3])/2, (q[0]+q[1]+q[2]+q[3])/4
		}
	}
	return samples.Present(quads)
}

// removeShared replaces each row by its residual from a regression on the others.
func removeShared(rows samples.Matrix) {
	size, count := rows.Dims()
	scales, lengths := make([]float64, size), make([]float64, count)
	for c, row := range rows {
		scales[c] = 1 / math.Max(kernel.Dot(row, row), tiny)
	}
	// The longest samples are shortened, so that spikes do not decide the regression.
	kernel.WeightedSquares(lengths, scales, rows)
	const unshortened = 0.9
	longest := samples.Quantile(lengths, unshortened)
	for t, length := range lengths {
		lengths[t] = 1
		if length > longest && longest > 0 {
			lengths[t] = math.Sqrt(longest / length)
		}
	}
	shortened := samples.NewMatrix(size, count)
	for c, row := range rows {
		kernel.Product(shortened[c], row, lengths)
	}
	moments := linalg.Moments(shortened)
	for c := range size {
		moments.SetSym(c, c, moments.At(c, c)*(1+leastNoise)+tiny)
	}
	var precision mat.Dense
	// A poor condition is expected: it is what noise-free or unevenly scaled channels give.
	_ = precision.Inverse(moments)
	freedom := math.Sqrt(float64(count) / float64(count-size+1))
	for c, row := range linalg.Rows(&precision) {
		kernel.Affine(row, row, freedom/row[c], 0)
	}
	for c, residual := range linalg.Mul(&precision, rows) {
		if kernel.Finite(residual) {
			copy(rows[c], residual)
		}
	}
}

// fitNoise fits a line to the squares of wavelets against levels, by reweighted least squares. Squares far above the
// line, from edges and spikes, are cut down to a multiple of it.
func fitNoise(wavelets, levels []float64, least float64) noise {
	const (
		rounds        = 5
		darkShare     = 0.02 // of the levels lie below the dark one
		leastConstant = 0.01 // of the mean photon noise is left at the dark level
		cut           = 7.0
		kept          = 0.985 // the mean of a χ² variable with one degree of freedom, cut there
	)
	count := float64(len(wavelets))
	n := noise{dark: samples.Quantile(levels, darkShare), constant: kernel.Dot(wavelets, wavelets)/count + least}
	above := slices.Clone(levels)
	for t, level := range above {
		above[t] = math.Max(level-n.dark, 0)
	}
	mean := kernel.Sum(above) / count
	for range rounds {
		var w, wx, wxx, wy, wxy float64
		for t, x := range above {
			variance, y := n.constant+n.photon*x, wavelets[t]*wavelets[t]
			if y > cut*variance {
				y = cut * variance
			}
			weight := n.constant / variance
			weight *= weight
			w, wx, wxx, wy, wxy = w+weight, wx+weight*x, wxx+weight*x*x, wy+weight*y, wxy+weight*x*y
		}
		n.photon = (w*wxy - wx*wy) / (w*wxx - wx*wx) / kept
		if !(n.photon > 0 && n.photon < math.Inf(1)) {
			n.photon = 0
		}
		if n.photon*wx > wy/kept {
			n.photon = wy / kept / wx
		}
		n.constant = max((wy/kept-n.photon*wx)/w, leastConstant*n.photon*mean, least)
	}
	n.typical = n.constant + n.photon*mean
	return n
}
