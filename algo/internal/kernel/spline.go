package kernel

import (
	"unsafe"

	"unblend/algo/internal/vec"
)

// Cubics are four polynomials in a sample's place within its cell: Cubics[p] holds their coefficients of tᵖ.
type Cubics [4]vec.Quad

// BSpline gives the weights of the four nodes around a sample, and BSplineSlope their derivatives.
var (
	BSpline = Cubics{
		{{1. / 6, 2. / 3}, {1. / 6, 0}}, {{-.5, 0}, {.5, 0}}, {{.5, -1}, {.5, 0}}, {{-1. / 6, .5}, {-.5, 1. / 6}},
	}
	BSplineSlope = Cubics{{{-.5, 0}, {.5, 0}}, {{1, -2}, {1, 0}}, {{-.5, 1.5}, {-1.5, .5}}}
)

// Stencil finds the cell ⌊scale·x[i] + shift⌋ of each sample, which must be an index of cells.
// It sets first[i] to that entry of cells, and weights[i] to the cubics at the fractional part.
func Stencil(first []int32, weights []vec.Quad, x []float64, scale, shift float64, cells []int32, c *Cubics) {
	first, weights = first[:len(x)], weights[:len(x)]
	a0, a1, a2, a3 := vec.Load(&c[0][0]), vec.Load(&c[1][0]), vec.Load(&c[2][0]), vec.Load(&c[3][0])
	b0, b1, b2, b3 := vec.Load(&c[0][1]), vec.Load(&c[1][1]), vec.Load(&c[2][1]), vec.Load(&c[3][1])
	for i, v := range x {
		place := v*scale + shift
		cell := int(place)
		first[i] = cells[cell]
		t := vec.Splat(place - float64(cell))
		a3.Mul(t).Add(a2).Mul(t).Add(a1).Mul(t).Add(a0).StoreArray(&weights[i][0])
		b3.Mul(t).Add(b2).Mul(t).Add(b1).Mul(t).Add(b0).StoreArray(&weights[i][1])
	}
}

// SpreadLine adds weights[i] to the four nodes of line from first[i] on.
func SpreadLine(line []float64, first []int32, weights []vec.Quad) {
	weights = weights[:len(first)]
	for i, at := range first {
		nodes := quadAt(line, int(at))
		vec.Load(&nodes[0]).Add(vec.Load(&weights[i][0])).StoreArray(&nodes[0])
		vec.Load(&nodes[1]).Add(vec.Load(&weights[i][1])).StoreArray(&nodes[1])
	}
}

// GatherLine is the transpose of SpreadLine. It adds to dst.
func GatherLine(dst, line []float64, first []int32, weights []vec.Quad) {
	dst, weights = dst[:len(first)], weights[:len(first)]
	for i, at := range first {
		dst[i] += vec.Total(weigh(quadAt(line, int(at)), vec.Load(&weights[i][0]), vec.Load(&weights[i][1])))
	}
}

func weigh(nodes *vec.Quad, left, right vec.F64) vec.F64 {
	return vec.Load(&nodes[0]).Mul(left).Add(vec.Load(&nodes[1]).Mul(right))
}

// SpreadPlane adds the outer product of down[i] and across[i] to the 4 × 4 nodes from row rows[i] and
// column columns[i] on. The rows of plane are width apart.
func SpreadPlane(plane []float64, width int, rows, columns []int32, down, across []vec.Quad) {
	columns, down, across = columns[:len(rows)], down[:len(rows)], across[:len(rows)]
	for i, row := range rows {
		at := int(row)*width + int(columns[i])
		left, right := vec.Load(&across[i][0]), vec.Load(&across[i][1])
		nodes, w := quadAt(plane, at), vec.Splat(down[i][0][0])
		vec.Load(&nodes[0]).Add(left.Mul(w)).StoreArray(&nodes[0])
		vec.Load(&nodes[1]).Add(right.Mul(w)).StoreArray(&nodes[1])
		nodes, w = quadAt(plane, at+width), vec.Splat(down[i][0][1])
		vec.Load(&nodes[0]).Add(left.Mul(w)).StoreArray(&nodes[0])
		vec.Load(&nodes[1]).Add(right.Mul(w)).StoreArray(&nodes[1])
		nodes, w = quadAt(plane, at+2*width), vec.Splat(down[i][1][0])
		vec.Load(&nodes[0]).Add(left.Mul(w)).StoreArray(&nodes[0])
		vec.Load(&nodes[1]).Add(right.Mul(w)).StoreArray(&nodes[1])
		nodes, w = quadAt(plane, at+3*width), vec.Splat(down[i][1][1])
		vec.Load(&nodes[0]).Add(left.Mul(w)).StoreArray(&nodes[0])
		vec.Load(&nodes[1]).Add(right.Mul(w)).StoreArray(&nodes[1])
	}
}

// GatherPlane is the transpose of SpreadPlane. It adds to dst.
func GatherPlane(dst, plane []float64, width int, rows, columns []int32, down, across []vec.Quad) {
	dst, columns, down, across = dst[:len(rows)], columns[:len(rows)], down[:len(rows)], across[:len(rows)]
	for i, row := range rows {
		at := int(row)*width + int(columns[i])
		left, right := vec.Load(&across[i][0]), vec.Load(&across[i][1])
		a := weigh(quadAt(plane, at), left, right).Mul(vec.Splat(down[i][0][0]))
		b := weigh(quadAt(plane, at+width), left, right).Mul(vec.Splat(down[i][0][1]))
		c := weigh(quadAt(plane, at+2*width), left, right).Mul(vec.Splat(down[i][1][0]))
		d := weigh(quadAt(plane, at+3*width), left, right).Mul(vec.Splat(down[i][1][1]))
		dst[i] += vec.Total(a.Add(b).Add(c.Add(d)))
	}
}

// quadAt views x[at:at+4] as two vectors, for the price of one bounds check. at must not be negative.
func quadAt(x []float64, at int) *vec.Quad {
	return (*vec.Quad)(unsafe.Add(unsafe.Pointer(&x[at+3]), -3*8))
}
