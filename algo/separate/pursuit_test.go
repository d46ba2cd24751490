package separate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"unblend/algo/internal/testkit"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

// pursuitScore is the M-SSE of projection pursuit on mixing·sources.
func pursuitScore(t rapid.TB, mixing mat.Matrix, sources samples.Matrix) float64 {
	t.Helper()
	found, _, err := separate.Separate(separate.Data{Samples: synth.Mix(mixing, sources)}, separate.Options{Method: "pp"})
	if err != nil {
		t.Fatal(err)
	}
	score, err := metric.MSSE(sources, found)
	if err != nil {
		t.Fatal(err)
	}
	return score.MSSE
}

func TestPursuitBeatsTableOne(t *testing.T) {
	if testing.Short() {
		t.Skip("500 runs")
	}
	for n, paper := range map[int]float64{4: -293.4, 8: -292.9, 12: -290.9, 16: -284.6, 20: -284.0} {
		scores := make([]float64, 100)
		for run := range scores {
			rng := synth.Rand(uint64(run))
			scores[run] = pursuitScore(t, synth.GaussianMixing(n, n, rng), synth.PureUniform(n, 30_000, rng))
		}
		mean, worst := floats.Sum(scores)/100, floats.Max(scores)
		t.Logf("%d sources: mean %.1f dB, worst %.1f dB", n, mean, worst)
		if mean > paper || worst > -200 {
			t.Errorf("want a mean of %.1f dB at most, and no run above −200", paper)
		}
	}
}

func TestPursuitBeatsTableTwo(t *testing.T) {
	prints, _ := testkit.GreyPictures(t, "fingerprints/source-*.png")
	const runs = 20
	mean := 0.0
	for run := range uint64(runs) {
		mean += pursuitScore(t, synth.GaussianMixing(3, 3, synth.Rand(run)), prints) / runs
	}
	t.Logf("mean %.1f dB", mean)
	if mean > -295.9 {
		t.Error("want −295.9 dB at most")
	}
}

// Skewed, sparse and integer sources need the linear program, tie-breaking and repeated reads of the data.
func TestPursuitIsExactWheneverSamplesArePure(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n := rapid.IntRange(2, 9).Draw(t, "sources")
		count := rapid.SampledFrom([]int{n, 50, 3000, 20_000}).Draw(t, "count")
		laws := []func() float64{
			func() float64 { return 0.01 + rng.Float64() },
			func() float64 { return float64(rng.IntN(4)) },
			func() float64 { return math.Exp(2 * rng.NormFloat64()) },
			func() float64 { return max(0, rng.NormFloat64()-2) },
			func() float64 { return 50 + rng.Float64() },
			func() float64 { return 0 },
		}
		var sources samples.Matrix
		for range n {
			sources = append(sources, synth.Fill(1, count, laws[rapid.IntRange(0, len(laws)-1).Draw(t, "law")])[0])
		}
		for j, place := range rng.Perm(count)[:n] {
			for _, row := range sources {
				row[place] = 0
			}
			sources[j][place] = 1
		}
		mixing := synth.GaussianMixing(n+rapid.IntRange(0, 3).Draw(t, "extra channels"), n, rng)
		if score := pursuitScore(t, mixing, sources); score > -180 {
			t.Fatalf("M-SSE %.1f dB", score)
		}
	})
}

// tally counts the values that are read.
type tally struct {
	samples.Reader
	values int
}

func (r *tally) Read(channel, start int, dst []float64) {
	r.values += len(dst)
	r.Reader.Read(channel, start, dst)
}

func TestPursuitReadsTheDataOnce(t *testing.T) {
	for _, n := range []int{2, 3, 4, 8} {
		rng := synth.Rand(uint64(n))
		x := &tally{Reader: synth.Mix(synth.GaussianMixing(n, n, rng), synth.PureUniform(n, 200_000, rng))}
		if _, err := separate.Fit(separate.Data{Samples: x}, separate.Options{Method: "pp"}, nil); err != nil || x.values > n*220_000 {
			t.Errorf("%d sources: %d values read of %d (%v)", n, x.values, n*200_000, err)
		}
	}
}
