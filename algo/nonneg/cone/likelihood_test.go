package cone

import (
	"math"
	"testing"

	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func TestLikelihoodHasTheGradientThatItGives(t *testing.T) {
	const n, count = 3, 300
	rng := synth.Rand(1)
	c := &points{
		values: synth.Fill(n, count, rng.ExpFloat64), lengths: synth.Fill(1, count, func() float64 { return 1 + rng.Float64() })[0],
		weights: synth.Fill(1, count, func() float64 { return 1. / count })[0], features: synth.Fill(n+2, count, rng.Float64),
		covariances: make(samples.Matrix, n),
		subspace:    &nonneg.Subspace{Lift: synth.Fill(n, 7, rng.NormFloat64)}, nonnegativeMixing: true,
	}
	for range n + 2 {
		root := synth.Fill(n, n, func() float64 { return 0.05 * rng.NormFloat64() })
		for i, row := range linalg.Cross(root, root) {
			c.covariances[i] = append(c.covariances[i], row...)
		}
	}
	for _, c := range []*points{c, c.withFreeApex()} {
		d := len(c.values)
		l := newLikelihood(c, &parameters{facets: linalg.Eye(d)[:n]}, stage{blur: 0.05, slack: 0.3})
		x := synth.Fill(1, n*d+2*n+1, func() float64 { return 0.1 * rng.NormFloat64() })[0]
		gradient, scratch := make([]float64, len(x)), make([]float64, len(x))
		l.cost(x, gradient)
		for i, got := range gradient {
			const h = 1e-6
			x[i] += h
			above := l.cost(x, scratch)
			x[i] -= 2 * h
			want := (above - l.cost(x, scratch)) / (2 * h)
			x[i] += h
			if !(math.Abs(got-want) < 1e-3) {
				t.Errorf("in %d coordinates, slope %d is %g, want %g", d, i, got, want)
			}
		}
	}
}
