package nonneg

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// The first direction is constant along an edge of the simplex, whose midpoint comes first and is brightest.
func TestTiesAlongAnEdgeEndAtAVertex(t *testing.T) {
	x := samples.Matrix{{9, 1, 0, 0, 1}, {9, 0, 1, 0, 1}, {0, 0, 0, 1, 1}}
	starts := [][]float64{{1, 1, 0}, {1, 1, 0.1}, {1, 1, 1}}
	found := pursue(x, mapToPlane(x, []float64{1, 1, 1}), starts, [][]float64{{2, 2, 1}, {1, 2, 3}, {0, 0, 1}})
	if !slices.Equal(found.places, []int{2, 1, 3}) {
		t.Fatal(found.places)
	}
}

func TestPositiveDirectionServesEverySample(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n := rapid.IntRange(2, 12).Draw(t, "sources")
		x := synth.Mix(synth.GaussianMixing(n, n, rng), synth.PureUniform(n, 300, rng))
		u, err := positiveDirection(x.Append(make([]float64, n)))
		if err != nil || floats.Min(linalg.Mul(linalg.Dense([][]float64{u}), x)[0]) <= 0 {
			t.Fatal(u, err)
		}
		opposite := floats.ScaleTo(make([]float64, n), -1, x.Column(0))
		if _, err := positiveDirection(x.Append(opposite)); fault.CodeOf(err) != fault.NoHalfSpace {
			t.Fatal(err)
		}
	})
}

// With no pure samples no shortcut holds, and the working set must end where a pursuit of all the samples does.
func TestWorkingSetLeavesNoFartherSample(t *testing.T) {
	rng := synth.Rand(3)
	x := synth.Mix(synth.GaussianMixing(3, 3, rng), synth.Fill(3, 50_000, func() float64 { return 0.2 + rng.Float64() }))
	var columns [2][]float64
	for i, seen := range []samples.Matrix{x.Slice(0, 100), x} {
		subspace, err := subspaceOf(x.Slice(0, 100))
		if err != nil {
			t.Fatal(err)
		}
		subspace.Seen = seen
		mixing, err := ProjectionPursuit(x, subspace, 3, synth.Rand(1))
		if err != nil {
			t.Fatal(err)
		}
		columns[i] = slices.Sorted(slices.Values(mixing.RawMatrix().Data))
	}
	if !slices.Equal(columns[0], columns[1]) {
		t.Fatal(columns)
	}
}
