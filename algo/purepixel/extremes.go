package purepixel

import (
	"iter"
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// project yields each block of x without its missing samples, and directions (k × channels) times that block.
func project(x samples.Reader, directions [][]float64) iter.Seq2[samples.Matrix, samples.Matrix] {
	return func(yield func(block, projections samples.Matrix) bool) {
		room := samples.NewMatrix(len(directions), samples.BlockLen(x))
		for _, block := range samples.Blocks(x) {
			projections := room.Slice(0, len(block[0]))
			kernel.Mul(projections, directions, block)
			// A missing value makes every projection NaN, so checking one row is enough.
			if !kernel.Finite(projections[0]) {
				block = samples.Present(block)
				projections = room.Slice(0, len(block[0]))
				kernel.Mul(projections, directions, block)
			}
			if !yield(block, projections) {
				return
			}
		}
	}
}

// extreme is the sample that holds the least or the greatest projection.
type extreme struct {
	value  float64
	sample []float64
}

// extremes keeps the extreme samples along several directions: the index sets Ψ and Φ of (17).
type extremes struct{ low, high []extreme }

func newExtremes(directions int) extremes {
	return extremes{
		low:  slices.Repeat([]extreme{{value: math.Inf(1)}}, directions),
		high: slices.Repeat([]extreme{{value: math.Inf(-1)}}, directions),
	}
}

// update takes in a block's projections on one direction.
func (e extremes) update(direction int, projection []float64, block samples.Matrix) {
	low, high := kernel.Range(projection)
	if low < e.low[direction].value {
		e.low[direction] = extreme{low, block.Column(slices.Index(projection, low))}
	}
	if high > e.high[direction].value {
		e.high[direction] = extreme{high, block.Column(slices.Index(projection, high))}
	}
}

// farther returns the extreme with the larger absolute projection.
func (e extremes) farther(direction int) extreme {
	if e.high[direction].value >= -e.low[direction].value {
		return e.high[direction]
	}
	return e.low[direction]
}

// findMappedExtremes reads x, and returns the extremes of the mapped samples along each of directions but the
// last. That one is u, whose extremes are those of the samples as they are.
func findMappedExtremes(x samples.Reader, directions [][]float64) extremes {
	n := len(directions) - 1
	found := newExtremes(n + 1)
	for block, projections := range project(x, directions) {
		sums := projections[n]
		found.update(n, sums, block)
		kernel.Reciprocal(sums, sums)
		for i, projection := range projections[:n] {
			kernel.Product(projection, projection, sums)
			found.update(i, projection, block)
		}
	}
	return found
}
