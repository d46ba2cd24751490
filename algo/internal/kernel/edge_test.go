package kernel_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
)

// edgeCost is minus the logarithm of Edge's density, from the error function.
func edgeCost(amount, variance, mass float64) float64 {
	deviation := math.Sqrt(math.Abs(variance))
	z := amount / deviation
	spike := math.Exp(-z*z/2) / deviation / math.Sqrt(2*math.Pi)
	slab := math.Exp(deviation*deviation/2-amount) * math.Erfc((deviation-z)/math.Sqrt2) / 2
	stray := kernel.EdgeStrays * 2 / math.Pi / deviation / ((1 + z*z) * (1 + z*z))
	return -math.Log(mass*spike + (1-mass)*slab + stray)
}

func TestEdgeAgreesWithTheFormulaAndItsSlopes(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		count := 2 * rapid.IntRange(1, 4).Draw(t, "pairs")
		amounts := rapid.SliceOfN(rapid.Float64Range(-3, 8), count, count).Draw(t, "amounts")
		variances := rapid.SliceOfN(rapid.Float64Range(1e-3, 4), count, count).Draw(t, "variances")
		weights := rapid.SliceOfN(rapid.Float64Range(0, 1), count, count).Draw(t, "weights")
		mass := rapid.Float64Range(0.01, 0.99).Draw(t, "mass")
		variances[0] *= -1

		byAmount, byVariance := slices.Clone(amounts), slices.Clone(variances)
		cost, byMass := kernel.Edge(byAmount, byVariance, weights, mass)
		check := func(what string, got, want float64) {
			if !(math.Abs(got-want) <= 0.01*(1+math.Abs(want))) {
				t.Fatalf("%s is %g, want %g", what, got, want)
			}
		}
		const h = 1e-7
		wantCost, wantByMass := 0.0, 0.0
		for i, weight := range weights {
			s, v := amounts[i], variances[i]
			wantCost += weight * edgeCost(s, v, mass)
			wantByMass += weight * (edgeCost(s, v, mass+h) - edgeCost(s, v, mass-h)) / (2 * h)
			check("the slope by an amount", byAmount[i], weight*(edgeCost(s+h, v, mass)-edgeCost(s-h, v, mass))/(2*h))
			check("the slope by a variance", byVariance[i], weight*(edgeCost(s, v+h, mass)-edgeCost(s, v-h, mass))/(2*h))
		}
		check("the cost", cost, wantCost)
		check("the slope by the mass", byMass, wantByMass)
	})
}

func TestPairSumsAndPeakSlackAgreeWithLoops(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.Float64Range(-9, 9), 2, 21).Draw(t, "x")
		sums, slack := slices.Clone(x), make([]float64, len(x)-2)
		kernel.PairSums(sums, sums, 3, -1)
		for i := range len(x) / 2 {
			if want := 3 * (x[2*i] - x[2*i+1]); sums[i] != want {
				t.Fatalf("pair %d is %g, want %g", i, sums[i], want)
			}
		}
		kernel.PeakSlack(slack, x, 2, 5)
		for i, got := range slack {
			high := max(x[i], x[i+2])
			if want := 2 + 5*high - (x[i+1]-high)*math.Abs(x[i+1]-high); math.Abs(got-want) > 1e-9 {
				t.Fatalf("slack %d is %g, want %g", i, got, want)
			}
		}
	})
}
