package cone_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/cone"
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func TestFindsTheOffsetAndCountsTheFlaws(t *testing.T) {
	rng, offsets := synth.Rand(1), []float64{100, 130, 80}
	s := mix(leaks(3, 0.4, rng), dyes(3, 192, 80, 0.6, rng), 192).counted(1, rng).raised(2, rng, offsets...).flawed(4095, rng)
	r := mustFit(t, s.problem())
	if !floats.EqualApprox(r.Offset, offsets, 0.005) {
		t.Errorf("the offset is %.1f", r.Offset)
	}
	// A sample is flawed if any of its three channels is.
	if r.Saturated < 0.01 || r.Saturated > 0.03 || r.Hot < 0.002 || r.Hot > 0.004 {
		t.Errorf("%.4f of the samples are saturated and %.4f hot", r.Saturated, r.Hot)
	}
}

func TestTakesNoDarkMaterialForAnOffset(t *testing.T) {
	rng := synth.Rand(1)
	mixing := reflectances(30, 3, rng)
	for _, row := range mixing {
		row[0] *= 0.1
	}
	if r := mustFit(t, mix(mixing, terrain(3, 96, 4, rng), 96).noisy(40, rng).problem()); floats.Norm(r.Offset, 1) != 0 {
		t.Errorf("the offset is %.2f", r.Offset)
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
		if worst := worstLeak(s, mustFit(t, s.problem())); !(worst < 3) {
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

func TestSaysWhichColumnIsOpen(t *testing.T) {
	s := neverAlone()
	r := mustFit(t, s.problem())
	order, degrees := s.paired(r)
	for j, want := range []cone.Basis{cone.Faces, cone.Open, cone.Faces} {
		if got := r.Sources[order[j]].Basis; got != want || (want == cone.Faces && degrees[j] > 1) {
			t.Errorf("column %d is %.1f° out and rests on basis %d, want %d", j, degrees[j], got, want)
		}
	}
}

func TestKeepsKnownColumnsAndFitsTheRest(t *testing.T) {
	s := neverAlone()
	for _, known := range [][]int{{1}, {2, 1}, {1, 0, 2}} {
		p := s.problem()
		for _, j := range known {
			p.Known = append(p.Known, s.mixing.Column(j))
		}
		r := mustFit(t, p)
		for k, column := range p.Known {
			if !slices.Equal(r.Columns[k], column) || r.Sources[k].Basis != cone.Given {
				t.Errorf("known %v: column %d became %.3f", known, k, r.Columns[k])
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
	p := s.problem()
	p.Sources++
	r := mustFit(t, p)
	order, degrees := s.paired(r)
	for k, source := range r.Sources {
		if source.Weak == slices.Contains(order, k) || slices.Max(degrees) > 2 {
			t.Errorf("the true columns are %v, %.1f° out, and the sources are %+v", order, degrees, r.Sources)
		}
	}
}

func TestRefusesSourcesOfBothSigns(t *testing.T) {
	rng := synth.Rand(1)
	s := mix(signed(3, 3, rng), synth.Fill(3, 5000, func() float64 { return rng.Float64() - 0.5 }), 0)
	if _, err := cone.Fit(s.problem(), rng); fault.CodeOf(err) != fault.NoHalfSpace {
		t.Errorf("got %v", err)
	}
}

func TestAnswersOrRefusesAnySmallInput(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		channels, width := rapid.IntRange(1, 6).Draw(t, "channels"), rapid.IntRange(1, 40).Draw(t, "width")
		count, rng := width*rapid.IntRange(1, 20).Draw(t, "height"), synth.Rand(rapid.Uint64().Draw(t, "seed"))
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 1, 2, 255, -1, 1e-9, math.NaN()}), 1, 8).Draw(t, "values")
		jitter := rapid.SampledFrom([]float64{0, 0.01, 3}).Draw(t, "jitter")
		p := cone.Problem{
			Samples: synth.Fill(channels, count, func() float64 { return values[rng.IntN(len(values))] + jitter*rng.Float64() }),
			Width:   width, Sources: rapid.IntRange(1, channels).Draw(t, "sources"),
		}
		p.Known = synth.Fill(rapid.IntRange(0, p.Sources).Draw(t, "known"), channels, rng.NormFloat64)
		r, err := cone.Fit(p, rng)
		if err != nil {
			if code := fault.CodeOf(err); code == "" || code == fault.Internal {
				t.Fatal(err)
			}
			return
		}
		numbers := slices.Concat(slices.Concat(r.Columns...), r.Offset, r.Weights, []float64{r.Outside, r.Misfit, r.Saturated, r.Hot})
		for _, source := range r.Sources {
			numbers = append(numbers, source.Spread)
		}
		if len(r.Columns) != p.Sources || len(r.Sources) != p.Sources || !kernel.Finite(numbers) {
			t.Fatalf("got %+v", r)
		}
	})
}

func TestFitsAFewHundredUnorderedSamples(t *testing.T) {
	for seed := range uint64(60) {
		rng := synth.Rand(seed)
		s := mix(leaks(3, 0.4, rng), sparse(3, 130+3*int(seed), 0.5, rng), 0).raised(0.01, rng, 0)
		if angle := meanAngle(s, mustFit(t, s.problem())); !(angle < 2) {
			t.Errorf("seed %d: the columns are %.1f° out", seed, angle)
		}
	}
}
