package kernel_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
)

func TestBetween32FindsOneValueOutsideAnywhere(t *testing.T) {
	nan := float32(math.NaN())
	testkit.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.Float32Range(-4.9, 6.9), 1, 70).Draw(t, "x")
		if !kernel.Between32(x, -5, 7) {
			t.Fatal("values within the bounds were refused")
		}
		outside := rapid.SampledFrom([]float32{-5, -6, 7, 1e30, float32(math.Inf(-1)), nan, -nan}).Draw(t, "outside")
		if kernel.Between32(slices.Insert(x, rapid.IntRange(0, len(x)).Draw(t, "place"), outside), -5, 7) {
			t.Fatal("a value outside the bounds was missed")
		}
	})
}

func TestExceedsFindsOneValueAnywhereAndPassesOverNaN(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		x := append(rapid.SliceOfN(rapid.Float64Range(-4.9, 6.9), 0, 40).Draw(t, "x"), math.NaN())
		if kernel.Exceeds(x, -5, 7) {
			t.Fatal("values within the bounds were taken to exceed them")
		}
		outside := rapid.SampledFrom([]float64{-5.1, 7.1, math.Inf(1)}).Draw(t, "outside")
		if !kernel.Exceeds(slices.Insert(x, rapid.IntRange(0, len(x)).Draw(t, "place"), outside), -5, 7) {
			t.Fatal("a value outside the bounds was missed")
		}
	})
}
