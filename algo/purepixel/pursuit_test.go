package purepixel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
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
	if !slices.Equal(found.indices, []int{2, 1, 3}) {
		t.Fatal(found.indices)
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

// With no pure samples the working set must grow until every column is a corner of all the samples' hull.
func TestColumnsAreCornersOfAllTheSamples(t *testing.T) {
	for seed := range uint64(10) {
		rng := synth.Rand(seed)
		x := synth.Fill(3, 20_000, func() float64 { return 0.2 + rng.Float64() })
		subspace, err := FindSubspace(x, x.Slice(0, 100), len(x), rng)
		if err != nil {
			t.Fatal(err)
		}
		mixing, err := ProjectionPursuit(x, subspace, 3, rng)
		if err != nil {
			t.Fatal(err)
		}
		for j := range 3 {
			if gap := widestGap(x, mat.Col(nil, j, mixing)); gap <= math.Pi {
				t.Errorf("seed %d: samples surround column %d", seed, j)
			}
		}
	}
}

// widestGap is the widest angle about corner, in the plane where three channels sum to one, with no sample in it.
func widestGap(x samples.Matrix, corner []float64) float64 {
	var bearings []float64
	for t := range x[0] {
		if sample := x.Column(t); !slices.Equal(sample, corner) {
			floats.Scale(1/floats.Sum(sample), sample)
			floats.AddScaled(sample, -1/floats.Sum(corner), corner)
			bearings = append(bearings, math.Atan2(sample[0], sample[1]))
		}
	}
	slices.Sort(bearings)
	gap := bearings[0] + 2*math.Pi - bearings[len(bearings)-1]
	for i := 1; i < len(bearings); i++ {
		gap = max(gap, bearings[i]-bearings[i-1])
	}
	return gap
}
