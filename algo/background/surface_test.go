package background

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
)

// An opening, a mean and a bilinear interpolation each leave a slope as it is, away from the edges.
func TestAnyRunOfTheSurfaceUnderASlopeIsThatSlope(t *testing.T) {
	const width, height, size = 131, 110, 16
	slope := func(place int) float64 { return 0.5*float64(place%width) - 2*float64(place/width) }
	x := samples.NewMatrix(1, width*height)
	for place := range x[0] {
		x[0][place] = slope(place)
	}
	// Opposite corners of one cell, whose mean stays the same without them.
	x[0][52*width+60], x[0][55*width+63] = math.NaN(), math.Inf(1)
	scale := ScaleFor(size)
	surface := Surface(samples.Data{Samples: x, Shape: []int{height, width}, Image: true}, scale)
	testkit.Check(t, func(t *rapid.T) {
		start := rapid.IntRange(0, len(x[0])-1).Draw(t, "start")
		run := make([]float64, rapid.IntRange(1, len(x[0])-start).Draw(t, "length"))
		surface.Read(0, start, run)
		for i, got := range run {
			column, row := (start+i)%width, (start+i)/width
			inner := min(column, row, width-1-column, height-1-row) >= scale.Reach()
			if math.IsNaN(got) || inner && math.Abs(got-slope(start+i)) > 1e-9 {
				t.Fatalf("row %d, column %d is %g", row, column, got)
			}
		}
	})
}
