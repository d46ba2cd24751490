package separate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/testkit"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

var rivalsOfPursuit = []separate.MethodName{"camns", "fippi"}

// rivalSources returns what a method finds in x, and its M-SSE.
func rivalSources(t rapid.TB, method separate.MethodName, x, truth samples.Matrix) (samples.Matrix, float64) {
	t.Helper()
	found, _, err := separate.Separate(separate.Data{Samples: x}, separate.Options{Method: method, Sources: len(truth)})
	if err != nil {
		t.Fatalf("%s: %v", method, err)
	}
	score, err := metric.MSSE(truth, found)
	if err != nil {
		t.Fatal(err)
	}
	return found, score.MSSE
}

// The paper has −247 to −289 dB for CAMNS-LP, and −107 to −152 dB for ATGP-FIPPI.
func TestRivalsReachTableOne(t *testing.T) {
	const runs = 5
	for _, method := range rivalsOfPursuit {
		for n := 4; n <= 20; n += 8 {
			mean := 0.0
			for run := range uint64(runs) {
				rng := synth.Rand(run)
				truth := synth.PureUniform(n, 30_000, rng)
				_, score := rivalSources(t, method, synth.Mix(synth.GaussianMixing(n, n, rng), truth), truth)
				mean += score / runs
			}
			t.Logf("%s, %d sources: %.1f dB", method, n, mean)
			if mean > -250 {
				t.Error("want −250 dB at most")
			}
		}
	}
}

func TestRivalsAreExactWheneverSamplesArePure(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n, count := rapid.IntRange(1, 8).Draw(t, "sources"), rapid.SampledFrom([]int{40, 3000, 20_000}).Draw(t, "count")
		law := rapid.SampledFrom([]func() float64{
			rng.Float64,
			func() float64 { return float64(rng.IntN(3)) },
			func() float64 { return math.Exp(2 * rng.NormFloat64()) },
			func() float64 { return max(0, rng.NormFloat64()-2) },
			func() float64 { return 50 + rng.Float64() },
		})
		truth, places := make(samples.Matrix, n), rng.Perm(count)
		for j := range truth {
			truth[j] = synth.Fill(1, count, law.Draw(t, "law"))[0]
			for _, place := range places[:n] {
				truth[j][place] = 0
			}
			truth[j][places[j]] = 1
		}
		x := synth.Mix(synth.GaussianMixing(max(2, n+rapid.IntRange(0, 3).Draw(t, "extra channels")), n, rng), truth)
		if rapid.Bool().Draw(t, "missing") && count > 40 {
			for _, place := range places[n : count/4] {
				x[rng.IntN(len(x))][place] = math.NaN()
			}
		}
		for _, method := range rivalsOfPursuit {
			if _, score := rivalSources(t, method, x, truth); score > -180 {
				t.Fatalf("%s: M-SSE %.1f dB", method, score)
			}
		}
	})
}

// Without pure samples the programs are decided by samples outside the first working set.
func TestCAMNSEndsOnExtremePointsOfAllSamples(t *testing.T) {
	for _, n := range []int{2, 4, 12} {
		rng := synth.Rand(uint64(n))
		truth := synth.Fill(n, 50_000, rng.Float64)
		found, _ := rivalSources(t, "camns", synth.Mix(synth.GaussianMixing(n, n, rng), truth), truth)
		for j, source := range found {
			rounding := 1e-9 * floats.Max(source)
			zeros := floats.Count(func(v float64) bool { return v < rounding }, source)
			if floats.Min(source) < -rounding || zeros < n-1 {
				t.Errorf("source %d of %d falls to %g and has %d zeros", j+1, n, floats.Min(source), zeros)
			}
		}
	}
}

func TestRivalsBearRoundingToSinglePrecision(t *testing.T) {
	for seed := range uint64(10) {
		rng := synth.Rand(seed)
		truth := synth.Fill(5, 10_000, func() float64 { return max(0, rng.NormFloat64()) })
		x := synth.Mix(synth.GaussianMixing(5, 5, rng), truth)
		for _, row := range x {
			for i, v := range row {
				row[i] = float64(float32(v))
			}
		}
		for _, method := range rivalsOfPursuit {
			if _, score := rivalSources(t, method, x, truth); score > -80 {
				t.Errorf("%s, seed %d: M-SSE %.1f dB", method, seed, score)
			}
		}
	}
}

func TestRivalsRefuseSamplesOutsideOneHalfSpace(t *testing.T) {
	rng := synth.Rand(1)
	oneStray := synth.Fill(3, 100_000, rng.Float64)
	for _, row := range oneStray {
		row[54_321] = -1
	}
	for _, x := range []samples.Matrix{synth.Fill(3, 5000, rng.NormFloat64), oneStray} {
		for _, method := range rivalsOfPursuit {
			_, err := separate.Fit(separate.Data{Samples: x}, separate.Options{Method: method}, nil)
			if fault.CodeOf(err) != fault.NoHalfSpace {
				t.Errorf("%s: got %v", method, err)
			}
		}
	}
}
