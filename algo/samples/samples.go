// Package samples gives block-wise access to data that need not be in Go's memory.
//
// Data is channels × samples: one row a channel. A sample is missing when any of its channels is NaN or infinite.
package samples

import "iter"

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

const (
	// blockValues is 128 KiB of float64, which stays in the processor's cache.
	blockValues = 1 << 14
	// A block's length is a multiple of blockStep, which suits the kernels, and at least leastBlockLen, which repays a read.
	blockStep, leastBlockLen = 64, 256
)

// BlockLen is the most samples that Blocks yields at a time.
func BlockLen(r Reader) int {
	channels, count := r.Dims()
	return min(count, max(leastBlockLen, blockValues/max(channels, 1)/blockStep*blockStep))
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

// Copy writes all of r to out, block by block.
func Copy(out Writer, r Reader) {
	for start, block := range Blocks(r) {
		for channel, row := range block {
			out.Write(channel, start, row)
		}
	}
}
