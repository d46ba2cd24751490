package kernel_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
)

func TestDistanceKernelsMatchPlainLoops(t *testing.T) {
	cauchy := func(u float64) float64 { return (1 - 5*u*u) / math.Pow(1+u*u, 4) }
	testkit.Check(t, func(t *rapid.T) {
		m := drawMatrix(t, 3, rapid.IntRange(1, 30).Draw(t, "count"))
		gaps, product, slope := slices.Clone(m[2]), slices.Clone(m[2]), slices.Clone(m[2])
		kernel.SubSquaredGaps(gaps, m[0], m[1])
		kernel.MulCauchy(product, m[0], m[1])
		kernel.CauchyLogSlope(slope)
		for i, v := range m[2] {
			u := m[0][i] - m[1][i]
			got, want := []float64{gaps[i], product[i], slope[i] * cauchy(v)}, []float64{v - u*u, v * cauchy(u), (cauchy(v+1e-6) - cauchy(v-1e-6)) / 2e-6}
			if !floats.EqualApprox(got, want, 1e-8) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
