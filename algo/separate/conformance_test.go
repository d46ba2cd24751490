package separate_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

// suitsAll returns sources that meet every method's assumptions, and their mixtures. They are nonnegative,
// independent, different in their spectra, and so sparse in time that each is often alone.
func suitsAll() (sources, mixed samples.Matrix) {
	rng := synth.Rand(5)
	sources = samples.NewMatrix(3, 16384)
	for k, row := range sources {
		for burst := range slices.Chunk(row, 128) {
			if rng.IntN(4) == 0 {
				for t := 0; t < len(burst); t += k + 1 {
					burst[t] = rng.ExpFloat64()
				}
			}
		}
	}
	return sources, synth.Mix(mat.NewDense(3, 3, []float64{1, 0.5, 0.2, 0.3, 1, 0.4, 0.2, 0.3, 1}), sources)
}

func scaled(x samples.Matrix, factors ...float64) samples.Matrix {
	for c, row := range x {
		floats.Scale(factors[c%len(factors)], row)
	}
	return x
}

func filled(value float64) []float64 { return slices.Repeat([]float64{value}, 16384) }

// awkwardInputs each still hold the three sources, or else name the error that they must give.
var awkwardInputs = []struct {
	name    string
	change  func(x samples.Matrix) samples.Matrix
	sources int
	code    fault.Code
}{
	{"clean", func(x samples.Matrix) samples.Matrix { return x }, 0, ""},
	{"NaN and infinity", func(x samples.Matrix) samples.Matrix {
		x[0][0], x[1][700], x[2][9001] = math.NaN(), math.Inf(1), math.Inf(-1)
		return x
	}, 0, ""},
	{"a constant channel", func(x samples.Matrix) samples.Matrix { return slices.Insert(x, 1, filled(7)) }, 0, ""},
	{"an empty channel", func(x samples.Matrix) samples.Matrix { return append(x, filled(math.NaN())) }, 0, ""},
	{"a duplicate channel", func(x samples.Matrix) samples.Matrix { return append(x, x[0]) }, 0, ""},
	{"a dependent channel", func(x samples.Matrix) samples.Matrix { return append(x, floats.AddTo(filled(0), x[0], x[1])) }, 0, ""},
	{"tiny values", func(x samples.Matrix) samples.Matrix { return scaled(x, 1e-150) }, 0, ""},
	{"huge values", func(x samples.Matrix) samples.Matrix { return scaled(x, 1e150) }, 0, ""},
	{"the largest values", func(x samples.Matrix) samples.Matrix { return scaled(x, 1e300) }, 0, ""},
	{"channels in other units", func(x samples.Matrix) samples.Matrix { return scaled(x, 1e-12, 1, 1e9) }, 0, ""},
	{"one channel", func(x samples.Matrix) samples.Matrix { return x[:1] }, 0, fault.BadInput},
	{"no samples", func(x samples.Matrix) samples.Matrix { return x.Slice(0, 0) }, 0, fault.BadInput},
	{"unequal lengths", func(x samples.Matrix) samples.Matrix { return append(x, x[0][1:]) }, 0, fault.BadInput},
	{"a few undeclared no-data values", func(x samples.Matrix) samples.Matrix {
		x[0][5], x[1][77], x[2][900] = -3.4e38, -3.40282e38, math.MaxFloat32
		return x
	}, 0, ""},
	{"a band of no-data values", func(x samples.Matrix) samples.Matrix { return append(x, filled(-math.MaxFloat32)) }, 0, ""},
	{"an unusual no-data value", func(x samples.Matrix) samples.Matrix {
		copy(x[1], slices.Repeat([]float64{7e33}, 1000))
		return x
	}, 0, fault.BadInput},
	{"all zeros", func(x samples.Matrix) samples.Matrix { return scaled(x, 0) }, 0, fault.RankDeficient},
	{"all NaN", func(x samples.Matrix) samples.Matrix { return scaled(x, math.NaN()) }, 0, fault.RankDeficient},
	{"no whole sample", func(x samples.Matrix) samples.Matrix {
		for t := range x[0] {
			x[t%2][t] = math.NaN()
		}
		return x
	}, 0, fault.TooFewSamples},
	{"fewer samples than sources", func(samples.Matrix) samples.Matrix { return samples.Matrix{{1, 2}, {3, 1}, {2, 5}} }, 3, fault.TooFewSamples},
	{"more sources than channels", func(x samples.Matrix) samples.Matrix { return x }, 4, fault.RankDeficient},
	{"more sources than the rank", func(x samples.Matrix) samples.Matrix { return append(x, floats.AddTo(filled(0), x[0], x[1])) }, 4, fault.RankDeficient},
	{"more sources than the limit", func(x samples.Matrix) samples.Matrix { return x }, 65, fault.TooLarge},
}

// forPictures are the methods that need a picture. The tests of the package nonneg give them awkward ones.
var forPictures = []separate.MethodName{"macenko", "edges"}

func forSeries() []separate.Method {
	return slices.DeleteFunc(slices.Clone(separate.Methods), func(m separate.Method) bool { return slices.Contains(forPictures, m.Name) })
}

func TestMethodsForPicturesRefuseOtherData(t *testing.T) {
	for _, name := range forPictures {
		mixed := synth.Fill(3, 5000, synth.Rand(1).ExpFloat64)
		if _, err := separate.Fit(separate.Data{Samples: mixed}, separate.Options{Method: name, Sources: 3}, nil); fault.CodeOf(err) != fault.NoSolution {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestEveryMethodAnswersRightlyOrRefuses(t *testing.T) {
	for _, method := range forSeries() {
		for _, input := range awkwardInputs {
			t.Run(fmt.Sprintf("%s/%s", method.Name, input.name), func(t *testing.T) {
				sources, mixed := suitsAll()
				found, _, err := separate.Separate(separate.Data{Samples: input.change(mixed)},
					separate.Options{Method: method.Name, Sources: input.sources})
				if fault.CodeOf(err) != input.code {
					t.Fatalf("got the error %q (%v), want %q", fault.CodeOf(err), err, input.code)
				}
				if err != nil {
					return
				}
				if score, err := metric.CentredMSSE(sources, found); err != nil || len(found) != 3 || score.MSSE > -20 {
					t.Fatalf("%d sources at %.1f dB (%v)", len(found), score.MSSE, err)
				}
			})
		}
	}
}

func TestEveryMethodKeepsTheConventions(t *testing.T) {
	for _, method := range forSeries() {
		t.Run(string(method.Name), func(t *testing.T) {
			_, mixed := suitsAll()
			data, options := separate.Data{Samples: mixed}, separate.Options{Method: method.Name, Seed: 9}
			found, fitted, err := separate.Separate(data, options)
			if err != nil {
				t.Fatal(err)
			}
			if _, untouched := suitsAll(); !reflect.DeepEqual(mixed, untouched) {
				t.Error("the input changed")
			}
			if again, _ := separate.Fit(data, options, nil); !reflect.DeepEqual(again, fitted) {
				t.Error("the same seed gave another result")
			}
			for j, row := range fitted.Model.Mixing {
				if row[j] != 1 {
					t.Errorf("the columns are not scaled and ordered: %v", fitted.Model.Mixing)
				}
			}
			var saved separate.Fitted
			if text, err := json.Marshal(fitted); err != nil || json.Unmarshal(text, &saved) != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(applied(t, saved.Model, data), found) {
				t.Error("the saved model gives other sources")
			}
		})
	}
}

func TestExactMethodsIgnoreTheChannelsOrderAndScale(t *testing.T) {
	for _, name := range []separate.MethodName{"pp", "camns", "fippi", "auto"} {
		for seed := range uint64(20) {
			rng := synth.Rand(seed)
			n := 2 + rng.IntN(4)
			sources := synth.PureUniform(n, 3000, rng)
			mixed := synth.Mix(synth.GaussianMixing(n, n, rng), sources)
			rng.Shuffle(n, func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
			scaled(mixed, synth.Fill(1, n, func() float64 { return math.Exp(6 * rng.NormFloat64()) })[0]...)
			found, _, err := separate.Separate(separate.Data{Samples: mixed}, separate.Options{Method: name})
			if err != nil {
				t.Fatalf("%s, seed %d: %v", name, seed, err)
			}
			if score, err := metric.MSSE(sources, found); err != nil || score.MSSE > -200 {
				t.Errorf("%s, seed %d: %.0f dB (%v)", name, seed, score.MSSE, err)
			}
		}
	}
}

func applied(t *testing.T, m separate.Model, d separate.Data) samples.Matrix {
	t.Helper()
	_, count := d.Samples.Dims()
	sources := samples.NewMatrix(len(m.Mixing[0]), count)
	if err := separate.Apply(m, d, sources, nil); err != nil {
		t.Fatal(err)
	}
	return sources
}
