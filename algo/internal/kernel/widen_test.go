package kernel

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestBetween32FindsOneValueOutsideAnywhere(t *testing.T) {
	nan := float32(math.NaN())
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.Float32Range(-4.9, 6.9), 1, 70).Draw(t, "x")
		if !Between32(x, -5, 7) {
			t.Fatal("values within the bounds were refused")
		}
		outside := rapid.SampledFrom([]float32{-5, -6, 7, 1e30, float32(math.Inf(-1)), nan, -nan}).Draw(t, "outside")
		if Between32(slices.Insert(x, rapid.IntRange(0, len(x)).Draw(t, "place"), outside), -5, 7) {
			t.Fatal("a value outside the bounds was missed")
		}
	})
}
