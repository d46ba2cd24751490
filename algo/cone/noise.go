package cone

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// noise is one channel's noise in a single sample: a constant part, and photon noise that grows above a dark level.
type noise struct {
	constant, slope, dark float64
	// typical is the variance at the channel's mean level.
	typical float64
}

const (
	noiseValues = 1 << 14 // the values, over all channels, that the noise is measured on
	fewestQuads = 8       // the fewest groups of four samples that say anything of it
	// leastNoise is the variance, as a share of a channel's power, that is taken for rounding.
	leastNoise = 1e-12
)

// measureNoise estimates each channel's noise from what neither the neighbours nor the other channels predict.
// Where the sources have detail that is as fine as noise, and as many dimensions as the channels, it is too high.
func measureNoise(patches, glance samples.Matrix, sources int) []noise {
	channels := len(patches)
	quads := quadsOf(patches, min(max(noiseValues/channels, 384, 12*sources), 4096))
	rough, levels := quads[:channels], quads[channels:]
	count := len(rough[0])
	if count >= fewestQuads {
		size := min(max(24, 3*sources), count/4)
		groups := (channels + size - 1) / size
		for first := range groups {
			// Adjacent bands may share their noise, so a group takes channels that lie apart.
			var group samples.Matrix
			for c := first; c < channels; c += groups {
				group = append(group, rough[c])
			}
			removeShared(group)
		}
	}
	found := make([]noise, channels)
	for c, row := range glance {
		least := math.Max(leastNoise*kernel.Dot(row, row)/float64(len(row)), 1e-200)
		found[c] = noise{constant: least, typical: least}
		if count >= fewestQuads {
			found[c] = fitNoise(rough[c], levels[c], least)
		}
	}
	return found
}

// quadsOf returns, for up to limit bins of four samples, each channel's finest wavelet and then each one's mean.
func quadsOf(patches samples.Matrix, limit int) samples.Matrix {
	all := len(patches[0]) / 4
	quads := samples.NewMatrix(2*len(patches), min(all, limit))
	for c, row := range patches {
		rough, level := quads[c], quads[len(patches)+c]
		for i := range rough {
			q := (*[4]float64)(row[i*all/len(rough)*4:])
			rough[i], level[i] = (q[0]-q[1]-q[2]+q[3])/2, (q[0]+q[1]+q[2]+q[3])/4
		}
	}
	return samples.Present(quads)
}

// removeShared replaces each row by its residual from a regression on the others.
func removeShared(rows samples.Matrix) {
	size, count := rows.Dims()
	scales, lengths := make([]float64, size), make([]float64, count)
	for c, row := range rows {
		scales[c] = 1 / math.Max(kernel.Dot(row, row), 1e-200)
	}
	// The longest samples are shortened, so that hot pixels do not decide the regression.
	kernel.WeightedSquares(lengths, scales, rows)
	longest := samples.Quantile(lengths, 0.9)
	for t, length := range lengths {
		if lengths[t] = 1; length > longest && longest > 0 {
			lengths[t] = math.Sqrt(longest / length)
		}
	}
	tamed := samples.NewMatrix(size, count)
	for c, row := range rows {
		kernel.Product(tamed[c], row, lengths)
	}
	moments := linalg.Moments(tamed)
	for c := range size {
		moments.SetSym(c, c, moments.At(c, c)*(1+leastNoise)+1e-200)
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

// fitNoise fits a line to the squares of rough against levels, by reweighted least squares. Squares far above the
// line, from edges and hot pixels, are cut down to a multiple of it.
func fitNoise(rough, levels []float64, least float64) noise {
	const (
		rounds = 5
		cut    = 7.0
		kept   = 0.985 // the mean of a χ² variable with one degree of freedom, cut there
	)
	count := float64(len(rough))
	n := noise{dark: samples.Quantile(levels, 0.02), constant: kernel.Dot(rough, rough)/count + least}
	above := slices.Clone(levels)
	for t, level := range above {
		if above[t] = level - n.dark; level < n.dark {
			above[t] = 0
		}
	}
	mean := kernel.Sum(above) / count
	for range rounds {
		var w, wx, wxx, wy, wxy float64
		for t, x := range above {
			variance, y := n.constant+n.slope*x, rough[t]*rough[t]
			if y > cut*variance {
				y = cut * variance
			}
			weight := n.constant / variance
			weight *= weight
			w, wx, wxx, wy, wxy = w+weight, wx+weight*x, wxx+weight*x*x, wy+weight*y, wxy+weight*x*y
		}
		if n.slope = (w*wxy - wx*wy) / (w*wxx - wx*wx) / kept; !(n.slope > 0 && n.slope < math.Inf(1)) {
			n.slope = 0
		}
		if n.slope*wx > wy/kept {
			n.slope = wy / kept / wx
		}
		n.constant = max((wy/kept-n.slope*wx)/w, 0.01*n.slope*mean, least)
	}
	n.typical = n.constant + n.slope*mean
	return n
}
