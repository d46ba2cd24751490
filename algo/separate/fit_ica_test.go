package separate_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

func TestGaussianSourcesAreNotTrusted(t *testing.T) {
	rng := synth.Rand(1)
	sources := synth.Fill(3, 5000, rng.NormFloat64)
	mixed := synth.Mix(synth.CrosstalkMixing(3, rng), sources)
	for method, code := range map[separate.MethodName]string{
		"auto": "gaussian-sources", "fastica": "gaussian-sources", "pnl": "gaussian-sources", "wpsdica": "gaussian-sources", "tf": "never-alone",
	} {
		if _, fitted := centredError(t, sources, mixed, separate.Options{Method: method}); !warnsOf(fitted, code) {
			t.Errorf("%s: %+v", method, fitted.Report)
		}
	}
	if _, fitted := centredError(t, sources, synth.Bend(mixed, 0), byPNL); !warnsOf(fitted, "gaussian-sources") {
		t.Errorf("bent: %+v", fitted.Report)
	}
}

func TestFastICAWarnsOfDependenceOnlyWhereThereIsSome(t *testing.T) {
	rng, options := synth.Rand(1), separate.Options{Method: "fastica"}
	sources := synth.Fill(3, 5000, synth.Laplace(rng))
	mixed := synth.Mix(synth.CrosstalkMixing(3, rng), sources)
	if _, fitted := centredError(t, sources, mixed, options); len(fitted.Report.Warnings) > 0 || len(fitted.Report.Assumptions) != 2 {
		t.Errorf("linear: %+v", fitted.Report)
	}
	if _, fitted := centredError(t, sources, synth.Bend(mixed, 0), options); !warnsOf(fitted, "dependent-sources") {
		t.Errorf("bent: %+v", fitted.Report)
	}
}

// beat returns the period, in samples, at which a signal's power repeats best, and its correlation with itself there.
func beat(signal []float64) (period int, strength float64) {
	power := make([]float64, len(signal))
	floats.AddConst(-stat.Mean(signal, nil), floats.AddTo(power, power, signal))
	floats.Mul(power, power)
	for lag := 60; lag < 220; lag++ {
		if c := stat.Correlation(power[lag:], power[:len(power)-lag], nil); c > strength {
			period, strength = lag, c
		}
	}
	return period, strength
}

// At 250 Hz the mother's heart beats about every 186 samples, and the child's every 112. The mother rules every lead.
func TestFoetalECGGivesBothHeartbeats(t *testing.T) {
	text, err := os.ReadFile(testkit.PublicData(t, "foetal-ecg/FOETAL_ECG.dat"))
	if err != nil {
		t.Fatal(err)
	}
	table := make(samples.Matrix, 9)
	for i, field := range strings.Fields(string(text)) {
		v, _ := strconv.ParseFloat(field, 64)
		table[i%9] = append(table[i%9], v)
	}
	count := func(signals samples.Matrix) (maternal, foetal int) {
		for _, signal := range signals {
			switch period, strength := beat(signal); {
			case 180 <= period && period <= 192 && strength > 0.2:
				maternal++
			case 108 <= period && period <= 116 && strength > 0.4:
				foetal++
			}
		}
		return maternal, foetal
	}
	if _, foetal := count(table[1:]); foetal > 0 {
		t.Fatal("a lead shows the child's beat unaided")
	}
	for _, method := range []separate.MethodName{"auto", "fastica", "pnl"} {
		if method == "pnl" && testing.Short() {
			continue
		}
		found, fitted, err := separate.Separate(separate.Data{Samples: table[1:]}, separate.Options{Method: method})
		if maternal, foetal := count(found); err != nil || maternal < 2 || foetal < 2 || fitted.Model.Curves.Kind != separate.LinearCurves {
			t.Errorf("%s: %d maternal and %d foetal sources, %s curves (%v)", method, maternal, foetal, fitted.Model.Curves.Kind, err)
		}
	}
}

// trySpeech holds every linear mixture to −25 dB with no curves. Two voices of a short recording can be as dependent as
// their bent mixtures, which then stay straight, so bent ones are held to −15 dB on the median.
func trySpeech(t *testing.T, n, seeds int) {
	for _, c := range []struct {
		method separate.MethodName
		bent   bool
	}{{"fastica", false}, {"tf", false}, {"pnl", false}, {"auto", false}, {"pnl", true}} {
		var scores []float64
		for seed := range seeds {
			voices := testkit.Speech(t, seed)[:n]
			mixed := synth.Mix(synth.CrosstalkMixing(n, synth.Rand(uint64(seed))), voices)
			if c.bent {
				synth.Bend(mixed, seed)
			}
			score, fitted := centredError(t, voices, mixed, separate.Options{Method: c.method})
			scores = append(scores, score)
			if !c.bent && (score > -25 || fitted.Model.Curves.Kind != separate.LinearCurves) {
				t.Errorf("seed %d, %s: %.1f dB with %s curves", seed, c.method, score, fitted.Model.Curves.Kind)
			}
		}
		median := samples.Quantile(scores, 0.5)
		t.Logf("%d voices, %s, bent %v: median %.1f, worst %.1f dB", n, c.method, c.bent, median, floats.Max(scores))
		if median > -15 {
			t.Fail()
		}
	}
}

func TestSpeechSeparatesWithAndWithoutDistortion(t *testing.T) { trySpeech(t, 3, 1) }

func TestStudySpeech(t *testing.T) {
	testkit.Study(t)
	for n := 2; n <= 4; n++ {
		trySpeech(t, n, 9)
	}
}
