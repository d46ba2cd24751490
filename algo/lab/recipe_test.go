package lab

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

func mix(t rapid.TB, r Recipe, given separate.Data) *Mixture {
	t.Helper()
	m, err := r.Mix(given)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRecipesDoWhatTheySay(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		r := Recipe{
			Sources: rapid.IntRange(2, 5).Draw(t, "sources"), Samples: 4000, Seed: rapid.Uint32().Draw(t, "seed"),
			Correlation: rapid.Float64Range(0, 0.95).Draw(t, "correlation"), SNR: rapid.Float64Range(1, 100).Draw(t, "snr"),
		}
		m := mix(t, r, separate.Data{})
		var signal, noise, correlation float64
		for i, channel := range m.Mixed {
			for at, value := range channel {
				clean := floats.Dot(m.Mixing[i], m.Truth.Column(at))
				signal, noise = signal+clean*clean, noise+(value-clean)*(value-clean)
			}
			for _, other := range m.Truth[:i] {
				correlation += stat.Correlation(m.Truth[i], other, nil) * 2 / float64(r.Sources*(r.Sources-1))
			}
		}
		if snr := 10 * math.Log10(signal/noise); math.Abs(snr-r.SNR) > 0.3 {
			t.Errorf("the SNR is %.2f dB", snr)
		}
		if math.Abs(correlation-r.Correlation) > 0.07 || math.Abs(correlation-m.Correlation) > 1e-9 {
			t.Errorf("the correlation is %g, and is reported as %g", correlation, m.Correlation)
		}
		if !reflect.DeepEqual(m, mix(t, r, separate.Data{})) {
			t.Error("the same seed gave another mixture")
		}
	})
}

func TestPurityIsEachSourcesLargestShare(t *testing.T) {
	for _, purity := range []float64{0.6, 0.9, 1} {
		truth := mix(t, Recipe{Sources: 3, Samples: 500, Purity: purity}, separate.Data{}).Truth
		for j, source := range truth {
			largest := 0.0
			for at, value := range source {
				largest = max(largest, value/floats.Sum(truth.Column(at)))
			}
			if math.Abs(largest-purity) > 1e-12 {
				t.Errorf("source %d has a purity of %g, not %g", j+1, largest, purity)
			}
		}
	}
}

func TestDistortionIsUndoneByItsCurve(t *testing.T) {
	r := Recipe{Sources: 2, Samples: 100}
	straight := mix(t, r, separate.Data{}).Mixed
	r.Distortion = 3
	for i, channel := range mix(t, r, separate.Data{}).Mixed {
		peak := floats.Norm(straight[i], math.Inf(1))
		for at, x := range channel {
			if undone := x + 3*x*math.Abs(x)/peak; math.Abs(undone-straight[i][at]) > 1e-12 {
				t.Fatalf("%g came back as %g", straight[i][at], undone)
			}
		}
	}
}

func TestBadRecipesAreRefused(t *testing.T) {
	for _, r := range []Recipe{
		{},
		{Sources: 20, Samples: 1 << 22},
		{Sources: 2, Samples: 100, Mixing: [][]float64{{1, 2}, {3}}},
		{Sources: 2, Samples: 100, Correlation: 1},
		{Sources: 2, Samples: 100, Purity: 0.3},
		{Sources: 2, Samples: 100, SNR: -1},
	} {
		if _, err := r.Mix(separate.Data{}); fault.CodeOf(err) != fault.BadOption {
			t.Errorf("%+v: got %v", r, err)
		}
	}
	flat := separate.Data{Samples: samples.Matrix{{1, 2, 3, 4}, {5, 5, 5, 5}}}
	if _, err := (Recipe{}).Mix(flat); fault.CodeOf(err) != fault.BadInput {
		t.Errorf("a flat source: got %v", err)
	}
}

func TestATrialReturnsTheSourcesInTheirOwnOrder(t *testing.T) {
	m := mix(t, Recipe{Sources: 5, Samples: 2000, Purity: 1}, separate.Data{})
	outcome, found, err := m.Try("pp")
	if err != nil || outcome.Scores.MSSE > -250 {
		t.Fatalf("%+v, %v", outcome, err)
	}
	for j, source := range m.Truth {
		if correlation := stat.Correlation(source, found[j], nil); correlation < 1-1e-9 {
			t.Errorf("estimate %d has a correlation of %g with its source", j+1, correlation)
		}
	}
}

func TestARefusalIsAnOutcomeButAnUnknownMethodIsAnError(t *testing.T) {
	m := mix(t, Recipe{Sources: 2, Samples: 2000, SNR: 1}, separate.Data{})
	if outcome, _, err := m.Try("pp"); err != nil || outcome.Scores != nil || outcome.Refusal == "" {
		t.Errorf("%+v, %v", outcome, err)
	}
	if _, _, err := m.Try("guess"); fault.CodeOf(err) != fault.BadOption {
		t.Errorf("got %v", err)
	}
}

func TestCrosstalkLeavesTheNoiseOut(t *testing.T) {
	sources := synth.Fill(2, 20_000, synth.Rand(1).Float64)
	for _, source := range sources {
		floats.AddConst(-0.5, source)
	}
	m := mix(t, Recipe{Mixing: [][]float64{{3, -4}, {4, 3}}, SNR: 15}, separate.Data{Samples: sources})
	outcome, _, err := m.Try("fastica")
	if err != nil || math.Abs(outcome.Scores.MSSE+15) > 0.5 || outcome.Scores.Crosstalk > -30 {
		t.Errorf("%+v, %v", outcome.Scores, err)
	}
}

func TestTheMappingPutsTheColumnsAtTheCorners(t *testing.T) {
	g, err := mix(t, Recipe{Sources: 3, Samples: 600, Purity: 1}, separate.Data{}).Geometry()
	if err != nil {
		t.Fatal(err)
	}
	corners := samples.Matrix(g.After.Columns)
	side := func(j int, p []float64) float64 {
		a, b := corners.Column((j+1)%3), corners.Column((j+2)%3)
		return (b[0]-a[0])*(p[1]-a[1]) - (b[1]-a[1])*(p[0]-a[0])
	}
	for j := range 3 {
		corner := corners.Column(j)
		for at := range 600 {
			if share := side(j, samples.Matrix(g.After.Samples).Column(at)) / side(j, corner); share < -1e-9 {
				t.Fatalf("sample %d lies outside the triangle", at)
			}
		}
		isFound := func(k int) bool { return floats.EqualApprox(samples.Matrix(g.Found).Column(k), corner, 1e-9) }
		if !slices.ContainsFunc([]int{0, 1, 2}, isFound) {
			t.Errorf("corner %d was not found", j+1)
		}
	}
}

func TestFastICASeparatesManySourcesFromFewSamples(t *testing.T) {
	for seed := range uint32(3) {
		outcome, _, err := must(Recipe{Sources: 20, Samples: 5000, Purity: 1, Seed: seed}.Mix(separate.Data{})).Try("fastica")
		if err != nil || outcome.Scores.Centred > -20 {
			t.Errorf("seed %d: %+v (%v)", seed, outcome.Scores, err)
		}
	}
}
