package kind

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"unblend/algo/internal/linalg"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// mixedFrom mixes three sources into four channels by a positive matrix, and adds a baseline.
func mixedFrom(rng *rand.Rand, count int, baseline float64, source func() func(t float64) float64) samples.Data {
	sources := samples.NewMatrix(3, count)
	for _, row := range sources {
		value := source()
		for t := range row {
			row[t] = value(float64(t))
		}
	}
	x := synth.Mix(linalg.Dense(synth.Fill(4, 3, func() float64 { return 0.1 + rng.Float64() })), sources)
	for _, row := range x {
		for t := range row {
			row[t] += baseline + 0.005*rng.NormFloat64()
		}
	}
	return samples.Data{Samples: x}
}

func TestBareSeriesAreToldApart(t *testing.T) {
	type source = func(t float64) float64
	for seed := range uint64(20) {
		rng := synth.Rand(seed)
		bands := func(count int, width float64) func() source {
			return func() source {
				centres := synth.Fill(1, count, func() float64 { return 1000 * rng.Float64() })[0]
				return func(t float64) (sum float64) {
					for _, centre := range centres {
						distance := (t - centre) / width
						sum += 1 / (1 + distance*distance)
					}
					return sum
				}
			}
		}
		sound := func(drift float64) func() source {
			return func() source {
				var level, walk float64
				return func(float64) float64 {
					level, walk = 0.8*level+rng.NormFloat64(), walk+drift*rng.NormFloat64()
					return level + walk
				}
			}
		}
		beats := func() source {
			period := 110 + 60*rng.Float64()
			return func(t float64) float64 { return math.Exp(-math.Pow((math.Mod(t, period)-20)/4, 2)) }
		}
		amounts := func() source { return func(float64) float64 { return math.Pow(rng.ExpFloat64(), 2) } }
		for name, c := range map[string]struct {
			d    samples.Data
			want Kind
		}{
			"sounds":                   {mixedFrom(rng, 9000, 0, sound(0)), Signals},
			"sounds as counts":         {mixedFrom(rng, 9000, 15, sound(0)), Signals},
			"drift above zero":         {mixedFrom(rng, 9000, 60, sound(0.1)), Signals},
			"heartbeats as counts":     {mixedFrom(rng, 2500, 5, beats), Signals},
			"sharp bands":              {mixedFrom(rng, 1000, 0, bands(12, 3)), Spectra},
			"broad bands":              {mixedFrom(rng, 1000, 0, bands(3, 90)), Spectra},
			"broad bands over a level": {mixedFrom(rng, 1000, 5, bands(3, 90)), Spectra},
			"unordered amounts":        {mixedFrom(rng, 9000, 0, amounts), Fluorescence},
		} {
			if got := Guess(c.d, ""); got != c.want {
				t.Errorf("%s, seed %d: %s, want %s", name, seed, got, c.want)
			}
		}
	}
}

func TestAGuessNeedsNoVariation(t *testing.T) {
	for _, value := range []float64{0, 7, math.NaN()} {
		x := synth.Fill(2, 4, func() float64 { return value })
		for _, d := range []samples.Data{{Samples: x}, {Samples: x, Shape: []int{2, 2}, Image: true}} {
			for _, transfer := range []model.Transfer{"", model.Linear, model.Absorbance} {
				if got := Guess(d, transfer); got == "" || got.Check() != nil {
					t.Errorf("%v gave %q", value, got)
				}
			}
		}
	}
}

func TestStainsAreNamedAsASet(t *testing.T) {
	warmEosin, blood := []float64{0.14, 0.81, 0.57}, []float64{0, 0.5, 0.87}
	for name, c := range map[string]struct {
		present, columns samples.Matrix
		want             []string
	}{
		"H&E":        {samples.Matrix{haematoxylin.vector, warmEosin}, samples.Matrix{warmEosin, haematoxylin.vector}, []string{"Eosin", "Haematoxylin"}},
		"H-DAB":      {samples.Matrix{haematoxylin.vector, dab.vector}, samples.Matrix{{0.8, 0.5, 0.2}, {0.46, 0.58, 0.67}}, []string{"Haematoxylin", "DAB"}},
		"fat":        {samples.Matrix{haematoxylin.vector, eosin.vector}, samples.Matrix{haematoxylin.vector, {0, 0.4, 0.92}}, []string{"Haematoxylin", ""}},
		"H&E, three": {samples.Matrix{haematoxylin.vector, warmEosin}, samples.Matrix{haematoxylin.vector, blood, warmEosin}, []string{"Haematoxylin", "", "Eosin"}},
		"all three": {
			samples.Matrix{haematoxylin.vector, eosin.vector, dab.vector}, samples.Matrix{dab.vector, haematoxylin.vector, warmEosin},
			[]string{"DAB", "Haematoxylin", "Eosin"},
		},
	} {
		rng := synth.Rand(1)
		amounts := synth.Fill(len(c.present), 2000, func() float64 { return math.Pow(rng.Float64(), 4) })
		slide := synth.Mix(linalg.Dense(c.present.Transposed()), amounts)
		if got := NameStains(c.columns.Transposed(), slide); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
