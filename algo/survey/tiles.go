package survey

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// IsImage reports whether the samples form an image in which neighbours are alike.
func (s *Survey) IsImage() bool { return s.Ordered && s.width > 0 }

// Tiles yields up to most square tiles of an image: those with the most of the survey's bins, and for each channel the
// one with its brightest bin. A tile has side² pixels, in rows, and a margin around them. Pixels that are flawed or
// outside the image are NaN. The caller may change a tile, and must not keep it.
func (s *Survey) Tiles(side, margin, most int) (tiles iter.Seq[samples.Matrix], count int) {
	height, span, corners := s.length/s.width, side+2*margin, s.richestTiles(side, most)
	return func(yield func(samples.Matrix) bool) {
		tile := samples.NewMatrix(s.channels, span*span)
		for _, corner := range corners {
			top, left := corner/s.width-margin, corner%s.width-margin
			from, to := max(left, 0), min(left+span, s.width)
			for _, row := range tile {
				kernel.Affine(row, row, 0, math.NaN())
			}
			for y := max(top, 0); y < min(top+span, height); y++ {
				line := tile.Slice((y-top)*span+from-left, (y-top)*span+to-left)
				samples.ReadBlock(s.x, y*s.width+from, line)
				s.blank(line)
			}
			if !yield(tile) {
				return
			}
		}
	}, len(corners)
}

// richestTiles returns the first pixel of each tile that Tiles yields.
func (s *Survey) richestTiles(side, most int) []int {
	cornerOf := func(t int) int {
		y, x := s.places[t]/s.width, s.places[t]%s.width
		return (y-y%side)*s.width + x - x%side
	}
	bins := map[int]int{}
	for t := range s.places {
		bins[cornerOf(t)]++
	}
	// The bin that lies farthest along each channel, for its length, belongs to that channel's dye however rare it is.
	lengths := linalg.SquaredLengths(s.Bins.Values)
	for _, row := range s.Bins.Values {
		best, farthest := 0, 0.0
		for t, v := range row {
			if reach := v * v * v / lengths[t]; reach > farthest {
				best, farthest = t, reach
			}
		}
		bins[cornerOf(best)] += len(s.places)
	}
	var corners []int
	for corner := range bins {
		corners = append(corners, corner)
	}
	slices.SortFunc(corners, func(a, b int) int { return cmp.Or(bins[b]-bins[a], a-b) })
	return corners[:min(len(corners), most)]
}

// Runs returns long runs of the data from all over it, end to end, times project (rows × channels). Flawed samples
// are NaN. It also returns the length of an image's rows, or 0 for a series.
func (s *Survey) Runs(project samples.Matrix, rng *rand.Rand) (runs samples.Matrix, width int) {
	const values, rows, lineWidth = 1 << 19, 32, 64
	length, count := s.length, 1
	run := rows * max(s.width, lineWidth)
	if wanted := max(values/s.channels, run); wanted < s.length {
		length, count = run, wanted/run
	}
	runs = samples.NewMatrix(len(project), count*length)
	block := samples.NewMatrix(s.channels, samples.BlockLen(s.x))
	for i, start := range spreadOut(count, length, s.length, rng) {
		for from := 0; from < length; from += len(block[0]) {
			part := block.Slice(0, min(len(block[0]), length-from))
			samples.ReadBlock(s.x, start+from, part)
			s.blank(part)
			kernel.Mul(runs.Slice(i*length+from, i*length+from+len(part[0])), project, part)
		}
	}
	return runs, s.width
}
