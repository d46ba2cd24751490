package ica

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// A frame is the power of two that fits framesPerSeries times into the series, within these bounds.
	shortestFrame, longestFrame = 16, 1024
	framesPerSeries             = 32
	// mostFrames bounds the transform. A longer series has its frames spread out.
	mostFrames = 192
)

// spectrogram returns the real and imaginary parts (components × points) of the short-time Fourier transform of
// x's components, under a Hann window. It leaves out the first and last bin, which have no imaginary part,
// and frames with a missing sample. x has at least shortestFrame samples.
func spectrogram(x samples.Reader, b Basis) (re, im samples.Matrix) {
	channels, count := x.Dims()
	_, n := b.Mixing.Dims()
	length := min(max(1<<bits.Len(uint(count/framesPerSeries))/2, shortestFrame), longestFrame)
	frames, bins := min((count-length)/(length/2)+1, mostFrames), length/2-1
	window := make([]float64, length)
	for t := range window {
		window[t] = 1 - math.Cos(2*math.Pi*float64(t)/float64(length))
	}
	re, im = samples.NewMatrix(n, frames*bins), samples.NewMatrix(n, frames*bins)
	mixed, components := samples.NewMatrix(channels, length), samples.NewMatrix(n, length)
	fft, spectrum, filled := fourier.NewFFT(length), make([]complex128, length/2+1), 0
	for frame := range frames {
		samples.ReadBlock(x, frame*(count-length)/max(frames-1, 1), mixed)
		b.project(components, mixed)
		if !kernel.Finite(components[0]) {
			continue
		}
		for i, row := range components {
			kernel.Product(row, row, window)
			reals, imaginaries := re[i][filled:][:bins], im[i][filled:][:bins]
			for bin, v := range fft.Coefficients(spectrum, row)[1:][:bins] {
				reals[bin], imaginaries[bin] = real(v), imag(v)
			}
		}
		filled += bins
	}
	return re.Slice(0, filled), im.Slice(0, filled)
}
