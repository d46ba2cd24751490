package survey_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"unblend/algo/kind"
	"unblend/algo/samples"
	"unblend/algo/survey"
	"unblend/algo/synth"
)

// bands returns overlapping spectra, channels × n.
func bands(channels, n int, rng *rand.Rand) *mat.Dense {
	m := mat.NewDense(channels, n, nil)
	for j := range n {
		centre := (float64(j) + 0.3 + 0.4*rng.Float64()) / float64(n)
		for c := range channels {
			distance := ((float64(c)+0.5)/float64(channels) - centre) * float64(n)
			m.Set(c, j, 0.02+math.Exp(-distance*distance))
		}
	}
	return m
}

// blobs returns nonnegative sources in which neighbours are alike, and which are often zero.
func blobs(n, length int, peak float64, rng *rand.Rand) samples.Matrix {
	s := samples.NewMatrix(n, length)
	for _, row := range s {
		level := 0.0
		for t := range row {
			level = 0.97*level + 0.25*rng.NormFloat64()
			row[t] = peak / 3 * max(level, 0)
		}
	}
	return s
}

func fractions(n, length int, rng *rand.Rand) samples.Matrix {
	s := synth.Fill(n, length, rng.ExpFloat64)
	totals := samples.Totals(s)
	for _, row := range s {
		floats.Div(row, totals)
	}
	return s
}

func each(x samples.Matrix, change func(c int, v float64) float64) samples.Matrix {
	for c, row := range x {
		for t, v := range row {
			row[t] = change(c, v)
		}
	}
	return x
}

func noisy(x samples.Matrix, snr float64, rng *rand.Rand) samples.Matrix {
	synth.AddNoise(x, snr, rng)
	return x
}

func photons(x samples.Matrix, offset float64, rng *rand.Rand) samples.Matrix {
	return each(x, func(_ int, v float64) float64 { return offset + distuv.Poisson{Lambda: v + 0.01, Src: rng}.Rand() })
}

func dyes(channels, n int, peak, offset float64, rng *rand.Rand) samples.Matrix {
	return photons(synth.Mix(bands(channels, n, rng), blobs(n, 8000, peak, rng)), offset, rng)
}

var scenes = []struct {
	name    string
	kind    kind.Kind
	sources int
	draw    func(*rand.Rand) samples.Matrix
}{
	{"dyes in many channels", kind.Fluorescence, 4, func(r *rand.Rand) samples.Matrix { return dyes(24, 4, 30, 0, r) }},
	{"dyes over an offset", kind.Fluorescence, 3, func(r *rand.Rand) samples.Matrix { return dyes(12, 3, 50, 100, r) }},
	{"dim dyes, one a channel", kind.Fluorescence, 3, func(r *rand.Rand) samples.Matrix { return dyes(3, 3, 8, 0, r) }},
	{"one channel to spare", kind.Fluorescence, 3, func(r *rand.Rand) samples.Matrix { return dyes(4, 3, 40, 0, r) }},
	{"saturation and hot pixels", kind.Fluorescence, 3, func(r *rand.Rand) samples.Matrix {
		return each(dyes(10, 3, 300, 0, r), func(_ int, v float64) float64 {
			if r.IntN(1000) == 0 {
				return 200 + 100*r.Float64()
			}
			return min(v, 330)
		})
	}},
	{"fractions", kind.SpectralImage, 5, func(r *rand.Rand) samples.Matrix {
		return noisy(synth.Mix(bands(60, 5, r), fractions(5, 3000, r)), 25, r)
	}},
	{"noise that differs by channel", kind.SpectralImage, 3, func(r *rand.Rand) samples.Matrix {
		x := synth.Mix(bands(30, 3, r), synth.Fill(3, 4000, r.ExpFloat64))
		return each(x, func(c int, v float64) float64 { return v + 0.005*float64(1+c)*r.NormFloat64() })
	}},
	{"more channels than samples", kind.Spectra, 3, func(r *rand.Rand) samples.Matrix {
		return noisy(synth.Mix(bands(900, 3, r), synth.Fill(3, 30, r.ExpFloat64)), 25, r)
	}},
	{"few channels in no order", kind.Spectra, 2, func(r *rand.Rand) samples.Matrix {
		return noisy(synth.Mix(bands(5, 2, r), synth.Fill(2, 4000, r.Float64)), 30, r)
	}},
	{"sources that all leak alike", kind.Fluorescence, 12, func(r *rand.Rand) samples.Matrix {
		s := synth.Fill(12, 4000, r.ExpFloat64)
		totals := samples.Totals(s)
		for _, row := range s {
			floats.AddScaled(row, 0.2, totals)
		}
		return s
	}},
	{"a white source among smooth ones", kind.Pictures, 3, func(r *rand.Rand) samples.Matrix {
		return synth.Mix(bands(3, 3, r), append(blobs(2, 8000, 5, r), synth.Fill(1, 8000, r.Float64)...))
	}},
	{"an ill-conditioned square mixture", kind.Pictures, 8, func(r *rand.Rand) samples.Matrix {
		return synth.Mix(synth.GaussianMixing(8, 8, r), synth.Fill(8, 4000, r.Float64))
	}},
	{"a source in one spot", kind.Fluorescence, 3, func(r *rand.Rand) samples.Matrix {
		s := blobs(3, 400_000, 100, r)
		clear(s[2])
		floats.AddConst(200, s[2][200_000:200_040])
		return noisy(synth.Mix(bands(6, 3, r), s), 20, r)
	}},
}

func TestCountsKnownScenes(t *testing.T) {
	for _, scene := range scenes {
		t.Run(scene.name, func(t *testing.T) {
			for seed := range uint64(4) {
				rng := synth.Rand(seed)
				x := scene.draw(rng)
				s, err := survey.New(survey.Input{Samples: x, Priors: scene.kind.Traits().Priors.Priors}, rng)
				if err != nil {
					t.Fatal(err)
				}
				if c := s.Count; c.Sources != scene.sources {
					t.Errorf("seed %d: %d sources, want %d: %.3f", seed, c.Sources, scene.sources, c.Strengths[:min(13, len(c.Strengths))])
				}
			}
		})
	}
}
