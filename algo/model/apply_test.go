package model

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func modelOf(mixing *mat.Dense, amounts Amounts) Model {
	channels, _ := mixing.Dims()
	return Model{
		Version: 1, Mixing: linalg.Rows(mixing), Offset: make([]float64, channels),
		Curves: Curves{Kind: LinearCurves}, Amounts: amounts,
	}
}

func applied(t rapid.TB, model Model, d samples.Data) samples.Matrix {
	t.Helper()
	_, count := d.Samples.Dims()
	sources := samples.NewMatrix(len(model.Mixing[0]), count)
	if err := Apply(model, d, sources, nil); err != nil {
		t.Fatal(err)
	}
	return sources
}

// The Karush–Kuhn–Tucker conditions decide whether a point is the optimum, however it was found.
func TestAmountsAreOptimal(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n := rapid.IntRange(1, 16).Draw(t, "sources")
		m := n + rapid.IntRange(0, 10).Draw(t, "extra channels")
		amounts := rapid.SampledFrom([]Amounts{Unconstrained, Nonnegative, SumToOne}).Draw(t, "amounts")
		mixing := linalg.Dense(synth.Fill(m, n, rng.Float64))
		model := modelOf(mixing, amounts)
		model.Offset = synth.Fill(1, m, rng.NormFloat64)[0]
		model.Weights = synth.Fill(1, m, func() float64 { return 0.5 + rng.Float64() })[0]
		x := synth.Fill(m, 40, rng.NormFloat64)
		sources, residual := applied(t, model, samples.Data{Samples: x}), samples.NewMatrix(1, 40)
		if err := Residual(model, samples.Data{Samples: x}, residual, nil); err != nil {
			t.Fatal(err)
		}
		rebuilt := synth.Mix(mixing, sources)
		for i := range 40 {
			s, miss := sources.Column(i), rebuilt.Column(i)
			floats.Add(miss, model.Offset)
			floats.Sub(miss, x.Column(i))
			if want := floats.Norm(miss, 2) / math.Sqrt(float64(m)); !(math.Abs(residual[0][i]-want) < 1e-9) {
				t.Fatalf("residual %v, want %v", residual[0][i], want)
			}
			floats.Mul(miss, model.Weights)
			floats.Mul(miss, model.Weights)
			gradient := mat.NewVecDense(n, nil)
			gradient.MulVec(mixing.T(), mat.NewVecDense(m, miss))
			slopes := gradient.RawVector().Data
			if amounts == SumToOne {
				if !(math.Abs(floats.Sum(s)-1) < 1e-7) {
					t.Fatalf("the amounts sum to %v", floats.Sum(s))
				}
				floats.AddConst(-slopes[floats.MaxIdx(s)], slopes)
			}
			for j, slope := range slopes {
				bound := amounts != Unconstrained
				if optimal := math.Abs(slope) < 1e-5 || (bound && s[j] == 0 && slope > 0); !optimal || (bound && s[j] < 0) {
					t.Fatalf("source %d is %v with slope %v", j, s[j], slope)
				}
			}
		}
	})
}

func TestTransfersFollowTheirFormulas(t *testing.T) {
	for kind, formula := range map[CurveKind]func(v float64) float64{
		SRGBCurves: func(v float64) float64 {
			if v <= 0.04045 {
				return v / 12.92
			}
			return math.Pow((v+0.055)/1.055, 2.4)
		},
		AbsorbanceCurves: func(v float64) float64 { return -math.Log10(max(v, 1./512)) },
	} {
		// With a full scale the curve is looked up, until the first value that is no integer.
		for _, fullScale := range []float64{0, 255} {
			rng := synth.Rand(1)
			x := synth.Fill(1, 3000, func() float64 { return float64(rng.IntN(256)) })
			x[0][7], x[0][2000], x[0][2001], x[0][2002] = math.NaN(), 17.5, -3, math.Inf(1)
			model := modelOf(linalg.Identity(1), Unconstrained)
			model.Curves = Curves{Kind: kind, White: []float64{240}}
			for i, got := range applied(t, model, samples.Data{Samples: x, FullScale: fullScale})[0] {
				if missing := i == 7 || i == 2002; missing != math.IsNaN(got) || math.Abs(got-formula(x[0][i]/240)) > 1e-12 {
					t.Fatalf("%s of %v is %v", kind, x[0][i], got)
				}
			}
		}
	}
}

func TestMissingSamplesStayMissing(t *testing.T) {
	model := modelOf(mat.NewDense(3, 2, []float64{1, 0, 0, 1, 1, 1}), Nonnegative)
	model.Weights = []float64{1, 1, 0}
	nan := math.NaN()
	x := samples.Matrix{{1, nan, 1, 1}, {2, 2, math.Inf(-1), 2}, {nan, 3, 3, 3}}
	sources := applied(t, model, samples.Data{Samples: samples.Masked(x, []uint8{1, 1, 1, 0})})
	if !floats.Same(sources[0], []float64{1, nan, nan, nan}) || !floats.Same(sources[1], []float64{2, nan, nan, nan}) {
		t.Fatal(sources)
	}
}

// levels is a Reader of unsigned integers, as the module's inputs are.
type levels struct{ samples.Matrix }

func (l levels) ReadLevels(channel, start int, dst []uint16) {
	for t := range dst {
		dst[t] = uint16(l.Matrix[channel][start+t])
	}
}

func TestLevelsAreLookedUpInTheirOwnChannelsCurve(t *testing.T) {
	for _, fullScale := range []int{math.MaxUint8, math.MaxUint16} {
		rng := synth.Rand(1)
		x := synth.Fill(2, samplesPerLevel*fullScale+3, func() float64 { return float64(rng.IntN(fullScale + 1)) })
		model := modelOf(linalg.Identity(2), Unconstrained)
		model.Curves = Curves{Kind: AbsorbanceCurves, White: []float64{float64(fullScale), 0.8 * float64(fullScale)}}
		for c, row := range applied(t, model, samples.Data{Samples: levels{x}, FullScale: float64(fullScale)}) {
			for i, got := range row {
				if want := -math.Log10(max(x[c][i]/model.Curves.White[c], 1./512)); !(math.Abs(got-want) < 1e-12) {
					t.Fatalf("level %v of channel %d gives %v, want %v", x[c][i], c, got, want)
				}
			}
		}
	}
}
