// Package samples gives block-wise access to data that need not be in Go's memory.
//
// Data is channels × samples: one row a channel. A sample is missing when any of its channels is NaN or infinite.
package samples

import (
	"iter"
	"math"
	"slices"
)

// Reader is a source of samples.
type Reader interface {
	// Dims returns the number of channels and the number of samples in each.
	Dims() (channels, count int)
	// Read fills dst with the samples of one channel, from start on.
	Read(channel, start int, dst []float64)
}

// Writer is a destination for samples.
type Writer interface {
	// Write stores src in one channel, from start on.
	Write(channel, start int, src []float64)
}

// Matrix is data in memory: rows of one length. It is a Reader and a Writer.
type Matrix [][]float64

// NewMatrix returns a rows × count matrix of zeros.
func NewMatrix(rows, count int) Matrix {
	stride := count
	if count > 0 && count%128 == 0 {
		// Rows a power of two apart would compete for the same lines of the processor's cache.
		stride += 40
	}
	backing := make([]float64, rows*stride)
	m := make(Matrix, rows)
	for r := range m {
		m[r] = backing[r*stride:][:count:count]
	}
	return m
}

// Dims returns the number of rows and their length.
func (m Matrix) Dims() (channels, count int) {
	if len(m) == 0 {
		return 0, 0
	}
	return len(m), len(m[0])
}

func (m Matrix) Read(channel, start int, dst []float64) { copy(dst, m[channel][start:]) }

func (m Matrix) Write(channel, start int, src []float64) { copy(m[channel][start:], src) }

// Slice returns the samples from ≤ t < to. It shares m's memory.
func (m Matrix) Slice(from, to int) Matrix {
	view := make(Matrix, len(m))
	for r, row := range m {
		view[r] = row[from:to:to]
	}
	return view
}

// Column returns a copy of sample t.
func (m Matrix) Column(t int) []float64 {
	column := make([]float64, len(m))
	for r, row := range m {
		column[r] = row[t]
	}
	return column
}

// Transposed returns a copy of m with one row a sample.
func (m Matrix) Transposed() Matrix {
	columns := make(Matrix, len(m[0]))
	for t := range columns {
		columns[t] = m.Column(t)
	}
	return columns
}

// Gather returns a copy of the samples at the given places.
func (m Matrix) Gather(places []int) Matrix {
	out := NewMatrix(len(m), len(places))
	for r, row := range m {
		for i, t := range places {
			out[r][i] = row[t]
		}
	}
	return out
}

// Append returns m with more samples after its own. As with append, use the result in place of m.
func (m Matrix) Append(columns ...[]float64) Matrix {
	longer := slices.Clone(m)
	for r := range longer {
		for _, column := range columns {
			longer[r] = append(longer[r], column[r])
		}
	}
	return longer
}

// BlockLen is the most samples that Blocks yields at a time: about 128 KiB of them, and never few.
func BlockLen(r Reader) int {
	channels, count := r.Dims()
	return min(count, max(256, 16384/max(channels, 1)&^63))
}

// Blocks yields all of r in order: each block's first place and its samples, missing ones included.
// The caller may change a block, and must not keep it.
func Blocks(r Reader) iter.Seq2[int, Matrix] {
	return func(yield func(int, Matrix) bool) {
		channels, count := r.Dims()
		size := BlockLen(r)
		block := NewMatrix(channels, size)
		for start := 0; start < count; start += size {
			if count-start < size {
				block = block.Slice(0, count-start)
			}
			ReadBlock(r, start, block)
			if !yield(start, block) {
				return
			}
		}
	}
}

// ReadBlock fills every row of dst with r's samples from start on.
func ReadBlock(r Reader, start int, dst Matrix) {
	for channel, row := range dst {
		r.Read(channel, start, row)
	}
}

// ReadAll returns a copy of all of r, missing samples included.
func ReadAll(r Reader) Matrix {
	all := NewMatrix(r.Dims())
	ReadBlock(r, 0, all)
	return all
}

// Masked returns r with NaN wherever mask, which has one entry a sample, is 0.
func Masked(r Reader, mask []uint8) Reader { return masked{r, mask} }

type masked struct {
	Reader
	mask []uint8
}

func (m masked) Read(channel, start int, dst []float64) {
	m.Reader.Read(channel, start, dst)
	nan := math.NaN()
	for i, present := range m.mask[start : start+len(dst)] {
		if present == 0 {
			dst[i] = nan
		}
	}
}

// Select returns the given channels of r, in that order.
func Select(r Reader, channels []int) Reader { return selected{r, slices.Clone(channels)} }

type selected struct {
	all      Reader
	channels []int
}

func (s selected) Dims() (channels, count int) {
	_, count = s.all.Dims()
	return len(s.channels), count
}

func (s selected) Read(channel, start int, dst []float64) {
	s.all.Read(s.channels[channel], start, dst)
}

// Map returns r with every run of a channel's samples passed through change, which works in place.
func Map(r Reader, change func(channel int, values []float64)) Reader { return mapped{r, change} }

type mapped struct {
	Reader
	change func(channel int, values []float64)
}

func (m mapped) Read(channel, start int, dst []float64) {
	m.Reader.Read(channel, start, dst)
	m.change(channel, dst)
}

// Join returns the channels of first and then those of second, which has as many samples.
func Join(first, second Reader) Reader {
	split, _ := first.Dims()
	return joined{first, second, split}
}

type joined struct {
	first, second Reader
	split         int
}

func (j joined) Dims() (channels, count int) {
	channels, count = j.second.Dims()
	return j.split + channels, count
}

func (j joined) Read(channel, start int, dst []float64) {
	if channel < j.split {
		j.first.Read(channel, start, dst)
	} else {
		j.second.Read(channel-j.split, start, dst)
	}
}
