package samples_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
)

func TestQuantileMatchesSorting(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, 2})), 2, 200).Draw(t, "x")
		place := rapid.IntRange(0, len(x)-1).Draw(t, "place")
		before := slices.Clone(x)
		got := samples.Quantile(x, float64(place)/float64(len(x)-1))
		if want := slices.Sorted(slices.Values(x))[place]; got != want || !slices.Equal(x, before) {
			t.Fatalf("got %g, want %g, and x unchanged", got, want)
		}
	})
}
