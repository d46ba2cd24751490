package linalg_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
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
		eigenvalues, axes, err := linalg.Principal(moments)
		var reference mat.EigenSym
		if err != nil || !reference.Factorize(moments, true) {
			t.Fatal(err)
		}
		for i, want := range reference.Values(nil) {
			if !(math.Abs(eigenvalues[m-1-i]-want) <= 1e-14*eigenvalues[0]) {
				t.Fatalf("eigenvalue %v, want %v", eigenvalues[m-1-i], want)
			}
		}
		var rebuilt, gram mat.Dense
		rebuilt.Product(axes.T(), mat.NewDiagDense(m, eigenvalues), axes)
		rebuilt.Sub(&rebuilt, moments)
		gram.Mul(axes, axes.T())
		if mat.Norm(&rebuilt, 1) > 1e-13*eigenvalues[0] || !mat.EqualApprox(&gram, linalg.Identity(m), 1e-13) {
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

func TestLeadingMatchesPrincipal(t *testing.T) {
	for _, noise := range []float64{0, 0.01} {
		rng := synth.Rand(2)
		x := synth.Mix(synth.GaussianMixing(150, 4, rng), synth.Fill(4, 300, rng.Float64))
		gains := synth.Fill(1, 150, func() float64 { return 0.5 + rng.Float64() })[0]
		for c, row := range synth.Fill(150, 300, rng.NormFloat64) {
			floats.AddScaled(x[c], noise, row)
		}
		want, wantAxes, _ := linalg.Principal(linalg.Scaled(linalg.Moments(x), gains))
		got, axes, err := linalg.Leading(x, gains, 4)
		if err != nil || len(got) >= 150 || (linalg.Rank(got) == 4) != (noise == 0) {
			t.Fatalf("%d components of rank %d (%v)", len(got), linalg.Rank(got), err)
		}
		for i := range 4 {
			if cosine := floats.Dot(axes.RawRowView(i), wantAxes.RawRowView(i)); math.Abs(got[i]/want[i]-1) > 1e-9 || math.Abs(cosine) < 1-1e-9 {
				t.Errorf("noise %g, component %d: power %g for %g, cosine %g", noise, i, got[i], want[i], cosine)
			}
		}
	}
}
