package nnls

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// The tests of algo/model check that the solutions are optimal. This one holds the quick ways to the general one, on
// covariances so ill-conditioned that exchanging whole blocks may cycle.
func TestEveryWayGivesEachSampleItsOwnSolution(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n, count := rapid.IntRange(1, 14).Draw(t, "sources"), rapid.IntRange(1, 2*batchLen+3).Draw(t, "samples")
		root := synth.Fill(n, n+1, rng.NormFloat64)
		for _, row := range root[1:] {
			kernel.AddScaled(row, root[0], 5*rng.NormFloat64())
		}
		covariance := samples.NewMatrix(n, n)
		kernel.AddGram(covariance, root)
		free := synth.Fill(n, count, func() float64 { return math.Round(4*rng.NormFloat64()) / 4 })
		together, solver := samples.ReadAll(free), New(covariance)
		solver.Project(together)
		for i := range count {
			got := together.Column(i)
			alone := free.Gather([]int{i})
			solver.Project(alone)
			if !floats.Same(got, alone.Column(0)) {
				t.Fatalf("sample %d gives %v among others and %v alone", i, got, alone.Column(0))
			}
			copy(solver.free, free.Column(i))
			if want := solver.projectOne(); floats.Min(got) < 0 || !floats.EqualApprox(got, want, 1e-6) {
				t.Fatalf("sample %d gives %v, want %v", i, got, want)
			}
		}
	})
}
