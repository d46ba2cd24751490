package nonneg_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
	"unblend/algo/kind"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/survey"
	"unblend/algo/synth"
)

func TestFindsTheOffsetAndCountsTheFlaws(t *testing.T) {
	rng, offsets := synth.Rand(1), []float64{100, 130, 80}
	s := mix(leaks(3, 0.4, rng), dyes(3, 192, 80, 0.6, rng), 192).counted(1, rng).raised(2, rng, offsets...).flawed(4095, rng)
	r, err := survey.New(survey.Input{Samples: s.mixed, Width: s.width, Priors: kind.Fluorescence.Traits().Priors.Priors}, rng)
	if err != nil {
		t.Fatal(err)
	}
	if !floats.EqualApprox(r.Offset, offsets, 0.005) {
		t.Errorf("the offset is %.1f", r.Offset)
	}
	// A sample is flawed if any of its three channels is.
	if r.Saturated < 0.01 || r.Saturated > 0.03 || r.Spikes < 0.002 || r.Spikes > 0.004 {
		t.Errorf("%.4f of the samples are saturated and %.4f hot", r.Saturated, r.Spikes)
	}
}

func TestTakesNoDarkMaterialForAnOffset(t *testing.T) {
	rng := synth.Rand(1)
	mixing := reflectances(30, 3, rng)
	for _, row := range mixing {
		row[0] *= 0.1
	}
	if r := mix(mixing, terrain(3, 96, 4, rng), 96).noisy(40, rng).fit(t, kind.SpectralImage); floats.Norm(r.Model.Offset, 1) != 0 {
		t.Errorf("the offset is %.2f", r.Model.Offset)
	}
}

func TestLooksPastPaddingAndMissingSamples(t *testing.T) {
	for name, spoil := range map[string]func(x, y int) (value float64, spoilt bool){
		"a black border":   func(x, y int) (float64, bool) { return 0, min(x, y) < 30 },
		"dead pixels":      func(x, y int) (float64, bool) { return 0, (x*x+7*y)%499 == 0 },
		"scattered holes":  func(x, y int) (float64, bool) { return math.NaN(), (x*x+7*y)%5 == 0 },
		"all but a corner": func(x, y int) (float64, bool) { return math.NaN(), max(x, y) > 110 },
	} {
		rng := synth.Rand(1)
		s := mix(leaks(3, 0.4, rng), dyes(3, 256, 250, 0.7, rng), 256).counted(3, rng).raised(2, rng, 100)
		for _, row := range s.mixed {
			for at := range row {
				if value, spoilt := spoil(at%256, at/256); spoilt {
					row[at] = value
				}
			}
		}
		if worst := worstLeak(s, s.fit(t, kind.Fluorescence)); !(worst < 3) {
			t.Errorf("%s: a leak is %.1f points out", name, worst)
		}
	}
}

// neverAlone has a second dye only where the first is too.
func neverAlone() scene {
	rng := synth.Rand(4)
	sources := samples.NewMatrix(3, 192*192)
	for i := range 70 {
		amounts := []float64{100, 0, 0}
		if i%7 < 3 {
			amounts = []float64{0, 0, 100}
		} else if i%7 == 3 {
			amounts[1] = 30 + 120*rng.Float64()
		}
		blob(sources, 192, 7, amounts, rng)
	}
	for at, v := range field(192, 3, rng) {
		sources[1][at] *= math.Exp(0.2 * v)
	}
	return mix(samples.Matrix{{1, 0.2, 0}, {0.3, 1, 0.2}, {0.1, 0.3, 1}}, sources, 192).counted(3, rng)
}

func TestLeavesAnOpenLeakInAndSaysWhich(t *testing.T) {
	s := neverAlone()
	r := s.fit(t, kind.Fluorescence)
	_, degrees := s.paired(r)
	for j, determined := range []bool{true, false, true} {
		if got := r.Report.Sources[j]; got.Determined != determined || (determined && degrees[j] > 1) {
			t.Errorf("column %d is %.1f° out, with %+v", j, degrees[j], got)
		}
	}
	open, message := r.Report.Sources[1], r.warning("undetermined-source")
	if r.Model.Mixing[0][1] != 0 || open.Low[0] != 0 || open.High[0] < s.mixing[0][1] {
		t.Errorf("the open leak is %.2f, from %.2f to %.2f", r.Model.Mixing[0][1], open.Low[0], open.High[0])
	}
	if !strings.Contains(message, "Source 2 into channel 1") || !strings.Contains(message, "control") {
		t.Errorf("the warning is %q", message)
	}
}

func TestKeepsKnownColumnsAndFitsTheRest(t *testing.T) {
	s := neverAlone()
	for _, known := range [][]int{{1}, {2, 1}, {1, 0, 2}} {
		o := separate.Options{Kind: kind.Fluorescence}
		for _, j := range known {
			o.Known = append(o.Known, separate.KnownSource{Column: s.mixing.Column(j)})
		}
		r := s.fitWith(t, o)
		for _, j := range known {
			if !floats.EqualApprox(r.Columns[j], s.mixing.Column(j), 1e-12) || !r.Report.Sources[j].Known {
				t.Errorf("known %v: column %d became %.3f", known, j, r.Columns[j])
			}
		}
		if worst := worstLeak(s, r); !(worst < 1.5) {
			t.Errorf("known %v: a leak is %.1f points out", known, worst)
		}
	}
}

func TestMarksASourceTooMany(t *testing.T) {
	rng := synth.Rand(1)
	s := mix(emissions(12, 3), dyes(3, 128, 60, 0.6, rng), 128).counted(1, rng)
	r := s.fitWith(t, separate.Options{Kind: kind.Fluorescence, Sources: 4})
	order, degrees := s.paired(r)
	for k, source := range r.Report.Sources {
		if source.Weak == slices.Contains(order, k) || slices.Max(degrees) > 2 {
			t.Errorf("the true columns are %v, %.1f° out, and source %d is weak: %v", order, degrees, k, source.Weak)
		}
	}
}

func TestConeRefusesSourcesOfBothSigns(t *testing.T) {
	rng := synth.Rand(1)
	s := mix(signed(3, 3, rng), synth.Fill(3, 5000, func() float64 { return rng.Float64() - 0.5 }), 0)
	if _, err := separate.Fit(s.data(), separate.Options{Method: "cone"}, nil); fault.CodeOf(err) != fault.NoHalfSpace {
		t.Errorf("got %v", err)
	}
}

func TestAnswersOrRefusesAnySmallInput(t *testing.T) {
	methods := []separate.MethodName{"auto", "auto", "auto", "cone", "macenko", "nfindr", "edges", "vca", "mcr-als"}
	testkit.Check(t, func(t *rapid.T) {
		channels, width := rapid.IntRange(2, 10).Draw(t, "channels"), rapid.IntRange(1, 60).Draw(t, "width")
		count, rng := width*rapid.IntRange(1, 40).Draw(t, "height"), synth.Rand(rapid.Uint64().Draw(t, "seed"))
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 1, 2, 255, -1, 1e-9, math.NaN()}), 1, 8).Draw(t, "values")
		jitter, run := rapid.SampledFrom([]float64{0, 0.01, 3}).Draw(t, "jitter"), rapid.SampledFrom([]int{1, 8, 200}).Draw(t, "run")
		value := 0.0
		s := scene{width: width * rng.IntN(2), mixed: synth.Fill(channels, count, func() float64 {
			if rng.IntN(run) == 0 {
				value = values[rng.IntN(len(values))]
			}
			return value + jitter*rng.Float64()
		})}
		o := separate.Options{
			Kind: rapid.SampledFrom(kind.Table).Draw(t, "kind").Name, Method: rapid.SampledFrom(methods).Draw(t, "method"),
			Sources: rapid.IntRange(0, channels).Draw(t, "sources"),
		}
		for range rng.IntN(o.Sources+1) * rng.IntN(2) {
			o.Known = append(o.Known, separate.KnownSource{Column: synth.Fill(1, channels, rng.NormFloat64)[0]})
		}
		fitted, err := separate.Fit(s.data(), o, nil)
		if err != nil {
			if code := fault.CodeOf(err); code == "" || code == fault.Internal {
				t.Fatal(err)
			}
			return
		}
		numbers := slices.Concat(fitted.Model.Mixing...)
		for _, source := range fitted.Report.Sources {
			numbers = slices.Concat(numbers, source.Low, source.High, []float64{source.Spread})
		}
		if (o.Sources > 0 && len(fitted.Model.Sources) != o.Sources) || !kernel.Finite(numbers) {
			t.Fatalf("got %+v", fitted)
		}
	})
}

func TestFitsAFewHundredUnorderedSamples(t *testing.T) {
	for seed := range uint64(60) {
		rng := synth.Rand(seed)
		s := mix(leaks(3, 0.4, rng), sparse(3, 130+3*int(seed), 0.5, rng), 0).raised(0.01, rng, 0)
		if angle := meanAngle(s, s.fit(t, kind.Fluorescence)); !(angle < 2) {
			t.Errorf("seed %d: the columns are %.1f° out", seed, angle)
		}
	}
}
