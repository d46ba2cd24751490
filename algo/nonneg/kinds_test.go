package nonneg_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/linalg"
	"unblend/algo/kind"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

// colocalised draws two dyes in the same objects, in a ratio that varies from one to the next, with no bleed-through.
func colocalised(rng *rand.Rand) scene {
	sources := samples.NewMatrix(2, 256*256)
	for range 120 {
		brightness := 50 + 300*rng.Float64()
		blob(sources, 256, 3+6*rng.Float64(), []float64{brightness, brightness * math.Exp(0.4*rng.NormFloat64())}, rng)
	}
	return mix(linalg.Eye(2), sources, 256).counted(1, rng).raised(2, rng, 100)
}

func TestTakesNoColocalisationForALeak(t *testing.T) {
	for seed := range uint64(6) {
		s := colocalised(synth.Rand(seed))
		r := s.fitWith(t, separate.Options{Kind: kind.Fluorescence})
		if len(r.Columns) != 2 || worstLeak(s, r) > 1 || r.warning("undetermined-source") == "" {
			t.Errorf("seed %d: the mixing is %.2f, with the warnings %v", seed, r.Model.Mixing, r.Report.Warnings)
		}
	}
}

func leakyDyes(seed uint64) scene {
	rng := synth.Rand(seed)
	return mix(leaks(3, 0.4, rng), dyes(3, 256, 120, 0.7, rng), 256).counted(2, rng)
}

func TestABackgroundChangesNoLeak(t *testing.T) {
	for seed := range uint64(3) {
		s := leakyDyes(seed)
		before, rng := s.fit(t, kind.Fluorescence), synth.Rand(seed)
		for c, row := range s.mixed {
			for at, v := range field(256, 120, rng) {
				row[at] += 200*float64(c+1) + 15*v
			}
		}
		after := s.fitWith(t, separate.Options{Kind: kind.Fluorescence})
		if len(after.Columns) != 3 || floats.Distance(slices.Concat(before.Columns...), slices.Concat(after.Columns...), math.Inf(1)) > 0.01 {
			t.Errorf("seed %d: %.3f became %.3f", seed, before.Columns, after.Columns)
		}
	}
}

func TestABrightfieldChannelIsNoDye(t *testing.T) {
	s, rng := leakyDyes(1), synth.Rand(1)
	light := samples.Totals(s.sources)
	for at, total := range light {
		light[at] = 900 - total + 5*rng.NormFloat64()
	}
	s.mixed = append(s.mixed, light)
	s.mixing = append(s.mixing, make([]float64, 3))
	r := s.fitWith(t, separate.Options{})
	if len(r.Columns) != 3 || len(r.Report.Dropped) != 1 || r.Report.Dropped[0].Channel != 3 || worstLeak(s, r) > 2 {
		t.Errorf("the mixing is %.2f, without %v", r.Model.Mixing, r.Report.Dropped)
	}
}

func TestAnEmptyChannelIsNoDyeAndHidesNoOffset(t *testing.T) {
	rng := synth.Rand(3)
	s := mix(samples.Matrix{{1, 0}, {0.1, 1}, {0, 0}}, dyes(2, 256, 60, 1, rng), 256).counted(1, rng).raised(3, rng, 100)
	r := s.fitWith(t, separate.Options{Kind: kind.Fluorescence})
	if len(r.Columns) != 2 || floats.Distance(r.Model.Offset, []float64{100, 100, 100}, math.Inf(1)) > 0.5 {
		t.Errorf("there are %d dyes, on the offsets %.1f", len(r.Columns), r.Model.Offset)
	}
}

func TestCountsAndUnmixesManyDyes(t *testing.T) {
	const n, side = 20, 320
	rng, mixing := synth.Rand(1), linalg.Eye(n)
	for j := range n - 1 {
		mixing[j+1][j], mixing[j][j+1] = 0.35, 0.1
	}
	s := mix(mixing, dyes(n, side, 15*n, 1, rng), side).counted(3, rng).raised(1, rng, 100)
	if r := s.fitWith(t, separate.Options{Kind: kind.Fluorescence}); len(r.Columns) != n || worstLeak(s, r) > 2 {
		t.Errorf("%d dyes came out as %d", n, len(r.Columns))
	}
}

// panel returns a table of cells. Each dye leaks into the channels beside its own, and the dyes differ twentyfold in brightness.
func panel(channels, n int, rng *rand.Rand) scene {
	mixing, amounts := samples.NewMatrix(channels, n), sparse(n, 12_000, 0.5, rng)
	for j, row := range amounts {
		floats.Scale(100*math.Pow(20, rng.Float64()), row)
		own := j * (channels - 1) / (n - 1)
		for c := range mixing {
			mixing[c][j] = math.Pow(0.3, math.Abs(float64(c-own)))
		}
	}
	return mix(mixing, amounts, 0).counted(1, rng).raised(3, rng, 0)
}

func TestCountsAndUnmixesATableOfManyDyes(t *testing.T) {
	for _, size := range [][2]int{{18, 18}, {24, 24}, {40, 20}} {
		s := panel(size[0], size[1], synth.Rand(uint64(size[0])))
		r := s.fitWith(t, separate.Options{Kind: kind.Fluorescence})
		if len(r.Columns) != size[1] || !(crosstalk(s, r) < -24) {
			t.Errorf("%d dyes in %d channels came out as %d, with a crosstalk of %.1f dB", size[1], size[0], len(r.Columns), crosstalk(s, r))
		}
	}
}

func TestFindsARareDyeInASpareChannel(t *testing.T) {
	const side = 768
	mixing := samples.Matrix{{1, 0, 0, 0}, {0.5, 0.4, 0, 0}, {0.1, 1, 0.2, 0}, {0, 0.4, 1, 0.1}, {0, 0.1, 0.5, 0.4}, {0, 0, 0.1, 1}}
	for seed := range uint64(2) {
		rng := synth.Rand(seed)
		sources := append(dyes(3, side, 900, 1, rng), make([]float64, side*side))
		corner := (100+rng.IntN(500))*side + 100 + rng.IntN(500)
		for i := range 30 {
			sources[3][corner+i/6*side+i%6] = 300
		}
		s := mix(mixing, sources, side).raised(3, rng, 100)
		r := s.fitWith(t, separate.Options{Kind: kind.Fluorescence})
		if len(r.Columns) != 4 || worstLeak(s, r) > 4 {
			t.Errorf("seed %d: the mixing is %.2f", seed, r.Model.Mixing)
		}
	}
}

// resampled moves a square scene by half a pixel each way, bilinearly, which takes away most of the finest noise.
func resampled(s scene, side int) scene {
	for _, row := range s.mixed {
		for at := range len(row) - side - 1 {
			row[at] = (row[at] + row[at+1] + row[at+side] + row[at+side+1]) / 4
		}
	}
	return s
}

func TestPhotonNoiseDoesNotPassForADyeThatNeverLeaks(t *testing.T) {
	for seed := range uint64(12) {
		dim := func() scene {
			rng := synth.Rand(seed)
			return mix(leaks(3, 0.4, rng), dyes(3, 256, 120, 0.7, rng), 256).counted(0.5, rng)
		}
		for name, s := range map[string]scene{"as counted": dim(), "resampled twice": resampled(resampled(dim(), 256), 256)} {
			if worst := worstLeak(s, s.fit(t, kind.Fluorescence)); worst > 3 {
				t.Errorf("seed %d, %s: a leak is %.1f points out", seed, name, worst)
			}
		}
	}
}

// slide draws tissue in the given stains, as 8-bit colours. spoil adds absorbance to a pixel.
func slide(stains samples.Matrix, spoil func(x, y int) []float64) scene {
	rng := synth.Rand(2)
	s := mix(stains.Transposed(), dyes(len(stains), 256, 900, 0.7, rng), 256)
	for at := range s.mixed[0] {
		extra := spoil(at%256, at/256)
		for c, row := range s.mixed {
			absorbance := row[at] / 400
			if extra != nil {
				absorbance += extra[c]
			}
			row[at] = math.Round(max(240*math.Pow(10, -absorbance)+1.5*rng.NormFloat64(), 0))
		}
	}
	return s
}

func TestALambdaStackKeepsItsColocalisation(t *testing.T) {
	for seed := range uint64(3) {
		// The last dye lies only within the first, as foci do in a nucleus.
		rng := synth.Rand(seed)
		sources := dyes(3, 256, 150, 1, rng)
		for at, ratio := range field(256, 20, rng) {
			sources[0][at] += sources[2][at] * 0.4 * math.Exp(0.3*ratio)
		}
		s := mix(emissions(24, 3), sources, 256).counted(0.5, rng)
		r := s.fit(t, kind.Fluorescence)
		if _, degrees := s.paired(r); slices.Max(degrees) > 3 {
			t.Errorf("seed %d: the spectra are %.1f° out: %.2f", seed, degrees, r.Columns)
		}
	}
}

func TestFindsStainsPastInkAndDarkness(t *testing.T) {
	two := samples.Matrix{{0.5, 0.76, 0.42}, {0.09, 0.93, 0.35}}
	clean := func(int, int) []float64 { return nil }
	within := func(extra []float64, inside func(x, y int) bool) func(x, y int) []float64 {
		return func(x, y int) []float64 {
			if inside(x, y) {
				return extra
			}
			return nil
		}
	}
	for name, s := range map[string]scene{
		"two stains":      slide(two, clean),
		"green ink":       slide(two, within([]float64{0.8, 0.25, 0.6}, func(x, y int) bool { return x-y > 20 && x-y < 45 })),
		"a dark surround": slide(two, within([]float64{2, 2, 2}, func(x, y int) bool { return math.Hypot(float64(x-128), float64(y-128)) > 125 })),
		"Ruifrok's eosin": slide(samples.Matrix{{0.65, 0.7, 0.29}, {0.07, 0.99, 0.11}}, clean),
		"methyl green":    slide(samples.Matrix{{0.98, 0.14, 0.13}, {0.27, 0.57, 0.78}}, clean),
		"three stains":    slide(append(two, []float64{0.27, 0.57, 0.78}), clean),
	} {
		r := s.fitWith(t, separate.Options{Kind: kind.Stains})
		if len(r.Columns) != len(s.sources) || meanAngle(s, r) > 2 {
			t.Errorf("%s: got %.2f by %s", name, r.Columns, r.Report.Method)
		}
	}
}

func TestTakesTheTypicalSpectraOfMaterialsThatVary(t *testing.T) {
	for seed := range uint64(3) {
		rng := synth.Rand(seed)
		s := mix(reflectances(60, 4, rng), shaded(terrain(4, 96, 5, rng), 96, rng), 96)
		for _, amounts := range s.sources {
			for range 3 {
				pattern, strength := reflectances(60, 1, rng), field(96, 3, rng)
				for c, row := range s.mixed {
					for at := range row {
						row[at] += 0.12 * (pattern[c][0] - 0.3) * strength[at] * amounts[at]
					}
				}
			}
		}
		s.noisy(45, rng)
		r, tight := s.fit(t, kind.SpectralImage), s.fitWith(t, separate.Options{Kind: kind.SpectralImage, Sources: 4, Method: "cone"})
		if r.Report.Method != "nfindr" || meanAngle(s, r) > min(2.5, meanAngle(s, tight)) {
			t.Errorf("seed %d: %s is %.1f° out, and the cone %.1f°", seed, r.Report.Method, meanAngle(s, r), meanAngle(s, tight))
		}
	}
}

// peaks returns spectra of a few narrow peaks each.
func peaks(n, length int, rng *rand.Rand) samples.Matrix {
	spectra := samples.NewMatrix(n, length)
	for _, row := range spectra {
		for range 10 {
			centre, height := rng.Float64()*float64(length), 0.2+rng.Float64()
			for at := range row {
				row[at] += height * math.Exp(-math.Pow((float64(at)-centre)/3, 2))
			}
		}
	}
	return spectra
}

func TestATableHasOneAnswerWhicheverWayItLies(t *testing.T) {
	rng := synth.Rand(3)
	for name, s := range map[string]scene{
		"zeros in the concentrations": mix(sparse(3, 40, 0.3, rng).Transposed(), reflectances(200, 3, rng).Transposed(), 0).noisy(50, rng),
		"zeros in the spectra":        mix(synth.Fill(12, 3, func() float64 { return 0.2 + rng.Float64() }), peaks(3, 800, rng), 0).noisy(50, rng),
	} {
		o := separate.Options{Kind: kind.Spectra}
		turned := scene{mixing: s.sources.Transposed(), mixed: s.mixed.Transposed()}
		for _, way := range []scene{s, turned} {
			r := way.fitWith(t, o)
			if len(r.Columns) != 3 || meanAngle(way, r) > 1.5 || slices.Min(slices.Concat(r.Columns...)) < 0 {
				t.Errorf("%s, in %d channels: %d sources, %.1f° out", name, len(way.mixed), len(r.Columns), meanAngle(way, r))
			}
		}
	}
}

func TestSharpPeaksSeparateOnABaseline(t *testing.T) {
	rng := synth.Rand(6)
	spectra := peaks(3, 2000, rng)
	for _, row := range spectra {
		centre := 2000 * rng.Float64()
		for at := range row {
			row[at] += 0.1 + 0.2*math.Exp(-math.Pow((float64(at)-centre)/700, 2))
		}
	}
	s := mix(synth.Fill(10, 3, func() float64 { return 0.2 + rng.Float64() }), spectra, 0).noisy(50, rng)
	if r := s.fit(t, kind.Spectra); meanAngle(s, r) > 1 {
		t.Errorf("%s is %.1f° out", r.Report.Method, meanAngle(s, r))
	}
}

func TestRangesHoldTheTruthWhereATableHasNoOneAnswer(t *testing.T) {
	rng := synth.Rand(4)
	s := mix(reflectances(200, 2, rng), synth.Fill(2, 20, func() float64 { return 0.5 + rng.Float64() }), 0).noisy(60, rng)
	r := s.fit(t, kind.Spectra)
	order, degrees := s.paired(r)
	for j, k := range order {
		trust, truth := r.Report.Sources[k], s.mixing.Column(j)
		floats.Scale(1/truth[floats.MaxIdx(r.Columns[k])], truth)
		missed := 0
		for c, v := range truth {
			if v < trust.Low[c]-0.01 || v > trust.High[c]+0.01 {
				missed++
			}
		}
		if trust.Determined || missed > 10 {
			t.Errorf("spectrum %d is %.1f° out and outside its range at %d wavelengths; determined: %v", j, degrees[j], missed, trust.Determined)
		}
	}
}

func TestRangesHoldTheTrueLeaks(t *testing.T) {
	var missed, all int
	for seed := range uint64(8) {
		rng := synth.Rand(seed)
		s := mix(leaks(3, 0.4, rng), dyes(3, 192, 60, 0.3+0.05*float64(seed), rng), 192).counted(0.5, rng)
		for j, trust := range s.fit(t, kind.Fluorescence).Report.Sources {
			for c, truth := range s.mixing.Column(j) {
				all++
				if truth < trust.Low[c] || truth > trust.High[c] {
					missed++
				}
			}
		}
	}
	if 20*missed > all {
		t.Errorf("%d of %d entries lie outside their ranges", missed, all)
	}
}

func TestTheReportedMethodRepeatsTheAutomaticResult(t *testing.T) {
	rng := synth.Rand(1)
	faces, shape := synth.Portraits()
	for k, s := range map[kind.Kind]scene{
		kind.Fluorescence:  leakyDyes(1),
		kind.Stains:        slide(samples.Matrix{{0.65, 0.7, 0.29}, {0.27, 0.57, 0.78}}, func(int, int) []float64 { return nil }),
		kind.SpectralImage: mix(reflectances(30, 3, rng), terrain(3, 64, 3, rng), 64).noisy(30, rng),
		kind.Pictures:      mix(portraitMixing, faces, shape[1]).noisy(40, rng),
	} {
		first := s.fitWith(t, separate.Options{Kind: k, Seed: 7})
		again := s.fitWith(t, separate.Options{Kind: k, Seed: 7, Method: separate.MethodName(first.Report.Method)})
		if !reflect.DeepEqual(first.Columns, again.Columns) {
			t.Errorf("%s: %s gave %.4f, and then %.4f", k, first.Report.Method, first.Columns, again.Columns)
		}
	}
}

func TestTintedPaperLosesItsShowThroughToo(t *testing.T) {
	rng := synth.Rand(5)
	ink := mix(samples.Matrix{{1, 0.12}, {0.12, 1}}, dyes(2, 192, 300, 1, rng), 192)
	for _, tints := range [][]float64{{1}, {1, 0.85, 0.6}} {
		s := scene{mixing: ink.mixing, width: 192, mixed: make(samples.Matrix, 2)}
		for c, row := range ink.mixed {
			for _, tint := range tints {
				for _, amount := range row {
					s.mixed[c] = append(s.mixed[c], math.Round(240*tint*math.Pow(10, -amount/300)+rng.NormFloat64()))
				}
			}
		}
		if r := s.fitWith(t, separate.Options{Kind: kind.Page}); worstLeak(s, r) > 2 {
			t.Errorf("in %d colours the mixing is %.3f", len(tints), r.Model.Mixing)
		}
	}
}

// In a small image few objects hold one dye alone, but each dye is absent from many.
func TestUnmixesASmallImageWhoseDyesShareObjects(t *testing.T) {
	const side = 160
	mixing := samples.Matrix{{1, 0.15, 0, 0}, {0.35, 1, 0.2, 0.02}, {0.1, 0.4, 1, 0.1}, {0, 0.1, 0.3, 1}}
	for seed := range uint64(3) {
		rng, sources := synth.Rand(seed), samples.NewMatrix(4, side*side)
		for range 40 {
			amounts := make([]float64, 4)
			for range 2 {
				amounts[rng.IntN(4)] = 50 + 450*rng.Float64()
			}
			blob(sources, side, 12, amounts, rng)
		}
		s := mix(mixing, sources, side).counted(1, rng).raised(2, rng, 100)
		if r := s.fitWith(t, separate.Options{Kind: kind.Fluorescence}); len(r.Columns) != 4 || worstLeak(s, r) > 3 {
			t.Errorf("seed %d: the mixing is %.2f", seed, r.Model.Mixing)
		}
	}
}
