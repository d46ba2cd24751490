package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/vec"
	"unblend/algo/samples"
)

// With many channels, most of the time goes to the product with the unmixing matrix. It is twice as quick in float32,
// and then adds an error of the size that rounding the channels to float32 has.
const (
	// leastSingleChannels is where that product begins to outweigh the rest of the work.
	leastSingleChannels = 16
	// A block is singleGroupLen channels of singleBlockLen samples, which stay in cache. The groups' products are
	// summed in float64.
	singleGroupLen, singleBlockLen = 64, 1024
	// mostSingleScale bounds the largest entry of each row of the unmixing matrix, and its reciprocal, far inside
	// float32's range.
	mostSingleScale = 1e20
)

// suitsSingle reports whether the product is to be taken in float32. It does not depend on the samples' values or
// number, so a piece of an input gets the result that it has within the whole.
func (s *solver) suitsSingle(m Model, d samples.Data) bool {
	if !d.IsSingle || len(s.used) < leastSingleChannels || m.Curves.Kind != LinearCurves || len(m.Corrections) > 0 {
		return false
	}
	for _, row := range s.unmixing {
		scale := floats.Norm(row, math.Inf(1))
		if scale > mostSingleScale || scale < 1/mostSingleScale {
			return false
		}
	}
	return true
}

// singleProduct multiplies the channels in use by a matrix, in float32.
type singleProduct struct {
	reader          samples.SingleReader
	used            []int
	group, products [][]float32
}

func newSingleProduct(r samples.Reader, used []int, rows int) *singleProduct {
	p := &singleProduct{reader: samples.Singles(r), used: used}
	for range min(len(used), singleGroupLen) {
		p.group = append(p.group, make([]float32, singleBlockLen))
	}
	for range rows {
		p.products = append(p.products, make([]float32, singleBlockLen))
	}
	return p
}

// add adds weights (rows × used channels) times the samples from start on to dst.
func (p *singleProduct) add(dst, weights samples.Matrix, start int) {
	count := len(dst[0])
	// The kernel rounds differently in a last, partial tile. So tiles are filled up, with whatever the buffers hold.
	padded := (count + vec.Tile32Len - 1) / vec.Tile32Len * vec.Tile32Len
	for first := 0; first < len(p.used); first += singleGroupLen {
		group := p.group[:min(singleGroupLen, len(p.used)-first)]
		for i := range group {
			group[i] = group[i][:padded]
			p.reader.ReadSingle(p.used[first+i], start, group[i][:count])
		}
		kernel.Mul32(p.products, weights.Slice(first, first+len(group)), group)
		for j, row := range dst {
			kernel.AddWidened(row, p.products[j][:count])
		}
	}
}

// solveSingle calls use with the sources of each block of r, less the offset of each channel.
func (s *solver) solveSingle(r samples.Reader, offset []float64, progress Progress, use func(start int, sources samples.Matrix)) error {
	_, count := r.Dims()
	product := newSingleProduct(r, s.used, len(s.unmixing))
	usedOffset := samples.Matrix{offset}.Gather(s.used)[0]
	atZero, buffer := samples.NewMatrix(len(s.unmixing), singleBlockLen), samples.NewMatrix(len(s.unmixing), singleBlockLen)
	for j, row := range atZero {
		kernel.Affine(row, row, 0, -kernel.Dot(s.unmixing[j], usedOffset))
	}
	for start := 0; start < count; start += singleBlockLen {
		progress.tell(float64(start) / float64(count))
		sources := buffer.Slice(0, min(singleBlockLen, count-start))
		samples.ReadBlock(atZero, 0, sources)
		product.add(sources, s.unmixing, start)
		if !allFinite(sources) {
			// Zero times the channels is NaN exactly where one of them is not finite.
			missing := samples.NewMatrix(1, len(sources[0]))
			product.add(missing, samples.NewMatrix(1, len(s.used)), start)
			if err := markMissing(sources, missing); err != nil {
				return err
			}
		}
		s.project(sources)
		use(start, sources)
	}
	progress.tell(1)
	return nil
}
