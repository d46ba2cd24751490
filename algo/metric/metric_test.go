package metric_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// cheapest tries every pairing.
func cheapest(cost [][]float64) float64 {
	best := math.Inf(1)
	for _, order := range combin.Permutations(len(cost[0]), len(cost)) {
		best = min(best, costOf(cost, order))
	}
	return best
}

func costOf(cost [][]float64, order []int) (total float64) {
	for i, j := range order {
		total += cost[i][j]
	}
	return total
}

func TestPairIsCheapest(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		rows := rapid.IntRange(1, 5).Draw(t, "rows")
		cost := synth.Fill(rows, rows+rapid.IntRange(0, 2).Draw(t, "extra"), func() float64 { return float64(rng.IntN(9) - 4) })
		order := metric.Pair(cost)
		if len(slices.Compact(slices.Sorted(slices.Values(order)))) != rows || costOf(cost, order) != cheapest(cost) {
			t.Fatalf("paired %v as %v", cost, order)
		}
	})
}

func TestMSSEIsEquation41(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n, count := rapid.IntRange(1, 4).Draw(t, "sources"), rapid.IntRange(3, 9000).Draw(t, "count")
		truth := synth.Fill(n, count, rng.Float64)
		estimate := synth.Mix(synth.GaussianMixing(n+1, n, rng), truth)
		synth.AddNoise(estimate, 20, rng)
		measure, plainTruth, plainEstimate := metric.MSSE, samples.ReadAll(truth), samples.ReadAll(estimate)
		if rapid.Bool().Draw(t, "centred") {
			measure = metric.CentredMSSE
			linalg.Centre(plainTruth)
			linalg.Centre(plainEstimate)
		}
		cost := samples.NewMatrix(n, n+1)
		for i, s := range plainTruth {
			for j, e := range plainEstimate {
				cost[i][j] = 2 - 2*math.Abs(floats.Dot(s, e))/floats.Norm(s, 2)/floats.Norm(e, 2)
			}
		}
		floats.Scale(1e200, estimate[0])
		// A missing sample must change nothing.
		got, err := measure(truth.Append(make([]float64, n)), estimate.Append(slices.Repeat([]float64{math.NaN()}, n+1)))
		if want := cheapest(cost) / float64(n); err != nil || !(math.Abs(math.Pow(10, got.MSSE/10)-want) < 1e-12) {
			t.Fatalf("got %v (%v), want %v dB", got, err, 10*math.Log10(want))
		}
	})
}

func TestMSSERefusesWhatCannotBeScored(t *testing.T) {
	for name, pair := range map[string][2]samples.Matrix{
		"other length":    {{{1, 2}}, {{1, 2, 3}}},
		"fewer estimates": {{{1, 2}, {2, 1}}, {{1, 2}}},
		"silent truth":    {{{0, 0}}, {{1, 2}}},
		"all missing":     {{{1, math.NaN()}}, {{math.Inf(1), 2}}},
	} {
		if _, err := metric.MSSE(pair[0], pair[1]); fault.CodeOf(err) != fault.BadInput {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAngles(t *testing.T) {
	degrees, order := metric.Angles(linalg.Identity(2), mat.NewDense(2, 2, []float64{0, 1, -5, 1}))
	if !floats.EqualApprox(degrees, []float64{45, 0}, 1e-9) || !slices.Equal(order, []int{1, 0}) {
		t.Fatal(degrees, order)
	}
}
