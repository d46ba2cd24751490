package depend

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// A lattice is a regular part of a series or an image, standardised. A missing sample is NaN in every variable.
type lattice struct {
	shape []int
	z     samples.Matrix
	// thinning is the number of the input's samples that each stands for.
	thinning float64
}

// An extent is the places from + i·step, for i below length, along one axis.
type extent struct{ from, step, length int }

// A box is an extent on each axis.
type box []extent

func (b box) size() int {
	size := 1
	for _, e := range b {
		size *= e.length
	}
	return size
}

// shrunk returns b with its longest axes shortened until it has no more than limit places.
// It spans b at wider steps if thin, and otherwise keeps the middle.
func (b box) shrunk(limit int, thin bool) box {
	small := slices.Clone(b)
	for small.size() > limit {
		axis := 0
		for a, e := range small {
			if e.length > small[axis].length {
				axis = a
			}
		}
		if e, whole := &small[axis], b[axis]; thin {
			e.step += max(1, e.step/8)
			e.length = (whole.length + e.step - 1) / e.step
		} else {
			e.length -= max(1, e.length/8)
			e.from = whole.from + (whole.length-e.length)/2
		}
	}
	return small
}

// bounds returns the smallest box around the samples that are present.
func (in *input) bounds() box {
	b := make(box, len(in.shape))
	for a, length := range in.shape {
		b[a] = extent{0, 1, length}
	}
	if in.count == b.size() {
		return b
	}
	low, high := slices.Clone(in.shape), make([]int, len(b))
	for start, block := range samples.Blocks(in.reader) {
		for i := range block[0] {
			if isMissing(block, i) {
				continue
			}
			for a, rest := len(b)-1, start+i; a >= 0; a, rest = a-1, rest/in.shape[a] {
				low[a], high[a] = min(low[a], rest%in.shape[a]), max(high[a], rest%in.shape[a])
			}
		}
	}
	for a := range b {
		b[a] = extent{low[a], 1, high[a] - low[a] + 1}
	}
	return b
}

func isMissing(m samples.Matrix, i int) bool {
	for _, row := range m {
		if row[i]-row[i] != 0 {
			return true
		}
	}
	return false
}

// lattice reads the samples in b.
func (in *input) lattice(b box) *lattice {
	l := &lattice{z: samples.NewMatrix(len(in.units), b.size()), thinning: 1}
	for _, e := range b {
		l.shape, l.thinning = append(l.shape, e.length), l.thinning*float64(e.step)
	}
	last := len(b) - 1
	along := b[last]
	perRead := max(1, 4096/along.step)
	buffer := make([]float64, min(perRead, along.length)*along.step)
	for line := range b.size() / along.length {
		start, stride := along.from, in.shape[last]
		for a, rest := last-1, line; a >= 0; a, rest = a-1, rest/b[a].length {
			start, stride = start+stride*(b[a].from+b[a].step*(rest%b[a].length)), stride*in.shape[a]
		}
		for k, row := range l.z {
			for i := 0; i < along.length; i += perRead {
				dst := row[line*along.length+i:][:min(perRead, along.length-i)]
				if along.step == 1 {
					in.reader.Read(k, start+i, dst)
					continue
				}
				in.reader.Read(k, start+i*along.step, buffer[:(len(dst)-1)*along.step+1])
				for j := range dst {
					dst[j] = buffer[j*along.step]
				}
			}
		}
	}
	for k, row := range l.z {
		in.units[k].convert(row, row)
	}
	if _, all := in.reader.Dims(); in.count < all {
		l.markMissing()
	}
	return l
}

func (l *lattice) markMissing() {
	for i := range l.z[0] {
		if isMissing(l.z, i) {
			for _, row := range l.z {
				row[i] = math.NaN()
			}
		}
	}
}

// present returns the places of the samples that are not missing.
func (l *lattice) present() []int {
	places := make([]int, 0, len(l.z[0]))
	for i, v := range l.z[0] {
		if !math.IsNaN(v) {
			places = append(places, i)
		}
	}
	return places
}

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

// filled gives each NaN of f the value of the nearest sample on a line through it, and returns f.
func (f field) filled() field {
	for axis := len(f.shape) - 1; axis >= 0; axis-- {
		length, stride := f.shape[axis], strideOf(f.shape, axis)
		for line := range len(f.values) / length {
			fillLine(f.values[line/stride*stride*length+line%stride:], length, stride)
		}
	}
	return f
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
