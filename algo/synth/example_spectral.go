package synth

import (
	"math"
	"math/rand/v2"

	"unblend/algo/samples"
)

// scene is a river among fields and roofs, seen from the air in 61 bands from 400 to 1000 nm.
func scene(rng *rand.Rand) Example {
	s := canvas{180, 135}
	cover := samples.NewMatrix(4, s.width*s.height)
	const water, plants, soil, roofs = 0, 1, 2, 3
	lay := func(material, t int, share float64) {
		for _, row := range cover {
			row[t] *= 1 - share
		}
		cover[material][t] += share
	}
	land, grain, crops := s.clouds(45, rng), s.clouds(6, rng), Fill(9, 9, rng.Float64)
	s.each(func(t int, x, y float64) {
		lay(soil, t, 1)
		lay(plants, t, ramp(crops[int(4.5*y+1.2*x)][int(6*x-1.3*y+2)]+0.35*grain[t], 0.3, 1.05))
		lay(plants, t, ramp(land[t]+0.2*grain[t], 0.68, 0.76))
		lay(roofs, t, 0.8*ramp(math.Abs(x+0.22*y-0.84), 0.012, 0.003))
		lay(water, t, ramp(math.Abs(x-0.3-0.13*math.Sin(7*y)-0.2*(land[t]-0.5)), 0.085, 0.045))
	})
	for range 46 {
		s.within(oval{138 + 13*rng.NormFloat64(), 52 + 19*rng.NormFloat64(), 3.8, 2.4, -0.25}, func(t int, squared float64) {
			lay(roofs, t, ramp(squared, 1, 0.5))
		})
	}
	var mixing samples.Matrix
	for nm := 400.0; nm <= 1000; nm += 10 {
		mixing = append(mixing, []float64{
			water:  0.015 + 0.13*bell(nm, 490, 90),
			plants: 0.035 + 0.08*bell(nm, 550, 28) + 0.48*ramp(nm, 680, 760) - 0.09*bell(nm, 970, 25),
			soil:   0.06 + 0.2*ramp(nm, 420, 680) + 0.13*ramp(nm, 600, 1100),
			roofs:  0.42 - 0.14*ramp(nm, 450, 1000) - 0.08*bell(nm, 860, 45),
		})
	}
	return recorded(mixing, cover, []int{s.height, s.width}, noisy(0.003, rng))
}

// spectra are the Raman spectra of ten blends of three compounds, none of them pure, at 700 wavenumbers.
func spectra(rng *rand.Rand) Example {
	pure := samples.NewMatrix(3, 700)
	for _, spectrum := range pure {
		for range 12 {
			centre, width, height := between(20, 680, rng), between(2.5, 7, rng), between(0.15, 1, rng)
			for t := range spectrum {
				spectrum[t] += height * (0.85*bell(float64(t), centre, width) + 0.15*bell(float64(t), centre, 3*width))
			}
		}
	}
	var blends samples.Matrix
	for step := range 10 {
		first := 0.8 * math.Exp(-0.45*float64(step))
		last := 0.08 + 0.75*ramp(float64(step), 4, 10)
		blends = append(blends, []float64{first, 1 - first - last, last})
	}
	return recorded(blends, pure, []int{700}, noisy(0.001, rng))
}
