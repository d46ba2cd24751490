package depend

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
)

// A field is one value at each place of a lattice.
type field struct {
	shape  []int
	values []float64
}

// strideOf returns the distance in memory between neighbours along an axis.
func strideOf(shape []int, axis int) int {
	stride := 1
	for _, length := range shape[axis+1:] {
		stride *= length
	}
	return stride
}

// halved sums neighbours along f's longest axis, in f's own memory.
func (f field) halved() field {
	axis := slices.Index(f.shape, slices.Max(f.shape))
	values, length, stride, to := f.values, f.shape[axis], strideOf(f.shape, axis), 0
	for start := 0; start < len(f.values); start += length * stride {
		end := start + length*stride
		for from := start; from+stride < end; from, to = from+2*stride, to+stride {
			if stride == 1 {
				values[to] = values[from] + values[from+1]
			} else {
				copy(values[to:], values[from:from+stride])
				kernel.AddScaled(values[to:], values[from+stride:from+2*stride], 1)
			}
		}
		if length%2 == 1 {
			to += copy(f.values[to:], f.values[end-stride:end])
		}
	}
	shape := slices.Clone(f.shape)
	shape[axis] = (length + 1) / 2
	return field{shape, f.values[:to]}
}

// fillGaps gives each NaN of f the value of the nearest sample on a line through it.
func (f field) fillGaps() {
	for axis := len(f.shape) - 1; axis >= 0; axis-- {
		length, stride := f.shape[axis], strideOf(f.shape, axis)
		for line := range len(f.values) / length {
			fillLine(f.values[line/stride*stride*length+line%stride:], length, stride)
		}
	}
}

func fillLine(line []float64, length, stride int) {
	before := -1
	for after := 0; after <= length; after++ {
		if after < length && math.IsNaN(line[after*stride]) {
			continue
		}
		for i := before + 1; i < after; i++ {
			if after < length && (before < 0 || after-i < i-before) {
				line[i*stride] = line[after*stride]
			} else if before >= 0 {
				line[i*stride] = line[before*stride]
			}
		}
		before = after
	}
}

// centre subtracts the mean of the values that are not NaN, and puts zero for those that are.
func centre(values []float64) {
	if kernel.Finite(values) {
		kernel.Affine(values, values, 1, -kernel.Mean(values))
		return
	}
	var sum, count float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum, count = sum+v, count+1
		}
	}
	for i, v := range values {
		if math.IsNaN(v) {
			values[i] = 0
		} else {
			values[i] = v - sum/count
		}
	}
}

// varianceInflation returns how many times the variance of f's mean exceeds that of independent samples.
// It is the method of batch means, with the covariance of adjacent blocks added. It overwrites f.
func (f field) varianceInflation() float64 {
	// Fewer blocks would give a noisier variance, and more would be too small to be nearly independent.
	const maxBlocks = 40
	// Among n blocks, removing the mean and using Student's t in place of the normal raise the variance by about this/n.
	const smallSampleCorrection = 4
	centre(f.values)
	independent := kernel.Dot(f.values, f.values)
	for len(f.values) > maxBlocks {
		f = f.halved()
	}
	adjacent := 0.0
	for axis := range f.shape {
		adjacent += kernel.Dot(f.values[strideOf(f.shape, axis):], f.values)
	}
	pooled := (kernel.Dot(f.values, f.values) + max(0, adjacent)) * (1 + smallSampleCorrection/float64(len(f.values)))
	if !(pooled > independent) {
		return 1
	}
	return pooled / independent
}
