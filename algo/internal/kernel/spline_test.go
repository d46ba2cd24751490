package kernel_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
	"unblend/algo/internal/vec"
)

// bSpline is the cubic B-spline centred on 0.
func bSpline(x float64) float64 {
	return (math.Pow(max(0, 2-math.Abs(x)), 3) - 4*math.Pow(max(0, 1-math.Abs(x)), 3)) / 6
}

func TestSpreadingAndGatheringMatchTheBSpline(t *testing.T) {
	const side, scale, shift = 20, 1.2, 8.0
	cells := make([]int32, side)
	for i := range cells {
		cells[i] = int32(i)
	}
	weight := func(x float64, node int) float64 { return bSpline(scale*x + shift + 1 - float64(node)) }
	testkit.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 20).Draw(t, "count")
		x, nodes := drawMatrix(t, 2, count), drawMatrix(t, 1, side*side)[0]
		rows, columns, down, across := make([]int32, count), make([]int32, count), make([]vec.Quad, count), make([]vec.Quad, count)
		kernel.Stencil(rows, down, x[0], scale, shift, cells, &kernel.BSpline)
		kernel.Stencil(columns, across, x[1], scale, shift, cells, &kernel.BSpline)

		// Each holds a spread plane and line, and then what is gathered from a plane and a line.
		const line, gathered = side * side, side*side + side
		got, want := make([]float64, gathered+2*count), make([]float64, gathered+2*count)
		kernel.SpreadPlane(got, side, rows, columns, down, across)
		kernel.SpreadLine(got[line:], rows, down)
		kernel.GatherPlane(got[gathered:], nodes, side, rows, columns, down, across)
		kernel.GatherLine(got[gathered+count:], nodes, rows, down)
		for i := range count {
			for r := range side {
				want[line+r] += weight(x[0][i], r)
				want[gathered+count+i] += weight(x[0][i], r) * nodes[r]
				for c := range side {
					w := weight(x[0][i], r) * weight(x[1][i], c)
					want[r*side+c] += w
					want[gathered+i] += w * nodes[r*side+c]
				}
			}
		}
		if !floats.EqualApprox(got, want, 1e-12) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
