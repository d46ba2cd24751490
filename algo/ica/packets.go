package ica

import (
	"iter"
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// daubechies4 is the low-pass filter of the wavelet with four vanishing moments.
var daubechies4 = [...]float64{
	0.2303778133088965, 0.7148465705529157, 0.6308807679298589, -0.0279837694168599,
	-0.1870348117190931, 0.0308413818355608, 0.0328830116668852, -0.0105974017850690,
}

// The depth of the packet tree, and the side of a patch, for a series and for an image.
const (
	seriesLevels, seriesPatch = 3, 2048
	imageLevels, imagePatch   = 2, 96
)

// leastInside is the share of a patch that a level's filters must leave clear of its edges, for the level to be tried.
const leastInside = 0.25

// patches is a bounded part of a series or of images: rectangles of one size, one after another in memory.
// A series has rectangles of height 1.
type patches struct {
	x             samples.Matrix
	height, width int
}

// cutPatches copies about limit samples of x, spread evenly. x is planes of height × width, or a series if height is 1.
func cutPatches(x samples.Reader, height, width, limit int) patches {
	channels, count := x.Dims()
	p := patches{height: height, width: width}
	if height*width > limit {
		side := imagePatch
		if height == 1 {
			side = seriesPatch
		}
		p.height, p.width = min(height, side), min(width, side)
	}
	across, down := width/p.width, height/p.height
	available := across * down * (count / (height * width))
	taken := min(available, max(limit/(p.height*p.width), 1))
	p.x = samples.NewMatrix(channels, taken*p.height*p.width)
	for i := range taken {
		at := (2*i + 1) * available / (2 * taken)
		corner := (at/(across*down)*height+at/across%down*p.height)*width + at%across*p.width
		for line := range p.height {
			from := (i*p.height + line) * p.width
			samples.ReadBlock(x, corner+line*width, p.x.Slice(from, from+p.width))
		}
	}
	return p
}

// band is a node of the undecimated wavelet packet tree.
type band struct {
	// path has one letter a filtering, L or H: along the rows, and for images then down the columns, level by level.
	path string
	// x is laid out as the patches are, and inside lists its samples whose filters reached over no edge.
	x      samples.Matrix
	inside []int
}

// subsample returns up to limit samples of the band, none missing.
func (b band) subsample(limit int) samples.Matrix {
	places := make([]int, min(limit, len(b.inside)))
	for i := range places {
		places[i] = b.inside[i*len(b.inside)/len(places)]
	}
	return samples.Present(b.x.Gather(places))
}

// bands yields the unfiltered patches and every band of each level that leaves enough of them. A band's memory is reused.
func (p patches) bands() iter.Seq[band] {
	// strides has the distance in memory between a filter's taps, for each filtering on the way down.
	var strides []int
	axes, levels := []int{1}, seriesLevels
	if p.height > 1 {
		axes, levels = []int{1, p.width}, imageLevels
	}
	inside := [][]int{p.inside(0)}
	for level := range levels {
		places := p.inside((len(daubechies4) - 1) * (2<<level - 1))
		if float64(len(places)) <= leastInside*float64(len(inside[0])) {
			break
		}
		inside = append(inside, places)
		for _, axis := range axes {
			strides = append(strides, axis<<level)
		}
	}
	return func(yield func(band) bool) {
		rooms := make([]samples.Matrix, len(strides))
		for i := range rooms {
			rooms[i] = samples.NewMatrix(p.x.Dims())
		}
		var visit func(path string, x samples.Matrix) bool
		visit = func(path string, x samples.Matrix) bool {
			depth := len(path)
			if depth%len(axes) == 0 && !yield(band{path, x, inside[depth/len(axes)]}) {
				return false
			}
			return depth == len(strides) ||
				visit(path+"H", convolve(rooms[depth], x, mirrorFilter(), strides[depth])) &&
					visit(path+"L", convolve(rooms[depth], x, daubechies4[:], strides[depth]))
		}
		visit("", p.x)
	}
}

// inside lists the samples that are at least margin from the right of their patch, and in an image from its bottom.
func (p patches) inside(margin int) (places []int) {
	for line := range len(p.x[0]) / p.width {
		if p.height == 1 || line%p.height < p.height-margin {
			for t := range max(p.width-margin, 0) {
				places = append(places, line*p.width+t)
			}
		}
	}
	return places
}

// mirrorFilter returns the quadrature mirror of the low-pass filter.
func mirrorFilter() []float64 {
	taps := slices.Clone(daubechies4[:])
	slices.Reverse(taps)
	for i := range taps {
		taps[i] *= math.Pow(-1, float64(i))
	}
	return taps
}

// convolve sets dst[t] = Σ taps[i]·x[t + i·stride] in each row, as far as x reaches, and returns dst.
func convolve(dst, x samples.Matrix, taps []float64, stride int) samples.Matrix {
	length := len(x[0]) - (len(taps)-1)*stride
	shifted := make([][]float64, len(taps))
	for c, row := range x {
		for i := range shifted {
			shifted[i] = row[i*stride:][:length]
		}
		kernel.Mul([][]float64{dst[c][:length]}, [][]float64{taps}, shifted)
	}
	return dst
}
