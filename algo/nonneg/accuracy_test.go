package nonneg_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/kind"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

func (s scene) data() separate.Data {
	d := separate.Data{Samples: s.mixed}
	if s.width > 0 {
		d.Shape, d.Image = []int{len(s.mixed[0]) / s.width, s.width}, true
	}
	return d
}

// result is a fit, with its columns as rows.
type result struct {
	separate.Fitted
	Columns samples.Matrix
}

func (s scene) fitWith(t *testing.T, o separate.Options) result {
	t.Helper()
	fitted, err := separate.Fit(s.data(), o, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result{fitted, samples.Matrix(fitted.Model.Mixing).Transposed()}
}

// fit gives the default the kind and the number of sources.
func (s scene) fit(t *testing.T, k kind.Kind) result {
	t.Helper()
	return s.fitWith(t, separate.Options{Kind: k, Sources: len(s.mixing[0])})
}

func (r result) warning(code string) string {
	for _, w := range r.Report.Warnings {
		if w.Code == code {
			return w.Message
		}
	}
	return ""
}

// paired returns the fitted column of each true one, and the angles between them.
func (s scene) paired(r result) (order []int, degrees []float64) {
	degrees, order = metric.Angles(linalg.Dense(s.mixing), linalg.Dense(r.Model.Mixing))
	return order, degrees
}

// worstLeak returns the largest error of any entry, in percent of its column's peak.
func worstLeak(s scene, r result) (worst float64) {
	order, _ := s.paired(r)
	for j, k := range order {
		truth := s.mixing.Column(j)
		for c, v := range r.Columns[k] {
			worst = max(worst, 100*math.Abs(v/slices.Max(r.Columns[k])-truth[c]/slices.Max(truth)))
		}
	}
	return worst
}

func meanAngle(s scene, r result) float64 {
	_, degrees := s.paired(r)
	return floats.Sum(degrees) / float64(len(degrees))
}

// crosstalk returns the M-SSE of the noise-free mixture, unmixed by the fitted columns.
func crosstalk(s scene, r result) float64 {
	unmixing, err := linalg.PseudoInverse(linalg.Dense(r.Columns).T())
	if err != nil {
		return math.NaN()
	}
	score, err := metric.MSSE(s.sources, linalg.Mul(unmixing, linalg.Mul(linalg.Dense(s.mixing), s.sources)))
	if err != nil {
		return math.NaN()
	}
	return score.MSSE
}

// A trial is a kind of scene, and the score that a fit to it must stay under.
type trial struct {
	name  string
	kind  kind.Kind
	score func(scene, result) float64
	limit float64
	draw  func(rng *rand.Rand) scene
}

var drawnTrials = []trial{
	{"dyes that leak", kind.Fluorescence, worstLeak, 3, func(r *rand.Rand) scene {
		return mix(leaks(3, 0.4, r), dyes(3, 192, 70, 0.5, r), 192).counted(1, r)
	}},
	{"co-localised dyes that do not leak", kind.Fluorescence, worstLeak, 3, func(r *rand.Rand) scene {
		return mix(leaks(3, 0, r), dyes(3, 256, 120, 0.2, r), 256).counted(1, r)
	}},
	{"dyes with offsets, saturation and hot pixels", kind.Fluorescence, worstLeak, 3, func(r *rand.Rand) scene {
		return mix(leaks(4, 0.4, r), dyes(4, 256, 200, 0.5, r), 256).counted(1, r).raised(2, r, 100, 130, 80).flawed(4095, r)
	}},
	{"dyes with an offset and no background", kind.Fluorescence, worstLeak, 3, func(r *rand.Rand) scene {
		s := mix(leaks(3, 0.4, r), shaded(terrain(3, 160, 4, r), 160, r), 160)
		return s.each(func(_ int, v float64) float64 { return 400 * v }).counted(1, r).raised(2, r, 100)
	}},
	{"six dyes in 32 channels", kind.Fluorescence, worstLeak, 3, func(r *rand.Rand) scene {
		return mix(emissions(32, 6), dyes(6, 160, 100, 0.6, r), 160).counted(1, r).raised(1, r, 50)
	}},
	{"a dye in one pixel of two thousand", kind.Fluorescence, meanAngle, 2, func(r *rand.Rand) scene {
		sources := append(dyes(2, 600, 700, 0.7, r), make([]float64, 600*600))
		for range 4 {
			blob(sources, 600, 4, []float64{0, 0, 200}, r)
		}
		return mix(emissions(6, 3), sources, 600).raised(3, r, 0)
	}},
	{"terrain in 200 channels", kind.SpectralImage, meanAngle, 1, func(r *rand.Rand) scene {
		return mix(reflectances(200, 5, r), terrain(5, 64, 3, r), 64).noisy(30, r)
	}},
	{"a dark material in uneven light", kind.SpectralImage, meanAngle, 1.5, func(r *rand.Rand) scene {
		mixing := reflectances(60, 4, r)
		for _, row := range mixing {
			row[0] *= 0.1
		}
		return mix(mixing, shaded(terrain(4, 96, 3, r), 96, r), 96).noisy(35, r)
	}},
	{"fractions that are never pure", kind.SpectralImage, meanAngle, 1.5, func(r *rand.Rand) scene {
		return mix(reflectances(50, 4, r), fractions(4, 4000, 1, 0.8, r), 0).noisy(35, r)
	}},
	{"alike faces that are never absent", kind.Pictures, crosstalk, -25, func(r *rand.Rand) scene {
		faces, shape := synth.Portraits()
		return mix(portraitMixing, faces, shape[1]).noisy(50, r)
	}},
	{"independent textures that stay far from zero", kind.Pictures, crosstalk, -20, func(r *rand.Rand) scene {
		sources := synth.Fill(3, 128*128, func() float64 { return 100 })
		for i := range 1200 {
			amounts := make([]float64, 3)
			amounts[i%3] = 15 * r.NormFloat64()
			blob(sources, 128, 2+3*r.Float64(), amounts, r)
		}
		return mix(leaks(3, 0.5, r), sources, 128).noisy(50, r)
	}},
	{"well mixed fractions in uneven light", kind.SpectralImage, meanAngle, 4, func(r *rand.Rand) scene {
		return mix(leaks(3, 0.5, r), shaded(terrain(3, 128, 1, r), 128, r), 128).noisy(40, r)
	}},
	{"uniform sources, a signed mixing and no noise", kind.Pictures, crosstalk, -35, func(r *rand.Rand) scene {
		return mix(signed(4, 4, r), synth.Fill(4, 10000, r.Float64), 0)
	}},
	{"twelve uniform sources and slight noise", kind.Pictures, crosstalk, -25, func(r *rand.Rand) scene {
		return mix(signed(12, 12, r), synth.Fill(12, 20000, r.Float64), 0).noisy(80, r)
	}},
	{"sparse sources, a signed mixing and no noise", kind.Pictures, crosstalk, -60, func(r *rand.Rand) scene {
		return mix(signed(3, 3, r), sparse(3, 5000, 0.5, r), 0)
	}},
	{"samples in no order, with an offset and flaws", kind.Fluorescence, crosstalk, -25, func(r *rand.Rand) scene {
		return mix(leaks(3, 0.5, r), sparse(3, 20000, 0.5, r), 0).noisy(25, r).raised(0, r, 2).flawed(50, r)
	}},
	{"thirty samples", kind.Fluorescence, crosstalk, -20, func(r *rand.Rand) scene {
		return mix(leaks(3, 0.5, r), sparse(3, 30, 0.5, r), 0).noisy(40, r)
	}},
	{"dyes in one pixel of a hundred", kind.Fluorescence, worstLeak, 3, func(r *rand.Rand) scene {
		return mix(leaks(3, 0.4, r), dyes(3, 640, 36, 0.7, r), 640).counted(1, r).raised(3, r, 100)
	}},
}

var portraitMixing = samples.Matrix{{1.85, -0.48, -1.09, 0.81}, {-1.48, -0.14, 2.28, 0.27}, {2.06, 0.31, 0.23, 1.67}, {-0.28, 0.41, 1.11, -1.47}}

func (tr trial) run(t *testing.T, seed uint64) float64 {
	t.Helper()
	s := tr.draw(synth.Rand(seed))
	return tr.score(s, s.fit(t, tr.kind))
}

func (tr trial) check(t *testing.T) {
	t.Helper()
	if score := tr.run(t, 1); !(score < tr.limit) {
		t.Errorf("%s: the score is %.2f, and must be under %g", tr.name, score, tr.limit)
	}
}

func TestFitsDrawnScenes(t *testing.T) {
	for _, tr := range drawnTrials {
		t.Run(tr.name, tr.check)
	}
}

func TestFitsThirtySources(t *testing.T) {
	if testing.Short() {
		t.Skip("slow in WebAssembly")
	}
	trial{"thirty sources", kind.Pictures, crosstalk, -30, func(r *rand.Rand) scene {
		return mix(signed(45, 30, r), sparse(30, 2500, 0.6, r), 0).noisy(30, r)
	}}.check(t)
}

func TestStudyNonnegative(t *testing.T) {
	testkit.Study(t)
	const draws = 20
	for _, tr := range drawnTrials {
		var scores []float64
		for seed := range uint64(draws) {
			scores = append(scores, tr.run(t, seed))
		}
		slices.Sort(scores)
		t.Logf("%-48s median %7.2f, worst %7.2f, limit %g", tr.name, scores[draws/2], scores[draws-1], tr.limit)
		if !(scores[draws*9/10-1] < tr.limit) {
			t.Errorf("%s: more than one draw in ten is over the limit", tr.name)
		}
	}
}

func TestFitsPublicPictures(t *testing.T) {
	prints, printShape := testkit.GreyPictures(t, "fingerprints/source-*")
	rounded, _ := testkit.GreyPictures(t, "fingerprints/mixed-8bit-*")
	faces, faceShape := testkit.GreyPictures(t, "portraits/source-*")
	for _, tr := range []trial{
		{"prints", kind.Pictures, crosstalk, -42, func(*rand.Rand) scene {
			return scene{samples.Matrix{{6, 3, 1}, {2, 5, 3}, {3, 1, 6}}, prints, rounded, printShape[1]}
		}},
		{"portraits", kind.Pictures, crosstalk, -26, func(*rand.Rand) scene { return mix(portraitMixing, faces, faceShape[1]) }},
		{"noisy portraits", kind.Pictures, crosstalk, -22, func(r *rand.Rand) scene { return mix(portraitMixing, faces, faceShape[1]).noisy(20, r) }},
	} {
		tr.check(t)
	}
}

func TestTakesTwoLayersFromPublicShotsThroughGlass(t *testing.T) {
	shots, shape := testkit.GreyPictures(t, "reflection/polariser-*")
	r := scene{mixed: shots, width: shape[1]}.fitWith(t, separate.Options{Kind: kind.Pictures})
	// The scene is hardly polarised, so it is about as bright in every shot. The reflection is not.
	if len(r.Columns) != 2 || slices.Min(r.Columns[0]) < 0.75 || slices.Min(r.Columns[1]) > 0.3 || slices.Min(r.Columns[1]) < 0 {
		t.Errorf("the columns are %.2f", r.Columns)
	}
}

func TestRemovesOnlyTheProvedLeaksOfPublicCells(t *testing.T) {
	cells, shape := testkit.GreyPictures(t, "cells/source-*")
	s := mix(samples.Matrix{{1, 0.25, 0.05}, {0.35, 1, 0.3}, {0.1, 0.4, 1}}, cells, shape[1]).counted(10, synth.Rand(2))
	r := s.fit(t, kind.Fluorescence)
	// The second dye is only where the first is too, so its leak into that channel cannot be proved.
	if second := r.Report.Sources[1]; second.Determined || r.Model.Mixing[0][1] != 0 || second.High[0] < 0.25 {
		t.Errorf("the second dye has the column %.2f, and %+v", r.Columns[1], second)
	}
	unmixing, _ := linalg.Inverse(r.Model.Mixing)
	if left := linalg.Product(unmixing, s.mixing)[1]; math.Abs(left[0]) > 0.01 || math.Abs(left[2]) > 0.01 {
		t.Errorf("the second dye comes out as %.3f of the three", left)
	}
}
