package separate_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/testkit"
	"unblend/algo/kind"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

var asSignals = separate.Options{Kind: kind.Signals}

func TestRangesOfSignalsHoldTheTruth(t *testing.T) {
	held, entries := 0, 0
	for seed := range uint64(30) {
		rng := synth.Rand(seed)
		truth := signed(3, rng)
		mixed := synth.Mix(truth, synth.Fill(3, 4000, synth.Laplace(rng)))
		synth.AddNoise(mixed, 35, rng)
		// A dropped channel and extreme units must not misplace the ranges.
		mixed = slices.Insert(scaled(mixed, 1e-30), 0, make([]float64, 4000))
		fitted, err := separate.Fit(separate.Data{Samples: mixed}, asSignals, nil)
		if err != nil || len(fitted.Report.Sources) != 3 {
			t.Fatalf("seed %d: %+v (%v)", seed, fitted.Report, err)
		}
		for j, trust := range fitted.Report.Sources {
			if width := floats.Distance(trust.Low, trust.High, math.Inf(1)); !trust.Determined || width > 0.25 {
				t.Errorf("seed %d: source %d has %+v", seed, j, trust)
			}
			for c, want := range mat.Col(nil, j, truth) {
				want /= truth.At(j, j)
				if c != j {
					entries++
				}
				if c != j && trust.Low[c+1] <= want && want <= trust.High[c+1] {
					held++
				}
			}
		}
	}
	if 100*held < 93*entries {
		t.Errorf("%d of %d ranges hold the truth", held, entries)
	}
}

func TestGaussianSignalsThatAreAlikeAreUndetermined(t *testing.T) {
	rng := synth.Rand(1)
	sources := append(synth.Fill(1, 8000, synth.Laplace(rng)), synth.Fill(2, 8000, rng.NormFloat64)...)
	fitted, err := separate.Fit(separate.Data{Samples: synth.Mix(leaky(3, rng), sources)}, asSignals, nil)
	if err != nil {
		t.Fatal(err)
	}
	for j, trust := range fitted.Report.Sources {
		if trust.Determined != (j == 0) {
			t.Errorf("source %d: %+v", j, trust)
		}
	}
}

func TestVoicesSeparateOnDriftingBaselines(t *testing.T) {
	for seed := range 3 {
		rng := synth.Rand(uint64(seed))
		voices := testkit.Speech(t, seed)[:3]
		voices = append(voices, synth.Fill(1, len(voices[0]), rng.NormFloat64)...)
		clean := synth.Mix(synth.GaussianMixing(4, 4, rng), voices)
		mixed := samples.ReadAll(clean)
		for c, row := range mixed {
			for i := range row {
				row[i] += 2048 + 5*math.Sin(float64(c)+float64(i*(c+1))/4000)
			}
		}
		fitted, err := separate.Fit(separate.Data{Samples: mixed}, separate.Options{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		score, err := metric.CentredMSSE(voices, applied(t, fitted.Model, separate.Data{Samples: clean}))
		if err != nil || score.MSSE > -28 {
			t.Errorf("seed %d: %.1f dB (%v)", seed, score.MSSE, err)
		}
	}
}
