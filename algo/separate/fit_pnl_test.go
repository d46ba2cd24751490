package separate_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"unblend/algo/fault"
	"unblend/algo/internal/testkit"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

var (
	byPNL      = separate.Options{Method: "pnl"}
	sourceLaws = []func(*rand.Rand) func() float64{synth.Uniform, synth.Laplace}
	criteria   = []separate.Criterion{separate.Reduced, separate.MutualInformation, separate.Quadratic}
)

// bentProblem follows the recipe of the benchmark's baseline.
func bentProblem(n, count int, law func(*rand.Rand) func() float64, seed int) (sources, mixed samples.Matrix) {
	rng := synth.Rand(uint64(seed))
	sources = synth.Fill(n, count, law(rng))
	return sources, synth.Bend(synth.Mix(synth.CrosstalkMixing(n, rng), sources), seed)
}

// centredError separates x, and returns the centred M-SSE with the fit.
func centredError(t *testing.T, sources, x samples.Matrix, o separate.Options) (float64, separate.Fitted) {
	t.Helper()
	found, fitted, err := separate.Separate(separate.Data{Samples: x}, o)
	if err != nil {
		t.Fatal(err)
	}
	score, err := metric.CentredMSSE(sources, found)
	if err != nil || len(found) != len(sources) {
		t.Fatalf("%d sources, want %d (%v)", len(found), len(sources), err)
	}
	return score.MSSE, fitted
}

func warnsOf(fitted separate.Fitted, code string) bool {
	return slices.ContainsFunc(fitted.Report.Warnings, func(w separate.Warning) bool { return w.Code == code })
}

// tryBentProblems holds each setting to the baseline's median over twelve seeds, and the other criteria to −20 dB.
func tryBentProblems(t *testing.T, mostSources, seeds int, criterion separate.Criterion) {
	baseline := [][2]float64{{-30.5, -25.9}, {-36.4, -27.3}, {-41.2, -31.5}}
	for n := 2; n <= mostSources; n++ {
		for i, law := range sourceLaws {
			var scores []float64
			for seed := range seeds {
				sources, mixed := bentProblem(n, 5000<<(n-2), law, seed)
				score, _ := centredError(t, sources, mixed, separate.Options{Method: "pnl", Criterion: criterion})
				scores = append(scores, score)
			}
			slices.Sort(scores)
			median, mostly, worst := scores[seeds/2], scores[seeds*9/10], scores[seeds-1]
			t.Logf("%s, %d %s sources: median %.1f, 90%% %.1f, worst %.1f dB", criterion, n, []string{"uniform", "Laplace"}[i], median, mostly, worst)
			if median > -20 || (criterion == separate.Reduced && (median > baseline[n-2][i] || mostly > -20 || worst > -15)) {
				t.Fail()
			}
		}
	}
}

func TestPNLBeatsTheBaseline(t *testing.T) { tryBentProblems(t, 3, 7, separate.Reduced) }

func TestPNLByTheOtherCriteria(t *testing.T) {
	for _, criterion := range criteria[1:] {
		tryBentProblems(t, 2, 3, criterion)
	}
}

func TestStudyPNL(t *testing.T) {
	testkit.Study(t)
	tryBentProblems(t, 4, 50, separate.Reduced)
	for _, criterion := range criteria[1:] {
		tryBentProblems(t, 3, 50, criterion)
	}
}

func TestPNLLearnsTheSensorsCurves(t *testing.T) {
	rng := synth.Rand(1)
	sources := synth.Fill(3, 10_000, synth.Uniform(rng))
	straight := synth.Mix(synth.CrosstalkMixing(3, rng), sources)
	mixed := samples.ReadAll(straight)
	synth.Bend(mixed[:2], 0)
	_, fitted := centredError(t, sources, mixed, byPNL)
	if !fitted.Report.Converged || len(fitted.Report.Warnings) > 0 {
		t.Errorf("%+v", fitted.Report)
	}
	for c, curve := range fitted.Model.Curves.Splines {
		curve.Apply(mixed[c])
		if got := stat.Correlation(mixed[c], straight[c], nil); got < 0.9995 {
			t.Errorf("channel %d correlates with the truth by %.5f", c+1, got)
		}
	}
	if !floats.EqualApprox(mixed[2], straight[2], 1e-9) {
		t.Error("the linear channel was given a curve")
	}
}

func TestPNLModelAppliesToNewSamples(t *testing.T) {
	sources, mixed := bentProblem(2, 12_000, synth.Uniform, 1)
	_, fitted := centredError(t, sources.Slice(0, 6000), mixed.Slice(0, 6000), byPNL)
	later := applied(t, fitted.Model, separate.Data{Samples: mixed.Slice(6000, 12_000)})
	if score, err := metric.CentredMSSE(sources.Slice(6000, 12_000), later); err != nil || score.MSSE > -28 {
		t.Errorf("%.1f dB (%v)", score.MSSE, err)
	}
	// Far outside the fitted range the curves are lines, so equal steps give equal changes.
	for _, source := range applied(t, fitted.Model, separate.Data{Samples: samples.Matrix{{100, 200, 300}, {-5, -10, -15}}}) {
		if first, second := source[1]-source[0], source[2]-source[1]; first == 0 || !(math.Abs(second/first-1) < 1e-9) {
			t.Errorf("got %g", source)
		}
	}
}

func tryLinearMixtures(t *testing.T, seeds int) {
	for seed := range seeds {
		rng := synth.Rand(uint64(seed))
		n := 2 + seed%3
		sources := synth.Fill(n, 4000, pick(rng, synth.Uniform(rng), synth.Laplace(rng), rng.ExpFloat64))
		mixed := sources
		if seed%5 > 0 {
			mixed = synth.Mix(synth.CrosstalkMixing(n, rng), sources)
		}
		if score, fitted := centredError(t, sources, mixed, byPNL); fitted.Model.Curves.Kind != separate.LinearCurves || score > -25 {
			t.Errorf("seed %d: %s curves, %.1f dB", seed, fitted.Model.Curves.Kind, score)
		}
	}
}

func TestPNLInventsNoCurves(t *testing.T) { tryLinearMixtures(t, 10) }

func TestStudyPNLOnLinearMixtures(t *testing.T) {
	testkit.Study(t)
	tryLinearMixtures(t, 200)
}

func TestPNLOnRealSensors(t *testing.T) {
	levels := func(change func(v, low, high float64) float64, share float64) func(samples.Matrix) {
		return func(x samples.Matrix) {
			for _, row := range x {
				low, high := samples.Quantile(row, share), samples.Quantile(row, 1-share)
				for i, v := range row {
					row[i] = change(v, low, high)
				}
			}
		}
	}
	for name, spoil := range map[string]func(samples.Matrix){
		"rounded to 8 bits": levels(func(v, low, high float64) float64 { return math.Round(255 * (v - low) / (high - low)) }, 0),
		"clipped":           levels(func(v, low, high float64) float64 { return min(max(v, low), high) }, 0.02),
		"on a large offset": levels(func(v, _, _ float64) float64 { return 1e6 + v }, 0),
		"noisy":             func(x samples.Matrix) { synth.AddNoise(x, 50, synth.Rand(1)) },
		"with gaps":         func(x samples.Matrix) { copy(x[1][100:], slices.Repeat([]float64{math.NaN()}, 500)) },
	} {
		sources, mixed := bentProblem(3, 6000, synth.Uniform, 2)
		spoil(mixed)
		if score, _ := centredError(t, sources, mixed, byPNL); score > -22 {
			t.Errorf("%s: %.1f dB", name, score)
		}
	}
}

func TestPNLSeesCurvesThatTheTestMisses(t *testing.T) {
	for seed := range uint64(4) {
		rng := synth.Rand(seed)
		sources := synth.Fill(2, 5000, synth.Laplace(rng))
		mixed := changed(synth.Mix(synth.CrosstalkMixing(2, rng), sources), func(v float64) float64 { return math.Tanh(v / 5) })
		linear, _ := centredError(t, sources, mixed, separate.Options{Method: "fastica"})
		if score, _ := centredError(t, sources, mixed, byPNL); score > linear-5 {
			t.Errorf("seed %d: %.1f dB, and FastICA %.1f", seed, score, linear)
		}
	}
}

func TestPNLCountsTheSourcesInMoreChannels(t *testing.T) {
	for seed, law := range sourceLaws {
		rng := synth.Rand(uint64(seed))
		sources := synth.Fill(2+seed, 8000, law(rng))
		if score, _ := centredError(t, sources, synth.Bend(synth.Mix(synth.GaussianMixing(5, 2+seed, rng), sources), 0), byPNL); score > -25 {
			t.Errorf("seed %d: %.1f dB", seed, score)
		}
	}
}

func TestAutoLearnsCurves(t *testing.T) {
	for seed := range 4 {
		sources, mixed := bentProblem(3, 5000, sourceLaws[seed%2], seed)
		if score, fitted := centredError(t, sources, mixed, separate.Options{}); score > -20 || !strings.Contains(fitted.Report.Reason, "curve") {
			t.Errorf("seed %d: %.1f dB. %s", seed, score, fitted.Report.Reason)
		}
	}
}

func TestPNLRefusals(t *testing.T) {
	_, mixed := bentProblem(2, 1000, synth.Uniform, 0)
	for _, c := range []struct {
		x       samples.Matrix
		options separate.Options
		code    fault.Code
		says    string
	}{
		{mixed.Slice(0, 50), byPNL, fault.TooFewSamples, "at least 200"},
		{mixed, separate.Options{Method: "pnl", Sources: 1}, fault.RankDeficient, "two sources"},
		{mixed, separate.Options{Method: "pnl", Transfer: separate.SRGB}, fault.BadOption, "transfer"},
		{samples.Matrix{mixed[0], make([]float64, 1000)}, byPNL, fault.RankDeficient, "everywhere"},
	} {
		if _, err := separate.Fit(separate.Data{Samples: c.x}, c.options, nil); fault.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %s", err, c.code)
		}
	}
}

// A shifted copy of a periodic signal is as dependent as the signal, so the test that allows for neighbours sees nothing.
func TestPNLSeparatesPeriodicWaves(t *testing.T) {
	sources := samples.NewMatrix(2, 5000)
	for i := range sources[0] {
		sources[0][i], sources[1][i] = math.Sin(0.137*float64(i)), math.Mod(0.0313*float64(i), 2)-1
	}
	mixed := synth.Bend(synth.Mix(synth.CrosstalkMixing(2, synth.Rand(1)), sources), 0)
	for _, o := range []separate.Options{byPNL, {}} {
		if score, _ := centredError(t, sources, mixed, o); score > -20 {
			t.Errorf("%q: %.1f dB", o.Method, score)
		}
	}
}

// Most of the random inputs that every method gets are too short for curves.
func tryLongerRandomInputs(t *testing.T, count uint64) {
	for seed := range count {
		rng := synth.Rand(seed)
		n := 2 + rng.IntN(2)
		law := pick(rng, synth.Uniform(rng), synth.Laplace(rng), rng.NormFloat64, func() float64 { return float64(rng.IntN(2)) },
			func() float64 { return float64(rng.IntN(50) / 49) }, func() float64 { return rng.NormFloat64() / rng.NormFloat64() })
		x := synth.Mix(synth.GaussianMixing(n+rng.IntN(3), n, rng), synth.Fill(n, pick(rng, 300, 700), law))
		for _, row := range synth.Bend(x, rng.IntN(4)) {
			changed(samples.Matrix{row}, pick(rng, math.Cbrt, math.Round, math.Abs, math.Sinh, math.Atan,
				func(v float64) float64 { return 1e9 + v }, func(v float64) float64 { return max(v, 0.5) }))
		}
		pick(rng, x...)[rng.IntN(300)] = pick(rng, math.NaN(), 0, -1e6, 1e30)
		options := separate.Options{Method: "pnl", Sources: pick(rng, 0, n), Criterion: pick(rng, criteria...)}
		sources, fitted, err := separate.Separate(separate.Data{Samples: x}, pick(rng, options, options, separate.Options{}))
		if err == nil {
			_, err = json.Marshal(fitted)
		}
		if code := fault.CodeOf(err); code == fault.Internal || code == fault.BadModel || (err == nil && !explained(x, sources)) {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestPNLGivesSourcesOrACodedError(t *testing.T) { tryLongerRandomInputs(t, 30) }

func TestStudyRandomBentInputs(t *testing.T) {
	testkit.Study(t)
	tryLongerRandomInputs(t, 1000)
}

func TestPNLGainsFromLongRecordings(t *testing.T) {
	sources, mixed := bentProblem(2, 150_000, synth.Laplace, 0)
	if score, _ := centredError(t, sources, mixed, byPNL); score > -35 {
		t.Errorf("%.1f dB", score)
	}
}

// Two sine waves, and two exponential sources, each have a second separation that is nearly as independent.
func TestPNLFindsOrReportsTheSecondSeparationOfTwoSources(t *testing.T) {
	sines := func(rng *rand.Rand) samples.Matrix {
		sources := samples.NewMatrix(2, 5000)
		for _, row := range sources {
			speed, phase := 0.02+0.3*rng.Float64(), 6*rng.Float64()
			for i := range row {
				row[i] = math.Sqrt2 * math.Sin(speed*float64(i)+phase)
			}
		}
		return sources
	}
	exponentials := func(rng *rand.Rand) samples.Matrix {
		return synth.Fill(2, 5000, func() float64 { return rng.ExpFloat64() - 1 })
	}
	for name, draw := range map[string]func(*rand.Rand) samples.Matrix{"sines": sines, "exponentials": exponentials} {
		const seeds = 8
		wrong := 0
		// The further seeds are hard ones, on which the search finds only the second separation, or no curves.
		for _, seed := range []int{0, 1, 2, 3, 4, 5, 6, 7, 44, 83, 134} {
			rng := synth.Rand(uint64(seed))
			sources := draw(rng)
			mixed := synth.Bend(synth.Mix(synth.CrosstalkMixing(2, rng), sources), seed)
			score, fitted := centredError(t, sources, mixed, separate.Options{Method: "pnl", Sources: 2})
			if score > -12 && seed < seeds {
				wrong++
			}
			if score > -12 && !warnsOf(fitted, "ambiguous-curves") && !warnsOf(fitted, "dependent-sources") {
				t.Errorf("%s, seed %d: %.1f dB, with %+v", name, seed, score, fitted.Report.Warnings)
			}
		}
		if wrong > seeds/4 {
			t.Errorf("%s: %d of %d are wrong", name, wrong, seeds)
		}
	}
}
