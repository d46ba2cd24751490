package endmembers

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
)

// risingFit is isotonic regression by its max–min formula, cut off at zero.
func risingFit(values []float64) []float64 {
	fit := make([]float64, len(values))
	for t := range fit {
		for from := range t + 1 {
			least := math.Inf(1)
			for to := t + 1; to <= len(values); to++ {
				least = min(least, floats.Sum(values[from:to])/float64(to-from))
			}
			fit[t] = max(fit[t], least)
		}
	}
	return fit
}

func TestUnimodalIsTheNearestProfileWithOnePeak(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-2, 5), 1, 12).Draw(t, "values")
		nearest := math.Inf(1)
		for split := range len(values) + 1 {
			rest := slices.Clone(values[split:])
			slices.Reverse(rest)
			falling := risingFit(rest)
			slices.Reverse(falling)
			nearest = min(nearest, floats.Distance(values, slices.Concat(risingFit(values[:split]), falling), 2))
		}
		fit := slices.Clone(values)
		Unimodal(fit)
		peak := floats.MaxIdx(fit)
		after := slices.Clone(fit[peak:])
		slices.Reverse(after)
		if !slices.IsSorted(fit[:peak]) || !slices.IsSorted(after) || floats.Min(fit) < 0 || floats.Distance(values, fit, 2) > nearest+1e-6 {
			t.Fatalf("the fit is %v, and one lies %g away", fit, nearest)
		}
	})
}

// The start fits exactly and is nonnegative, so only the second peak in each profile shows that it is wrong.
func TestUnimodalityUnmixesProfilesWithTwoPeaks(t *testing.T) {
	elution := samples.NewMatrix(2, 80)
	for j, centre := range []float64{25, 55} {
		for place := range elution[j] {
			elution[j][place] = math.Exp(-math.Pow((float64(place)-centre)/6, 2))
		}
	}
	spectra, rotation := samples.Matrix{{1, 0.8, 0.4}, {0.4, 0.7, 1}}, samples.Matrix{{1, 0.3}, {0.25, 1}}
	inverse, _ := linalg.Inverse(rotation)
	columns := Factor{Profiles: linalg.Product(inverse.Transposed(), spectra), Constrain: Nonnegative}
	amounts := Factor{Profiles: linalg.Product(rotation, elution), Constrain: Unimodal}
	if !Refine(linalg.Product(spectra.Transposed(), elution), columns, amounts) {
		t.Error("the profiles did not settle")
	}
	for j, spectrum := range spectra {
		if angle := linalg.Degrees(spectrum, columns.Profiles[j]); angle > 0.1 {
			t.Errorf("spectrum %d is %.2f° off", j, angle)
		}
	}
}
