package model

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func TestSinglePrecisionAgreesWithDoubleAtAnyScale(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n, channels := rapid.IntRange(1, 5).Draw(t, "sources"), rapid.IntRange(leastSingleChannels+1, 2*singleGroupLen+5).Draw(t, "channels")
		count := rapid.IntRange(4, singleBlockLen+40).Draw(t, "samples")
		scale := rapid.SampledFrom([]float64{1e-25, 1e-6, 1, 3e4, 1e25}).Draw(t, "scale of the channels")
		mixingScale := rapid.SampledFrom([]float64{1, scale}).Draw(t, "scale of the mixing")
		mixing := linalg.Dense(synth.Fill(channels, n, func() float64 { return mixingScale * rng.Float64() }))
		model := modelOf(mixing, rapid.SampledFrom([]Amounts{Unconstrained, Nonnegative}).Draw(t, "amounts"))
		model.Offset = synth.Fill(1, channels, func() float64 { return scale * rng.Float64() })[0]
		model.Weights = synth.Fill(1, channels, func() float64 { return 0.5 + rng.Float64() })[0]
		x := synth.Fill(channels, count, func() float64 { return float64(float32(scale * 2 * rng.Float64())) })
		// A channel with no weight may hold anything. Three samples are missing, each in its own way.
		model.Weights[1], x[1][0] = 0, math.NaN()
		x[0][1], x[channels-1][2], x[2][count-1] = math.Inf(1), -math.MaxFloat32, math.NaN()

		want := applied(t, model, samples.Data{Samples: x})
		got := applied(t, model, samples.Data{Samples: x, IsSingle: true})
		for j := range want {
			for i, v := range want[j] {
				if math.IsNaN(v) != math.IsNaN(got[j][i]) || math.Abs(got[j][i]-v) > 3e-6*scale/mixingScale {
					t.Fatalf("source %d of sample %d is %v, want %v", j, i, got[j][i], v)
				}
			}
		}
		from := rapid.IntRange(0, count-1).Draw(t, "start of a piece")
		for j, row := range applied(t, model, samples.Data{Samples: x.Slice(from, count), IsSingle: true}) {
			if !floats.Same(row, got[j][from:]) {
				t.Fatalf("source %d differs in a piece", j)
			}
		}
	})
}

func TestSinglePrecisionTakesRasterMarkersForMissingAndRefusesOverflow(t *testing.T) {
	const side = 8
	model := modelOf(linalg.Dense(synth.Fill(leastSingleChannels, 1, func() float64 { return 1e-15 })), Unconstrained)
	x := synth.Fill(leastSingleChannels, side*side, func() float64 { return 1 })
	for _, row := range x {
		row[5] = -9999
	}
	image := samples.Data{Samples: x, IsSingle: true, Image: true, Shape: []int{side, side}}
	if got := applied(t, model, image)[0]; !math.IsNaN(got[5]) || math.Abs(got[6]/1e15-1) > 1e-6 {
		t.Fatalf("the marked pixel gives %v and its neighbour %v", got[5], got[6])
	}
	x[0][9] = 1e29
	if err := Apply(model, image, samples.NewMatrix(1, side*side), nil); fault.CodeOf(err) != fault.BadInput {
		t.Fatalf("a source beyond float32 gives the error %v", err)
	}
}
