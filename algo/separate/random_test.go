package separate_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// randomInput draws data of any kind, with a few faults, and any options.
func randomInput(rng *rand.Rand) (samples.Matrix, separate.Data, separate.Options) {
	channels, height, width := 2+rng.IntN(5), pick(rng, 1, 1, 2, 7, 24), pick(rng, 1, 3, 10, 33)
	law := pick(rng, rng.Float64, rng.NormFloat64, rng.ExpFloat64,
		func() float64 { return float64(rng.IntN(2)) },
		func() float64 { return float64(rng.IntN(50) / 49) },
		func() float64 { return rng.NormFloat64() / rng.NormFloat64() })
	n := 1 + rng.IntN(channels+1)
	x := samples.NewMatrix(channels, height*width)
	kernel.Mul(x, synth.Fill(channels, n, pick(rng, rng.Float64, rng.NormFloat64)), synth.Fill(n, height*width, law))
	scale, shift, rounded := pick(rng, 1, 1, 255, 1e-200, 1e200), pick(rng, 0, 0, 100, 1e9), rng.IntN(4) == 0
	for _, row := range x {
		for t := range row {
			row[t] = (row[t] + shift) * scale
			if rounded {
				row[t] = math.Round(row[t])
			}
		}
	}
	for range rng.IntN(3) {
		pick(rng, x...)[rng.IntN(height*width)] = pick(rng, math.NaN(), math.Inf(1), 0, -1e6*scale, 1e30*scale)
	}
	return x, separate.Data{Samples: x, Shape: []int{height, width}, Image: rng.IntN(2) == 0}, separate.Options{
		Method:   pick(rng, separate.Methods...).Name,
		Sources:  pick(rng, 0, 1+rng.IntN(channels)),
		Transfer: pick(rng, "", "", "", "", separate.SRGB, separate.Absorbance),
		Amounts:  pick(rng, "", "", separate.Nonnegative, separate.SumToOne),
		Seed:     rng.Uint32(),
	}
}

func tryRandomInputs(t *testing.T, count uint64) {
	refused := map[fault.Code]int{}
	for seed := range count {
		x, data, options := randomInput(synth.Rand(seed))
		sources, fitted, err := separate.Separate(data, options)
		if err == nil {
			_, err = json.Marshal(fitted)
		}
		refused[fault.CodeOf(err)]++
		if slices.Contains([]fault.Code{fault.Internal, fault.BadModel}, fault.CodeOf(err)) {
			t.Errorf("seed %d, %s: %v", seed, options.Method, err)
		} else if err == nil && !explained(x, sources) {
			t.Errorf("seed %d, %s: a sample that is present has no sources", seed, options.Method)
		}
	}
	t.Logf("outcomes by error code: %v", refused)
	if refused[""] < int(count)/5 {
		t.Error("hardly any input was answered")
	}
}

// explained reports whether sources are NaN only where a channel of x is not finite.
func explained(x, sources samples.Matrix) bool {
	for t := range x[0] {
		if kernel.Finite(x.Column(t)) && !kernel.Finite(sources.Column(t)) {
			return false
		}
	}
	return true
}

func TestRandomInputsGiveSourcesOrACodedError(t *testing.T) { tryRandomInputs(t, 400) }

func TestStudyRandomInputs(t *testing.T) {
	testkit.Study(t)
	tryRandomInputs(t, 10_000)
}
