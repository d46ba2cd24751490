package pnl_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/testkit"
	"unblend/algo/pnl"
	"unblend/algo/synth"
)

func TestCurveInterpolatesAndExtrapolates(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		unevenness := rapid.Float64Range(0, 5).Draw(t, "unevenness")
		c := pnl.Curve{Knots: []float64{rng.NormFloat64()}, Values: []float64{rng.NormFloat64()}}
		var values []float64
		for j := range rapid.IntRange(1, 100).Draw(t, "segments") {
			width := math.Exp(unevenness * (2*rng.Float64() - 1))
			c.Knots, c.Values = append(c.Knots, c.Knots[j]+width), append(c.Values, c.Values[j]+rng.Float64())
			values = append(values, c.Knots[j], c.Knots[j]+width*rng.Float64(), c.Knots[j]+1000*rng.NormFloat64())
		}
		got := append([]float64{math.NaN()}, values...)
		if c.Apply(got); c.Check() != nil || !math.IsNaN(got[0]) {
			t.Fatalf("a missing value became %g (%v)", got[0], c.Check())
		}
		for i, v := range values {
			j := 0
			for j+2 < len(c.Knots) && c.Knots[j+1] <= v {
				j++
			}
			want := c.Values[j] + (v-c.Knots[j])/(c.Knots[j+1]-c.Knots[j])*(c.Values[j+1]-c.Values[j])
			if !(math.Abs(got[i+1]-want) <= 1e-9*(1+math.Abs(want))) {
				t.Fatalf("at %g: got %g, want %g", v, got[i+1], want)
			}
		}
	})
}

func TestCheckRefusesCurvesThatCannotBeApplied(t *testing.T) {
	for name, c := range map[string]pnl.Curve{
		"one knot":        {Knots: []float64{0}, Values: []float64{0}},
		"unequal lengths": {Knots: []float64{0, 1}, Values: []float64{0, 1, 2}},
		"a repeated knot": {Knots: []float64{0, 0}, Values: []float64{0, 1}},
		"falling":         {Knots: []float64{0, 1}, Values: []float64{1, 0}},
		"NaN":             {Knots: []float64{0, 1}, Values: []float64{0, math.NaN()}},
		"infinity":        {Knots: []float64{0, math.Inf(1)}, Values: []float64{0, 1}},
		"a sheer slope":   {Knots: []float64{0, 1e-300}, Values: []float64{0, 1e300}},
	} {
		if err := c.Check(); fault.CodeOf(err) != fault.BadModel {
			t.Errorf("%s: %v", name, err)
		}
	}
}
