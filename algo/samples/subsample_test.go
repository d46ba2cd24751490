package samples_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// numbered returns two channels that hold each sample's place, and its negative.
func numbered(count int) samples.Matrix {
	m := samples.NewMatrix(2, count)
	for t := range count {
		m[0][t], m[1][t] = float64(t), -float64(t)
	}
	return m
}

func TestSubsampleSpreadsOverWhatIsPresent(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		count, limit := rapid.IntRange(1, 30_000).Draw(t, "count"), rapid.IntRange(1, 500).Draw(t, "limit")
		gap := rapid.IntRange(0, count).Draw(t, "missing")
		m := numbered(count)
		for i := range gap {
			m[i%2][i] = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[i%3]
		}
		drawn := samples.Subsample(m, limit, synth.Rand(1))
		wanted := min(limit, count-gap)
		if len(drawn[0]) > wanted || len(drawn[0]) < wanted*9/10-1 {
			t.Fatalf("drew %d of %d", len(drawn[0]), wanted)
		}
		before := float64(gap - 1)
		for i, place := range drawn[0] {
			if !(place > before && place-before <= 2.3*float64(count-gap)/float64(wanted)+2) || drawn[1][i] != -place {
				t.Fatalf("sample %v follows %v", drawn.Column(i), before)
			}
			before = place
		}
	})
}

func TestSubsampleRunsReachesBothEnds(t *testing.T) {
	seen := samples.SubsampleRuns(numbered(100_000), 1024, synth.Rand(1))
	if len(seen[0]) != 1024 || !slices.IsSorted(seen[0]) || seen[0][0] > 2000 || seen[1][1023] > -98_000 {
		t.Fatal(len(seen[0]), seen[0][0], seen[1][1023])
	}
}
