package linalg_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/synth"
)

func TestPrincipalMatchesGonum(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		m := rapid.IntRange(1, 40).Draw(t, "channels")
		// Few samples give a singular matrix, and sparse ones a matrix in blocks, with repeated eigenvalues.
		sparse, scale := rapid.Bool().Draw(t, "sparse"), rapid.SampledFrom([]float64{1, 1e-100, 1e100}).Draw(t, "scale")
		moments := linalg.Moments(synth.Fill(m, rapid.IntRange(1, 60).Draw(t, "count"), func() float64 {
			if sparse {
				return scale * float64(rng.IntN(20)/19)
			}
			return scale * rng.NormFloat64()
		}))
		powers, axes, err := linalg.Principal(moments)
		var reference mat.EigenSym
		if err != nil || !reference.Factorize(moments, true) {
			t.Fatal(err)
		}
		for i, want := range reference.Values(nil) {
			if !(math.Abs(powers[m-1-i]-want) <= 1e-14*powers[0]) {
				t.Fatalf("eigenvalue %v, want %v", powers[m-1-i], want)
			}
		}
		var rebuilt, gram mat.Dense
		rebuilt.Product(axes.T(), mat.NewDiagDense(m, powers), axes)
		rebuilt.Sub(&rebuilt, moments)
		gram.Mul(axes, axes.T())
		if mat.Norm(&rebuilt, 1) > 1e-13*powers[0] || !mat.EqualApprox(&gram, linalg.Identity(m), 1e-13) {
			t.Fatal("the axes are not orthonormal eigenvectors")
		}
	})
}

func TestPrincipalRefusesNaN(t *testing.T) {
	if _, _, err := linalg.Principal(mat.NewSymDense(2, []float64{1, 0, 0, math.NaN()})); fault.CodeOf(err) != fault.NoSolution {
		t.Fatal(err)
	}
}

func TestPseudoInverseUndoesTheMixing(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 8).Draw(t, "sources")
		a := synth.GaussianMixing(n+rapid.IntRange(0, 9).Draw(t, "extra"), n, synth.Rand(rapid.Uint64().Draw(t, "seed")))
		inverse, err := linalg.PseudoInverse(a)
		if err != nil {
			t.Fatal(err)
		}
		var left, right mat.Dense
		left.Mul(inverse, a)
		right.Mul(a, inverse)
		if !mat.EqualApprox(&left, linalg.Identity(n), 1e-9) || !mat.EqualApprox(&right, right.T(), 1e-9) {
			t.Fatal("not the Moore–Penrose inverse")
		}
	})
}
