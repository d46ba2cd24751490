package separate_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/linalg"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

func TestSumToOneRecoversFractions(t *testing.T) {
	rng := synth.Rand(1)
	fractions := synth.PureUniform(3, 2000, rng)
	for i := range 2000 {
		total := floats.Sum(fractions.Column(i))
		for _, row := range fractions {
			row[i] /= total
		}
	}
	spectra := mat.NewDense(4, 3, []float64{9, 1, 0.1, 2, 3, 0.1, 1, 1, 0.4, 1, 2, 0.2})
	found, _, err := separate.Separate(separate.Data{Samples: synth.Mix(spectra, fractions)},
		separate.Options{Method: "pp", Sources: 3, Amounts: separate.SumToOne})
	if err != nil || !mat.EqualApprox(linalg.Dense(found), linalg.Dense(fractions), 1e-9) {
		t.Fatal("the fractions differ", err)
	}
}
