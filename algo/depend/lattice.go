package depend

import (
	"math"
	"slices"

	"unblend/algo/samples"
)

// A lattice is a regular part of a series or an image, standardised. A missing sample is NaN in every variable.
type lattice struct {
	shape []int
	z     samples.Matrix
	// subsampling is the number of the input's samples for each of the lattice's.
	subsampling float64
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

// subsampled returns a box of no more than limit places that spans b at wider steps.
func (b box) subsampled(limit int) box {
	return b.reduced(limit, func(e *extent, whole extent) {
		e.step += max(1, e.step/reductionSteps)
		e.length = (whole.length + e.step - 1) / e.step
	})
}

// cropped returns the middle of b, with no more than limit places.
func (b box) cropped(limit int) box {
	return b.reduced(limit, func(e *extent, whole extent) {
		e.length -= max(1, e.length/reductionSteps)
		e.from = whole.from + (whole.length-e.length)/2
	})
}

// reductionSteps makes an axis shrink by an eighth at a time, so that a box ends up not far below its limit.
const reductionSteps = 8

// reduced shortens the longest axis of a copy of b, again and again, until it has no more than limit places.
func (b box) reduced(limit int, shorten func(e *extent, whole extent)) box {
	small := slices.Clone(b)
	for small.size() > limit {
		longest := 0
		for a, e := range small {
			if e.length > small[longest].length {
				longest = a
			}
		}
		shorten(&small[longest], b[longest])
	}
	return small
}

// bounds returns the smallest box around the samples that are present.
func (in *input) bounds() box {
	b := make(box, len(in.shape))
	for a, length := range in.shape {
		b[a] = extent{0, 1, length}
	}
	if in.Count == b.size() {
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
		// Only NaN and the infinities differ from themselves by something other than zero.
		if row[i]-row[i] != 0 {
			return true
		}
	}
	return false
}

// lattice reads the samples in b.
func (in *input) lattice(b box) *lattice {
	l := &lattice{z: samples.NewMatrix(len(in.Units), b.size()), subsampling: 1}
	for _, e := range b {
		l.shape, l.subsampling = append(l.shape, e.length), l.subsampling*float64(e.step)
	}
	last := len(b) - 1
	along := b[last]
	// A subsampled line is read through a buffer of about this many values.
	const bufferLen = 4096
	perRead := max(1, bufferLen/along.step)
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
		in.Units[k].Convert(row, row)
	}
	if _, all := in.reader.Dims(); in.Count < all {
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
