package estimator

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/vec"
)

// An axis is one variable's side of a grid: a lattice of equal cells, anchored at the variable's mean.
// A long lattice keeps only the nodes that have samples near them, so an outlier costs a few nodes however far it is.
type axis struct {
	// A sample z lies in the cell ⌊scale·z + shift⌋, and touches that node of the lattice and the next three.
	scale, shift float64
	// node gives each place on the lattice its index among the kept nodes, and place is the reverse.
	node, place []int32
	lattice     []float64
}

const (
	// stencilLen is the number of nodes that a sample touches.
	stencilLen = 4
	// maxLattice is the most cells that an axis spans.
	maxLattice = 1 << 22
)

// resized returns x with length n, and no particular contents.
func resized[T any](x []T, n int) []T { return slices.Grow(x[:0], n)[:n] }

// zeroed returns n zeros, in x's memory if they fit.
func zeroed[T any](x []T, n int) []T {
	x = resized(x, n)
	clear(x)
	return x
}

// span lays the lattice over [low, high] with a spare node at each end, and keeps no node yet.
func (a *axis) span(low, high, spacing float64) {
	a.scale = 1 / spacing
	// The slack, in cells, keeps a sample at either bound inside the lattice whichever way it is rounded.
	const slack = 1e-6
	a.shift = 1 - math.Floor(low*a.scale-slack)
	a.node = zeroed(a.node, int(high*a.scale+a.shift+slack)+stencilLen+1)
}

// mark notes the cells of the samples z.
func (a *axis) mark(z []float64) {
	node, scale, shift := a.node, a.scale, a.shift
	for _, v := range z {
		node[int(v*scale+shift)] = 1
	}
}

// number gives an index to the nodes that are kept: all, or if sparse those within margin of a marked cell's stencil.
func (a *axis) number(sparse bool, margin int) {
	a.place = a.place[:0]
	next := 0
	for cell, marked := range a.node {
		switch {
		case !sparse:
			a.place = append(a.place, int32(cell))
		case marked != 0:
			for next = max(next, cell-margin); next < cell+stencilLen+margin; next++ {
				a.place = append(a.place, int32(next))
			}
		}
	}
	for n, place := range a.place {
		a.node[place] = int32(n)
	}
}

func (a *axis) len() int { return len(a.place) }

// within returns the kept nodes that lie no more than radius cells from those from ≤ n < to.
func (a *axis) within(from, to, radius int) (first, end int) {
	first, _ = slices.BinarySearch(a.place, a.place[from]-int32(radius))
	end, _ = slices.BinarySearch(a.place, a.place[to-1]+int32(radius)+1)
	return first, end
}

// filter sets dst to src, a value a kept node, filtered by t. dst may be src.
func (a *axis) filter(dst, src []float64, t taps) {
	a.lattice = zeroed(a.lattice, len(a.node)+len(t))
	for n, place := range a.place {
		a.lattice[int(place)+t.radius()] = src[n]
	}
	if len(a.place) == len(a.node) && len(t) < len(dst)/2 {
		clear(dst)
		for i, weight := range t {
			kernel.AddScaled(dst, a.lattice[i:i+len(dst)], weight)
		}
		return
	}
	for n, place := range a.place {
		// Taps past either end of the lattice would meet only zeros.
		from, to := max(0, t.radius()-int(place)), min(len(t), t.radius()+len(a.node)-int(place))
		dst[n] = kernel.Dot(t[from:to], a.lattice[int(place)+from:])
	}
}

// run is the number of samples whose stencils are held at a time.
const run = 256

// stencils says, for a run of samples, which nodes of an axis each touches and with what weights.
type stencils struct {
	first   [run]int32
	weights [run]vec.Quad
}

func (a *axis) locate(s *stencils, z []float64, basis *kernel.Cubics) {
	kernel.Stencil(s.first[:], s.weights[:], z, a.scale, a.shift, a.node, basis)
}

// scale sets the first n weights to those of from, each sample's multiplied by its factor.
func (s *stencils) scale(from *stencils, n int, factor func(i int) float64) {
	for i := range s.weights[:n] {
		by := vec.Splat(factor(i))
		vec.Load(&from.weights[i][0]).Mul(by).StoreArray(&s.weights[i][0])
		vec.Load(&from.weights[i][1]).Mul(by).StoreArray(&s.weights[i][1])
	}
}

func scaled(q vec.Quad, by float64) vec.Quad {
	return vec.Quad{{q[0][0] * by, q[0][1] * by}, {q[1][0] * by, q[1][1] * by}}
}
