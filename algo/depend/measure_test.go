package depend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/depend"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func TestExactSumsMatchTheFormulas(t *testing.T) {
	testkit.Check(t, func(r *rapid.T) {
		variables, count := rapid.IntRange(2, 6).Draw(r, "variables"), rapid.IntRange(5, 70).Draw(r, "count")
		y := laws[rapid.IntRange(0, 4).Draw(r, "law")].sample(variables, count, 0.5, synth.Rand(rapid.Uint64().Draw(r, "seed")))
		k, h := rapid.SampledFrom(kernels).Draw(r, "kernel"), rapid.Float64Range(0.05, 3).Draw(r, "bandwidth")
		got, want := measureOf(t, y, nil, depend.Options{Kernel: k, Bandwidth: h, Exact: true}).Value, naiveQuadratic(y, k, h)
		if !near(got, want, 1e-10*want) {
			r.Fatalf("Q̂ is %g, want %g", got, want)
		}
		got = measureOf(t, y, nil, depend.Options{Measure: depend.MutualInformation, Bandwidth: h, Exact: true}).Value
		if want := naiveInformation(y, h); !near(got, want, 1e-10) {
			r.Fatalf("Î is %g, want %g", got, want)
		}
	})
}

// The reference is hyppo's dHsic(gamma=1).statistic of the same values, standardised.
func TestExactIsHalfOfDHSIC(t *testing.T) {
	y := samples.NewMatrix(3, 1200)
	for i := range y[0] {
		x := float64(i)
		y[0][i], y[1][i], y[2][i] = math.Sin(x), math.Sin(x)*math.Cos(3.3*x), math.Mod(x*x, 17)
	}
	if got, want := measureOf(t, y, nil, depend.Options{Exact: true}).Value, 0.006075707787905671/2; !near(got, want, 1e-10*want) {
		t.Errorf("got %.15g, want %.15g", got, want)
	}
}

// checkAccuracy compares the default estimate of Q̂ with the exact one.
func checkAccuracy(t *testing.T, l law, variables, count int, o depend.Options) (relative float64) {
	t.Helper()
	y := l.sample(variables, count, 0.5, synth.Rand(1))
	got := measureOf(t, y, nil, o).Value
	o.Exact = true
	relative, tolerance := math.Abs(got/measureOf(t, y, nil, o).Value-1), 0.02
	if variables <= 3 {
		tolerance = 0.001
	}
	if !(relative <= tolerance) {
		t.Errorf("%d %s variables, %s kernel at %g: off by %.2g%%", variables, l.name, o.Kernel, o.Bandwidth, 100*relative)
	}
	return relative
}

func TestDefaultIsCloseToExact(t *testing.T) {
	for i, l := range laws {
		for j, variables := range []int{2, 3, 8} {
			if testing.Short() && i%3 != j {
				continue
			}
			checkAccuracy(t, l, variables, 1500, depend.Options{Kernel: kernels[(i+j)%2], Bandwidth: []float64{5, 1, 0.3}[i*j%3]})
		}
	}
	checkAccuracy(t, laws[7], 8, 1500, depend.Options{Bandwidth: 5})
}

func TestStudyAccuracy(t *testing.T) {
	testkit.Study(t)
	for _, variables := range []int{2, 3, 5, 8} {
		for _, k := range kernels {
			t.Run(fmt.Sprintf("K=%d/%s", variables, k), func(t *testing.T) {
				worst := 0.0
				for _, l := range laws {
					for _, h := range []float64{0.5, 1, 3} {
						worst = max(worst, checkAccuracy(t, l, variables, 10_000, depend.Options{Kernel: k, Bandwidth: h}))
					}
				}
				t.Logf("%s: at worst %.2g%%", t.Name(), 100*worst)
			})
		}
	}
}

func TestLongDataMatchTheClosedForm(t *testing.T) {
	for _, variables := range []int{2, 3, 6} {
		got, want := measureOf(t, normal.sample(variables, 70_000, 0.6, synth.Rand(1)), nil, depend.Options{}), normalQuadratic(variables, 0.6)
		if !near(got.Value, want, 3*got.StandardError) || got.StandardError > 0.03*want || len(got.Warnings) > 0 {
			t.Errorf("%d variables: got %+v, want %g", variables, got, want)
		}
	}
}

// pairedQuadratic is Q, with the Gaussian kernel, of normal variables in independent pairs of this correlation.
func pairedQuadratic(variables int, correlation, bandwidth float64) float64 {
	s := 4 / (bandwidth * bandwidth)
	term := func(r float64) float64 { return math.Pow((1+s)*(1+s)-s*s*r*r, -float64(variables)/4) }
	return (term(correlation) + term(0) - 2*term(correlation/2)) / 2
}

func TestDependenceShowsInManyChannels(t *testing.T) {
	const count, correlation = 1000, 0.96
	for _, k := range kernels {
		for _, variables := range []int{4, 6, 8, 24, 64} {
			y, o := normal.sample(variables, count, 0, synth.Rand(1)), depend.Options{Kernel: k}
			independent := measureOf(t, y, nil, o)
			for first := 0; first < variables; first += 2 {
				correlated(y[first:first+2], correlation)
			}
			paired := measureOf(t, y, nil, o)
			if paired.Value < 4*independent.Value || paired.Interval[0] <= independent.Interval[1] || len(paired.Warnings) > 0 {
				t.Errorf("%d variables, %s kernel: pairs give %+v, and independent variables %+v", variables, k, paired, independent)
			}
			want := pairedQuadratic(variables, correlation, paired.Bandwidth)
			if k == depend.Gaussian && !near(paired.Value-independent.Value, want, 0.15*want) {
				t.Errorf("%d variables: got %g above %g, want %g", variables, paired.Value, independent.Value, want)
			}
		}
	}
}

func TestTooNarrowABandwidthIsFlagged(t *testing.T) {
	got := measureOf(t, normal.sample(24, 1000, 0.5, synth.Rand(1)), nil, depend.Options{Bandwidth: 1})
	if !slices.Contains(codes(got.Warnings), "unresolved") {
		t.Errorf("got %+v", got)
	}
}

func TestIntervalsCover(t *testing.T) {
	checkShare(t, 400, 0.92, 0.98, func(rng *rand.Rand) bool {
		return covers(t, normal.sample(2, 500, 0.7, rng), nil, depend.Options{}, normalQuadratic(2, 0.7))
	})
	x := walk(5000, 0.9)
	checkShare(t, 100, 0.88, 0.99, func(rng *rand.Rand) bool {
		return covers(t, correlated(x.sample(2, rng), 0.7), x.shape, depend.Options{}, normalQuadratic(2, 0.7))
	})
}

func TestInformationMatchesItsSums(t *testing.T) {
	for i, l := range laws {
		for _, variables := range []int{2, 3, 4} {
			y, o := l.sample(variables, 1500, 0.5, synth.Rand(1)), depend.Options{Measure: depend.MutualInformation}
			if variables > 3 || i%2 == 1 || l.name == "Cauchy" {
				o.Bandwidth = 0.4
			}
			got := measureOf(t, y, nil, o)
			o.Bandwidth, o.Exact = got.Bandwidth, true
			if want := measureOf(t, y, nil, o).Value; !near(got.Value, want, 0.002) {
				t.Errorf("%d %s variables: got %g, want %g", variables, l.name, got.Value, want)
			}
		}
	}
}

func TestInformationOfNormalVariables(t *testing.T) {
	for _, c := range []struct {
		variables, count int
		shared           float64
	}{
		{2, 100_000, 0}, {2, 100_000, 0.3}, {2, 100_000, 0.8}, {2, 100_000, 0.99}, {3, 100_000, 0.3}, {3, 100_000, 0.8},
		{4, 20_000, 0.8}, {8, 20_000, 0}, {8, 20_000, 0.5},
	} {
		others := float64(c.variables - 1)
		want := -(others*math.Log(1-c.shared) + math.Log(1+others*c.shared)) / 2
		got := measureOf(t, normal.sample(c.variables, c.count, c.shared, synth.Rand(1)), nil, depend.Options{Measure: depend.MutualInformation})
		t.Logf("%+v: %.4f nats against %.4f", c, got.Value, want)
		if !near(got.Value, want, 0.05) || len(got.Warnings) > 0 {
			t.Errorf("%+v: got %+v, want %g", c, got, want)
		}
	}
}

func TestInformationIgnoresHeavyTails(t *testing.T) {
	for name, stretch := range map[string]func(float64) float64{
		"log-normal": func(v float64) float64 { return math.Exp(1.5 * v) },
		"Cauchy":     func(v float64) float64 { return math.Tan(math.Pi / 2 * math.Erf(v/math.Sqrt2)) },
	} {
		y := samples.Map(normal.sample(2, 100_000, 0.8, synth.Rand(1)), func(_ int, values []float64) {
			for i, v := range values {
				values[i] = stretch(v)
			}
		})
		if got := measureOf(t, y, nil, depend.Options{Measure: depend.MutualInformation}); !near(got.Value, -math.Log(1-0.64)/2, 0.05) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestInformationOfManyVariablesSeesMoreThanCorrelation(t *testing.T) {
	y := normal.sample(5, 4000, 0, synth.Rand(1))
	for i, v := range y[0] {
		y[1][i] = v*v + 0.3*y[1][i]
	}
	if got := measureOf(t, y, nil, depend.Options{Measure: depend.MutualInformation}).Value; got < 0.15 {
		t.Errorf("a parabola has only %g nats", got)
	}
}

func TestOrderAndUnitsDoNotMatter(t *testing.T) {
	testkit.Check(t, func(r *rapid.T) {
		y := laws[rapid.IntRange(0, 2).Draw(r, "law")].sample(2, 1000, 0.5, synth.Rand(rapid.Uint64().Draw(r, "seed")))
		o := depend.Options{Measure: rapid.SampledFrom([]depend.MeasureName{depend.QuadraticDependence, depend.MutualInformation}).Draw(r, "measure")}
		want := measureOf(t, y, nil, o).Value
		for _, row := range y {
			scale := math.Pow(10, rapid.Float64Range(-300, 300).Draw(r, "exponent"))
			kernel.Affine(row, row, scale, scale*rapid.Float64Range(-1e6, 1e6).Draw(r, "offset"))
		}
		slices.Reverse(y)
		if got := measureOf(t, y, nil, o).Value; !near(got, want, 1e-4*want) {
			r.Fatalf("got %g, want %g", got, want)
		}
	})
}
