package separate_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"unblend/algo/kind"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

func changed(x samples.Matrix, change func(float64) float64) samples.Matrix {
	for _, row := range x {
		for t, v := range row {
			row[t] = change(v)
		}
	}
	return x
}

// sparse returns nonnegative sources that are present in the given share of the samples.
func sparse(n int, share float64, rng *rand.Rand) samples.Matrix {
	return synth.Fill(n, 6000, func() float64 {
		if rng.Float64() > share {
			return 0
		}
		return rng.ExpFloat64()
	})
}

// leaky returns an n × n mixing in which every source leaks into every channel.
func leaky(n int, rng *rand.Rand) *mat.Dense {
	m := mat.NewDense(n, n, nil)
	m.Apply(func(c, j int, _ float64) float64 {
		if c == j {
			return 1
		}
		return 0.05 + 0.3*rng.Float64()
	}, m)
	return m
}

// signed is leaky with every other channel negated.
func signed(n int, rng *rand.Rand) *mat.Dense {
	m := leaky(n, rng)
	m.Apply(func(c, _ int, v float64) float64 { return v * float64(1-c%2*2) }, m)
	return m
}

func TestAutoChoosesByGeometry(t *testing.T) {
	type scene func(n int, rng *rand.Rand) (sources, mixed samples.Matrix)
	mixedBy := func(mixing func(int, *rand.Rand) *mat.Dense, snr float64, draw func(int, *rand.Rand) samples.Matrix) scene {
		return func(n int, rng *rand.Rand) (samples.Matrix, samples.Matrix) {
			sources := draw(n, rng)
			mixed := synth.Mix(mixing(n, rng), sources)
			synth.AddNoise(mixed, snr, rng)
			return sources, mixed
		}
	}
	exact := math.Inf(1)
	dense := func(n int, rng *rand.Rand) samples.Matrix { return synth.PureUniform(n, 6000, rng) }
	often := func(n int, rng *rand.Rand) samples.Matrix { return sparse(n, 0.5, rng) }
	seldom := func(n int, rng *rand.Rand) samples.Matrix { return sparse(n, 0.05, rng) }
	for _, c := range []struct {
		name, method string
		draw         scene
	}{
		{"one pure sample each", "pp", mixedBy(signed, exact, dense)},
		{"many pure samples", "pp", mixedBy(leaky, exact, often)},
		{"whole numbers with a channel free of leaks", "pp", func(n int, rng *rand.Rand) (samples.Matrix, samples.Matrix) {
			sources := changed(often(n, rng), func(v float64) float64 { return math.Round(40 * v) })
			mixing := leaky(n, rng)
			mixing.Apply(func(c, j int, v float64) float64 { return math.Round(20*v) * float64(min(c+1/(j+1), 1)) }, mixing)
			return sources, synth.Mix(mixing, sources)
		}},
		{"slight noise", "cone", mixedBy(leaky, 50, often)},
		{"noise and a signed matrix", "cone", mixedBy(signed, 20, often)},
		{"noisy independent sources that are never absent", "picard", mixedBy(leaky, 20, dense)},
		{"noise about a dark background", "cone", mixedBy(signed, 15, seldom)},
		{"few photons", "cone", func(n int, rng *rand.Rand) (samples.Matrix, samples.Matrix) {
			sources := often(n, rng)
			return sources, changed(synth.Mix(leaky(n, rng), sources), func(v float64) float64 {
				return distuv.Poisson{Lambda: 10*v + 1e-9, Src: rng}.Rand()
			})
		}},
		{"sources of both signs", "picard", mixedBy(leaky, exact, func(n int, rng *rand.Rand) samples.Matrix {
			return changed(dense(n, rng), func(v float64) float64 { return v - 0.5 })
		})},
		{"skewed sources with no mean", "picard", mixedBy(leaky, exact, func(n int, rng *rand.Rand) samples.Matrix {
			return synth.Fill(n, 6000, func() float64 { return rng.ExpFloat64() - 1 })
		})},
		{"sparse sources of both signs", "picard", mixedBy(signed, 30, func(n int, rng *rand.Rand) samples.Matrix {
			return changed(seldom(n, rng), func(v float64) float64 { return v * rng.NormFloat64() })
		})},
		{"independent signals on a large offset", "picard", func(n int, rng *rand.Rand) (samples.Matrix, samples.Matrix) {
			sources := synth.Fill(n, 6000, func() float64 { return rng.ExpFloat64() - rng.ExpFloat64() })
			return sources, changed(synth.Mix(leaky(n, rng), sources), func(v float64) float64 { return 2048 + 50*v })
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			for seed := range uint64(6) {
				sources, mixed := c.draw(2+int(seed%3), synth.Rand(seed))
				var options separate.Options
				if c.method == "cone" && slices.Min(mixed[1]) < 0 && slices.Max(mixed[1]) < -slices.Min(mixed[1]) {
					// A channel that is mostly negative is guessed to be a signal.
					options.Kind = kind.Fluorescence
				}
				found, fitted, err := separate.Separate(separate.Data{Samples: mixed}, options)
				if err != nil || fitted.Report.Method != c.method || len(found) != len(sources) {
					t.Errorf("seed %d: %d sources by %q, want %d by %q (%v)", seed, len(found), fitted.Report.Method, len(sources), c.method, err)
					continue
				}
				if !strings.HasSuffix(fitted.Report.Reason, ".") {
					t.Errorf("seed %d: the reason is %q", seed, fitted.Report.Reason)
				}
				if score, _ := metric.MSSE(sources, found); c.method == "pp" && score.MSSE > -250 {
					t.Errorf("seed %d: %.0f dB", seed, score.MSSE)
				}
			}
		})
	}
}

func TestAutoCountsTheExamples(t *testing.T) {
	for _, name := range []string{"cells", "scene", "spectra", "pictures", "sounds"} {
		example, _ := synth.DrawExample(name)
		data := separate.Data{Samples: example.Mixed, Shape: example.Shape, Image: len(example.Shape) > 1}
		fitted, err := separate.Fit(data, separate.Options{}, nil)
		if err != nil || len(fitted.Model.Sources) != len(example.Sources) {
			t.Errorf("%s: %d sources, want %d (%v): %+v", name, len(fitted.Model.Sources), len(example.Sources), err, fitted.Report.Count)
		}
	}
}
