package depend_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"unblend/algo/depend"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// naiveLaw returns E and V of section 2.2.3 for two variables.
func naiveLaw(y samples.Matrix, k depend.Kernel, h float64) (e, v float64) {
	e, v = 0.5, 0.5
	for _, row := range y {
		squares, m := naiveMeans(samples.Matrix{row, row}, k, h)
		a, b, c := meanOf(m[0], itself), meanOf(squares, itself), meanOf(m[0], func(x float64) float64 { return x * x })
		e, v = e*(naiveKernel(k, 0)-a), v*(b-2*c+a*a)
	}
	return e, v
}

func TestLawIsThePapers(t *testing.T) {
	y := laws[1].sample(2, 1200, 0.03, synth.Rand(1))
	for _, k := range kernels {
		got := verdictOf(t, y, nil, depend.TestOptions{Kernel: k, Bandwidth: 1.5})
		e, v := naiveLaw(y, k, 1.5)
		tail := func(statistic float64) float64 { return mathext.GammaIncRegComp(e*e/v, statistic*e/v) }
		statistic := 1200 * naiveQuadratic(y, k, 1.5)
		if got.Method != depend.Law || !near(got.Statistic, statistic, 1e-3*statistic) ||
			!near(got.PValue, tail(statistic), 0.003) || !near(tail(got.Threshold), 0.05, 0.001) {
			t.Errorf("got %+v, want the statistic %g and p = %g", got, statistic, tail(statistic))
		}
	}
}

func TestPermutationsAgreeWithTheLaw(t *testing.T) {
	for _, size := range [][2]int{{2, 220}, {4, 220}, {2, 1000}} {
		y, o := normal.sample(size[0], size[1], 0.03, synth.Rand(2)), depend.TestOptions{Bandwidth: 1.5}
		want := verdictOf(t, y, nil, o)
		o.Permutations = 499
		got := verdictOf(t, y, nil, o)
		if got.Method != depend.Permutation || !near(got.PValue, want.PValue, 0.07) || !near(got.Statistic, want.Statistic, 0.005*want.Statistic) ||
			!near(got.Threshold, want.Threshold, 0.12*want.Threshold) || !near(500*got.PValue, math.Round(500*got.PValue), 1e-9) {
			t.Errorf("got %+v, want nearly %+v", got, want)
		}
		if again := verdictOf(t, y, nil, o); !reflect.DeepEqual(got, again) {
			t.Errorf("the same seed gave %+v and then %+v", got, again)
		}
	}
}

func TestFewSamplesArePermuted(t *testing.T) {
	got := verdictOf(t, normal.sample(5, 50, 0.9, synth.Rand(1)), nil, depend.TestOptions{})
	if got.Method != depend.Permutation || got.Permutations != 999 || got.PValue != 0.001 {
		t.Errorf("got %+v", got)
	}
}

func TestLevel(t *testing.T) {
	checkShare(t, 2000, 0.035, 0.065, func(rng *rand.Rand) bool {
		return rejects(t, normal.sample(2, 300, 0, rng), nil, depend.TestOptions{}, rng)
	})
	if testing.Short() {
		return
	}
	for _, c := range []struct {
		law              law
		variables, count int
		options          depend.TestOptions
	}{
		{laws[5], 2, 500, depend.TestOptions{Kernel: depend.Cauchy}},
		{laws[1], 5, 200, depend.TestOptions{}},
		{laws[4], 3, 40, depend.TestOptions{Permutations: 99}},
	} {
		// With 400 draws, a true 5% lies within these bounds 99 times in 100.
		checkShare(t, 400, 0.025, 0.08, func(rng *rand.Rand) bool {
			return rejects(t, c.law.sample(c.variables, c.count, 0, rng), nil, c.options, rng)
		})
	}
}

func TestPowerPredictsTheShareRejected(t *testing.T) {
	const draws = 300
	var power, rejected float64
	for seed := range uint64(draws) {
		v := verdictOf(t, normal.sample(2, 400, 0.2, synth.Rand(seed)), nil, depend.TestOptions{Bandwidth: 1})
		power += v.Power / draws
		if v.PValue <= 0.05 {
			rejected += 1. / draws
		}
	}
	if !near(power, rejected, 0.15) || rejected < 0.6 || rejected > 0.97 {
		t.Errorf("the power is %g, and the share rejected %g", power, rejected)
	}
}

func TestBandwidthSuitsTheDependence(t *testing.T) {
	y := laws[1].sample(2, 1000, 0, synth.Rand(1))
	for i, v := range y[0] {
		y[1][i] += math.Sin(45 * v)
	}
	fixed, fine := verdictOf(t, y, nil, depend.TestOptions{Bandwidth: 1}), verdictOf(t, y, nil, depend.TestOptions{})
	if fine.Bandwidth >= 1 || fine.PValue > 1e-6*fixed.PValue {
		t.Errorf("a fine ripple gave %+v, and at bandwidth 1 %+v", fine, fixed)
	}
	if smooth := verdictOf(t, normal.sample(2, 1000, 0.2, synth.Rand(1)), nil, depend.TestOptions{}); smooth.Bandwidth <= 1 {
		t.Errorf("a weak correlation gave %+v", smooth)
	}
}

func TestAnOutlierHidesNothing(t *testing.T) {
	y := normal.sample(2, 5000, 0.6, synth.Rand(1))
	y[0][7] = 1e200
	information := measureOf(t, y, nil, depend.Options{Measure: depend.MutualInformation})
	if got := verdictOf(t, y, nil, depend.TestOptions{}); got.PValue > 1e-50 || !near(information.Value, -math.Log(1-0.36)/2, 0.05) {
		t.Errorf("got %+v and %+v", got, information)
	}
}

func TestManyVariablesAreTestedJointlyAndInPairs(t *testing.T) {
	// Any two of these are independent.
	y := normal.sample(5, 20_000, 0, synth.Rand(1))
	for i := range y[0] {
		y[2][i] = math.Copysign(y[2][i], y[0][i]*y[1][i])
	}
	if got := verdictOf(t, y, nil, depend.TestOptions{}); got.Pairwise || got.PValue > 1e-9 {
		t.Errorf("a triple gave %+v", got)
	}
	y = normal.sample(5, 20_000, 0, synth.Rand(2))
	floats.AddScaled(y[3], 0.06, y[4])
	if got := verdictOf(t, y, nil, depend.TestOptions{}); !got.Pairwise || got.Samples != 20_000 || got.PValue > 1e-3 {
		t.Errorf("one weak pair gave %+v", got)
	}
}

func TestAlikeNeighboursDoNotPassForDependence(t *testing.T) {
	for _, x := range []texture{image(32, 3), walk(500, 0.95)} {
		checkShare(t, 60, 0, 0.1, func(rng *rand.Rand) bool {
			return rejects(t, x.sample(2, rng), x.shape, depend.TestOptions{Permutations: 39}, rng)
		})
		checkShare(t, 20, 0.7, 1, func(rng *rand.Rand) bool {
			return rejects(t, x.sample(2, rng), x.shape, depend.TestOptions{Method: depend.Law}, rng)
		})
	}
}

func TestDependenceIsFoundAmongAlikeNeighbours(t *testing.T) {
	for _, x := range []texture{image(64, 2), image(64, 2).masked(), image(280, 6), walk(1000, 0.9), walk(200_000, 0.4)} {
		got := verdictOf(t, correlated(x.sample(3, synth.Rand(1)), 0.8), x.shape, depend.TestOptions{Permutations: 19})
		if got.PValue > 0.05 || !slices.Contains(codes(got.Warnings), "alike-neighbours") {
			t.Errorf("%s: got %+v", x.name, got)
		}
	}
}

func TestManyVariablesAreNotAlikeByChance(t *testing.T) {
	if got := verdictOf(t, normal.sample(depend.MaxVariables, 1000, 0, synth.Rand(3)), nil, depend.TestOptions{}); got.Method != depend.Law {
		t.Errorf("got %+v", got)
	}
}

func TestSortedSamplesAreNotASeries(t *testing.T) {
	for name, f := range map[string]func(x, noise float64) float64{
		"line":        func(x, noise float64) float64 { return x + noise },
		"faint noise": func(x, noise float64) float64 { return math.Sin(2*x) + 0.1*noise },
		"no noise":    func(x, _ float64) float64 { return x * x },
		"step":        func(x, noise float64) float64 { return math.Copysign(3, x-0.3) + noise },
		"spread":      func(x, noise float64) float64 { return math.Exp(x/2) * noise },
	} {
		y := normal.sample(2, 500, 0, synth.Rand(1))
		slices.Sort(y[0])
		for i, x := range y[0] {
			y[1][i] = f(x, y[1][i])
		}
		if got := verdictOf(t, y, nil, depend.TestOptions{}); got.PValue > 1e-10 || !slices.Contains(codes(got.Warnings), "sorted") {
			t.Errorf("%s: got %+v", name, got)
		}
		if got := verdictOf(t, y, nil, depend.TestOptions{Series: true, Permutations: 19}); got.Method != depend.Shift {
			t.Errorf("%s, as a series: got %+v", name, got)
		}
	}
}

// rising draws a series whose steps are all upwards.
func rising(count int, rng *rand.Rand) []float64 {
	steps := synth.Fill(1, count, rng.ExpFloat64)[0]
	return floats.CumSum(steps, steps)
}

func TestARisingSeriesDoesNotDependOnAnUnrelatedOne(t *testing.T) {
	for _, other := range []texture{walk(500, 1), walk(500, 0.9)} {
		checkShare(t, 50, 0, 0.1, func(rng *rand.Rand) bool {
			y := samples.Matrix{rising(500, rng), other.draw(rng)}
			if rng.IntN(2) == 0 {
				slices.Reverse(y)
			}
			return rejects(t, y, nil, depend.TestOptions{Permutations: 19}, rng)
		})
	}
}

func TestQuickLooksFindThePair(t *testing.T) {
	y := laws[1].sample(4, 10_000, 0, synth.Rand(1))
	if observed, expected, p := depend.TestPairs(y, 1); p < 0.01 || !near(observed, expected, expected/2) || depend.Strongest(y).Dependent() {
		t.Errorf("independent variables gave %g against %g, p = %g, and %+v", observed, expected, p, depend.Strongest(y))
	}
	floats.AddScaled(y[3], 0.3, y[1])
	if _, _, p := depend.TestPairs(y, 1); !(p < 1e-9) {
		t.Errorf("p = %g", p)
	}
	clear(y[0])
	if got := depend.Strongest(y); !got.Dependent() || got.First != 1 || got.Second != 3 {
		t.Errorf("got %+v", got)
	}
	if got := depend.Strongest(samples.Matrix{y[1], y[1]}); !near(got.Strength, 1, 0.01) {
		t.Errorf("a copy gave %+v", got)
	}
}
