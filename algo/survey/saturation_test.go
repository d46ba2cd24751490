package survey

import (
	"math"
	"testing"

	"unblend/algo/synth"
)

func TestSaturationLevel(t *testing.T) {
	rng, none := synth.Rand(1), math.Inf(1)
	counts := func(mean float64) float64 { return math.Round(mean * rng.ExpFloat64()) }
	sometimes := func(share, rare, usual float64) float64 {
		if rng.Float64() < share {
			return rare
		}
		return usual
	}
	for name, c := range map[string]struct {
		draw func() float64
		want float64
	}{
		"12 bits":                  {func() float64 { return min(counts(1700), 4095) }, 4095},
		"12 bits, dim elsewhere":   {func() float64 { return sometimes(0.09, 4095, counts(100)) }, 4095},
		"8 bits, mostly saturated": {func() float64 { return min(counts(900), 255) }, 255},
		"a few in a thousand":      {func() float64 { return min(counts(37), 255) }, 255},
		"a scaled level":           {func() float64 { return min(rng.ExpFloat64(), 3.3) }, 3.3},
		"hot pixels above":         {func() float64 { return sometimes(5e-4, 60000, min(counts(1000), 3000)) }, 3000},
		"missing values":           {func() float64 { return sometimes(0.3, math.NaN(), min(counts(90), 255)) }, 255},
		"counts":                   {func() float64 { return counts(300) }, none},
		"few photons":              {func() float64 { return counts(0.7) }, none},
		"all 8-bit levels":         {func() float64 { return float64(rng.IntN(256)) }, none},
		"a flat region":            {func() float64 { return sometimes(0.2, 9, rng.Float64()) }, none},
		"a constant":               {func() float64 { return 255 }, none},
		"nothing":                  {math.NaN, none},
	} {
		if got := SaturationLevel(synth.Fill(1, 20000, c.draw)[0]); got != c.want {
			t.Errorf("%s: the level is %v, want %v", name, got, c.want)
		}
	}
}
