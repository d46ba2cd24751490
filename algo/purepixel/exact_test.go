package purepixel

import (
	"math"
	"testing"

	"unblend/algo/samples"
	"unblend/algo/synth"
)

func TestNoisyDataAreRefusedWithFewReads(t *testing.T) {
	const count = 100_000
	for name, c := range map[string]struct {
		channels  int
		isRounded bool
		reads     float64
	}{
		"more channels than sources": {20, false, 0},
		"whole numbers":              {12, true, 0.2},
		"fractions":                  {12, false, 2},
	} {
		rng := synth.Rand(1)
		x := synth.Fill(c.channels, count, func() float64 {
			v := 100 + 5*rng.NormFloat64() + 1000*math.Pow(rng.Float64(), 8)
			if c.isRounded {
				return math.Round(v)
			}
			return v
		})
		read := 0
		counted := samples.Map(x, func(_ int, values []float64) { read += len(values) })
		mixing := ExactMixing(counted, x.Slice(0, 2048), 16, rng)
		if reads := float64(read) / float64(count*c.channels); mixing != nil || reads > c.reads {
			t.Errorf("%s: %.2f reads, exact %v", name, reads, mixing != nil)
		}
	}
}

func TestLongExactMixturesAreFound(t *testing.T) {
	for seed := range uint64(8) {
		rng, n := synth.Rand(seed), 3+int(seed)
		sources, truth := synth.PureUniform(n, 60_000, rng), synth.GaussianMixing(n+int(seed%3)*8, n, rng)
		if seed%2 == 1 {
			sources = synth.Fill(n, 60_000, func() float64 { return float64(rng.IntN(2) * rng.IntN(256)) })
			truth.Apply(func(_, _ int, v float64) float64 { return math.Round(10 * v) }, truth)
		}
		x := synth.Mix(truth, sources)
		if ExactMixing(x, x.Slice(0, 2048), 16, rng) == nil {
			t.Errorf("seed %d: not found", seed)
		}
	}
}
