package nnls

import (
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/vec"
	"unblend/algo/samples"
)

const (
	// mostTabulated is the most sources for which a table is kept. It has 2ⁿ matrices, which then take 5 MB.
	mostTabulated = 12
	// batchLen is how many samples take their steps together, so that their values stay in cache.
	batchLen = 256
	// tabulatedSteps is more than nearly any sample takes. The others may be in a cycle, and are left to projectOne.
	tabulatedSteps = 8
	// side is that of the square blocks in which the matrices are stored.
	side = 4
)

// block is side × side entries of a matrix, column by column.
type block [side]vec.Quad

// table has, for each set of zeros, its principal pivot transform: the matrix that takes a free solution to the
// amounts of the sources outside the set, and to −λ·H[j][j] for each source j in it. So the negative entries of the
// product are the next step's set, and a sample is solved when its set stays the same.
//
// A step has no branch that depends on the sample, which is what makes it quick: noise sets the zeros of an image at random.
type table struct {
	// width is the number of sources, rounded up to whole blocks.
	width int
	// transforms has each set's blocks, row by row. A matrix is made when it is first needed.
	transforms [][]block
	// The rest is scratch space for a batch. Only the samples with a negative amount are in it, and places says
	// where they are. free and solved have width entries a sample.
	places       []int
	pending      []step
	free, solved []float64
	sets         [batchLen]float64
}

// step is a sample of a batch, with the guess at its zeros.
type step struct{ sample, zeros uint32 }

// projectTabulated is Project for the samples from ≤ t < to.
func (s *Solver) projectTabulated(amounts samples.Matrix, from, to int) {
	t, n := &s.table, len(amounts)
	if t.transforms == nil {
		width := (n + side - 1) / side * side
		*t = table{
			width: width, transforms: make([][]block, 1<<n), places: make([]int, batchLen), pending: make([]step, batchLen),
			free: make([]float64, batchLen*width), solved: make([]float64, batchLen*width),
		}
	}
	count := t.findNegative(amounts, from, to)
	places, pending := t.places[:count], t.pending[:count]
	if count == 0 {
		return
	}
	for j, row := range amounts {
		gather(t.free[j:], t.width, row[from:to], places)
	}
	for range tabulatedSteps {
		for _, p := range pending {
			if t.transforms[p.zeros] == nil {
				t.transforms[p.zeros] = s.transform(set(p.zeros))
			}
		}
		pending = t.advance(pending)
	}
	for _, p := range pending {
		start := int(p.sample) * t.width
		copy(s.free, t.free[start:])
		copy(t.solved[start:], s.projectOne())
	}
	solved := t.solved[:count*t.width]
	kernel.AtLeast(solved, solved, 0)
	for j, row := range amounts {
		scatter(row[from:to], places, solved[j:], t.width)
	}
}

// findNegative fills places and pending with the samples that have a negative amount, and returns their number.
func (t *table) findNegative(amounts samples.Matrix, from, to int) (count int) {
	sets := t.sets[:to-from]
	clear(sets)
	for j, row := range amounts {
		kernel.AddWhereNegative(sets, row[from:to], float64(int(1)<<j))
	}
	places, pending := t.places, t.pending
	for place, sum := range sets {
		zeros := uint32(sum)
		places[count], pending[count] = place, step{uint32(count), zeros}
		count += isNotZero(zeros)
	}
	return count
}

// isNotZero is 1 or 0, with no branch.
func isNotZero(x uint32) int { return int(-uint64(x) >> 63) }

func gather(dst []float64, stride int, row []float64, places []int) {
	for i, place := range places {
		dst[i*stride] = row[place]
	}
}

func scatter(row []float64, places []int, src []float64, stride int) {
	for i, place := range places {
		row[place] = src[i*stride]
	}
}

// advance takes one step for each sample, and returns those that need another.
func (t *table) advance(pending []step) []step {
	free, solved, transforms, across := vec.Quads(t.free), vec.Quads(t.solved), t.transforms, t.width/side
	// A set is summed as a number, with a power of two for each source.
	firstBits := vec.Quad{{1, 2}, {4, 8}}
	bitsLow, bitsHigh, shift := vec.Load(&firstBits[0]), vec.Load(&firstBits[1]), vec.Splat(1<<side)
	var zero vec.F64
	kept := 0
	for _, p := range pending {
		blocks, start := transforms[p.zeros], int(p.sample)*across
		negative := zero
		for row := across - 1; row >= 0; row-- {
			low, high := zero, zero
			for column := range across {
				b, f := &blocks[row*across+column], &free[start+column]
				f0, f1, f2, f3 := vec.Splat(f[0][0]), vec.Splat(f[0][1]), vec.Splat(f[1][0]), vec.Splat(f[1][1])
				low = low.Add(vec.Load(&b[0][0]).Mul(f0).Add(vec.Load(&b[1][0]).Mul(f1)).
					Add(vec.Load(&b[2][0]).Mul(f2).Add(vec.Load(&b[3][0]).Mul(f3))))
				high = high.Add(vec.Load(&b[0][1]).Mul(f0).Add(vec.Load(&b[1][1]).Mul(f1)).
					Add(vec.Load(&b[2][1]).Mul(f2).Add(vec.Load(&b[3][1]).Mul(f3))))
			}
			out := &solved[start+row]
			low.StoreArray(&out[0])
			high.StoreArray(&out[1])
			negative = negative.Mul(shift).Add(vec.Select(low.Less(zero), bitsLow, zero)).Add(vec.Select(high.Less(zero), bitsHigh, zero))
		}
		zeros := uint32(vec.Total(negative))
		pending[kept] = step{p.sample, zeros}
		kept += isNotZero(zeros ^ p.zeros)
	}
	return pending[:kept]
}

// transform makes the table's matrix for a set. Each column is the solution for one unit vector.
func (s *Solver) transform(zeros set) []block {
	across := s.table.width / side
	blocks := make([]block, across*across)
	for k := range s.free {
		clear(s.free)
		s.free[k] = 1
		column := s.free
		if zeros>>k&1 == 1 {
			s.hold(zeros, 0)
			column = s.held
			for i, j := range s.factorFor(zeros).members {
				column[j] = -s.multipliers[i] * s.covariance[j][j]
			}
		}
		for j, v := range column {
			blocks[j/side*across+k/side][k%side][j%side/2][j%2] = v
		}
	}
	return blocks
}
