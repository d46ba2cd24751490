package nonneg_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// scene is a mixture with its truth.
type scene struct {
	// mixing is channels × sources.
	mixing, sources, mixed samples.Matrix
	width                  int
}

func mix(mixing, sources samples.Matrix, width int) scene {
	return scene{mixing, sources, synth.Mix(linalg.Dense(mixing), sources), width}
}

func (s scene) each(change func(channel int, value float64) float64) scene {
	for c, row := range s.mixed {
		for t, v := range row {
			row[t] = change(c, v)
		}
	}
	return s
}

func (s scene) noisy(snr float64, rng *rand.Rand) scene {
	synth.AddNoise(s.mixed, snr, rng)
	return s
}

// counted adds photon noise, at so many photons a count.
func (s scene) counted(photons float64, rng *rand.Rand) scene {
	return s.each(func(_ int, v float64) float64 {
		if v <= 0 {
			return 0
		}
		return distuv.Poisson{Lambda: v * photons, Src: rng}.Rand() / photons
	})
}

// raised adds the offsets in turn, and a camera's read noise.
func (s scene) raised(deviation float64, rng *rand.Rand, offsets ...float64) scene {
	return s.each(func(c int, v float64) float64 { return v + offsets[c%len(offsets)] + deviation*rng.NormFloat64() })
}

// flawed clips each channel's top 1%, and sets one value in a thousand to hot.
func (s scene) flawed(hot float64, rng *rand.Rand) scene {
	var ceilings []float64
	for _, row := range s.mixed {
		ceilings = append(ceilings, samples.Quantile(row, 0.99))
	}
	return s.each(func(c int, v float64) float64 {
		if rng.IntN(1000) == 0 {
			return hot
		}
		return min(v, ceilings[c])
	})
}

// blob adds a round object to some sources, in the given amounts.
func blob(sources samples.Matrix, width int, radius float64, amounts []float64, rng *rand.Rand) {
	height := len(sources[0]) / width
	x0, y0 := rng.Float64()*float64(width), rng.Float64()*float64(height)
	for y := max(int(y0-radius), 0); y < min(int(y0+radius)+1, height); y++ {
		for x := max(int(x0-radius), 0); x < min(int(x0+radius)+1, width); x++ {
			rise := max(1-(math.Pow(float64(x)-x0, 2)+math.Pow(float64(y)-y0, 2))/(radius*radius), 0)
			for j, amount := range amounts {
				sources[j][y*width+x] += amount * rise
			}
		}
	}
}

// dyes draws objects on black. The given share of them hold one dye, and the others hold all, much alike.
func dyes(n, side, objects int, alone float64, rng *rand.Rand) samples.Matrix {
	sources := samples.NewMatrix(n, side*side)
	for i := range objects {
		amounts, brightness := make([]float64, n), 40+160*rng.Float64()
		amounts[i%n] = brightness
		if float64(i) >= alone*float64(objects) {
			for j := range amounts {
				amounts[j] = brightness * (0.6 + 0.4*rng.Float64())
			}
		}
		blob(sources, side, 3+6*rng.Float64(), amounts, rng)
	}
	return sources
}

// leaks returns a square mixing in which each dye leaks up to most into the other channels, and often not at all.
func leaks(n int, most float64, rng *rand.Rand) samples.Matrix {
	mixing := synth.Fill(n, n, func() float64 { return most * max(1.3*rng.Float64()-0.3, 0) })
	for j := range mixing {
		mixing[j][j] = 1
	}
	return mixing
}

// emissions returns overlapping dye spectra, each with a tail to the red.
func emissions(channels, n int) samples.Matrix {
	mixing := samples.NewMatrix(channels, n)
	for c, row := range mixing {
		for j := range row {
			z := ((float64(c)+0.5)/float64(channels)*float64(n+1) - float64(j) - 0.7) / 0.45
			row[j] = math.Exp(1 - z - math.Exp(-z))
		}
	}
	return mixing
}

// reflectances returns broad, positive spectra.
func reflectances(channels, n int, rng *rand.Rand) samples.Matrix {
	mixing := synth.Fill(channels, n, func() float64 { return 0.15 })
	for j := range n {
		for range 6 {
			centre, width, height := rng.Float64(), 0.02+0.2*rng.Float64(), 0.3*rng.Float64()
			for c, row := range mixing {
				row[j] += height * math.Exp(-math.Pow((float64(c)/float64(channels)-centre)/width, 2))
			}
		}
	}
	return mixing
}

// field returns a smooth random picture of about unit variance, with features of about the given size.
func field(side int, size float64, rng *rand.Rand) []float64 {
	const waves = 16
	picture := make([]float64, side*side)
	for range waves {
		across, down, phase := rng.NormFloat64()/size, rng.NormFloat64()/size, 2*math.Pi*rng.Float64()
		for t := range picture {
			picture[t] += math.Sqrt(2.0/waves) * math.Cos(across*float64(t%side)+down*float64(t/side)+phase)
		}
	}
	return picture
}

// terrain returns fractions that sum to one. The higher the contrast, the purer its patches.
func terrain(n, side int, contrast float64, rng *rand.Rand) samples.Matrix {
	var sources samples.Matrix
	for range n {
		row := field(side, 6, rng)
		for t, v := range row {
			row[t] = math.Exp(contrast * v)
		}
		sources = append(sources, row)
	}
	return summingToOne(sources)
}

func summingToOne(sources samples.Matrix) samples.Matrix {
	totals := samples.Totals(sources)
	for _, row := range sources {
		floats.Div(row, totals)
	}
	return sources
}

// shaded lights the sources unevenly, by a factor of about five.
func shaded(sources samples.Matrix, side int, rng *rand.Rand) samples.Matrix {
	for t, v := range field(side, 15, rng) {
		for _, row := range sources {
			row[t] *= math.Exp(0.4 * v)
		}
	}
	return sources
}

// fractions returns unordered fractions from Dirichlet's distribution, none above purest.
func fractions(n, count int, concentration, purest float64, rng *rand.Rand) samples.Matrix {
	all := summingToOne(synth.Fill(n, 3*count, distuv.Gamma{Alpha: concentration, Beta: 1, Src: rng}.Rand))
	kept := all.Where(func(t int) bool { return slices.Max(all.Column(t)) <= purest })
	return kept.Slice(0, min(count, len(kept[0])))
}

// sparse returns unordered sources that are each absent from the given share of the samples.
func sparse(n, count int, absent float64, rng *rand.Rand) samples.Matrix {
	return synth.Fill(n, count, func() float64 {
		if rng.Float64() < absent {
			return 0
		}
		return rng.ExpFloat64()
	})
}

func signed(channels, n int, rng *rand.Rand) samples.Matrix {
	return linalg.Rows(synth.GaussianMixing(channels, n, rng))
}
