package synth

import (
	"math"
	"math/rand/v2"

	"unblend/algo/samples"
)

// cells is a z-stack of four dyes that bleed into each other's channels, with photon noise and a camera's offset.
func cells(rng *rand.Rand) Example {
	const planes, cameraOffset = 5, 100
	s := canvas{480, 320}
	size := s.width * s.height
	sources := samples.NewMatrix(4, planes*size)
	grain := s.clouds(7, rng)
	for z := range planes {
		// Each plane cuts the same cells.
		layout := Rand(5)
		for i := range 12 {
			x, y := float64(i%4)*128+float64(i/4%2)*50+between(10, 50, layout), float64(i/4)*112+between(30, 66, layout)
			body := oval{x, y, between(78, 100, layout), between(46, 58, layout), between(-1.2, 1.2, layout)}
			drawCell(s, sources.Slice(z*size, (z+1)*size), body, float64(z)/(planes-1), grain, layout)
		}
	}
	mixing := samples.Matrix{{1, 0.06, 0, 0}, {0.38, 1, 0.18, 0}, {0.12, 0.45, 1, 0.3}, {0, 0.1, 0.42, 1}}
	return recorded(mixing, sources, []int{planes, s.height, s.width}, func(_ int, photons float64) float64 {
		return math.Round(cameraOffset + photons + math.Sqrt(photons+4)*rng.NormFloat64())
	})
}

// drawCell draws a nucleus, actin, mitochondria and vesicles, as they are at a depth from 0 to 1.
func drawCell(s canvas, dyes samples.Matrix, body oval, depth float64, grain []float64, rng *rand.Rand) {
	inFocus := func(brightest float64) float64 {
		return brightest * between(0.55, 1, rng) * bell(depth, rng.Float64(), 0.4)
	}
	radius := between(19, 24, rng) * (1 - 1.4*(depth-0.5)*(depth-0.5))
	s.within(oval{body.x, body.y, 1.2 * radius, 0.9 * radius, body.angle}, func(t int, squared float64) {
		dyes[0][t] = 1500 * ramp(squared, 1, 0.75) * (0.3 + grain[t])
	})
	for range 30 {
		// A fibre is a chord of the cell, mostly along it.
		side := math.Copysign(between(0.1, 0.75, rng), rng.NormFloat64())
		x, y := body.at(math.Pi-side, between(0.8, 1, rng))
		toX, toY := body.at(side+0.25*rng.NormFloat64(), between(0.8, 1, rng))
		length, bow := math.Hypot(toX-x, toY-y), side*0.9
		s.thread(dyes[1], oval{x, y, 1.9, 1.9, math.Atan2(toY-y, toX-x) + bow/2}, length, -bow/length, inFocus(1100))
	}
	for range 44 {
		turn := between(0, 2*math.Pi, rng)
		x, y := body.at(turn, between(0.4, 0.68, rng))
		s.thread(dyes[2], oval{x, y, 2.6, 2.6, body.angle + turn + rng.NormFloat64()}, between(4, 14, rng), 0.1*rng.NormFloat64(), inFocus(1500))
	}
	for range 22 {
		x, y := body.at(between(0, 2*math.Pi, rng), between(0.4, 0.9, rng))
		s.glow(dyes[3], dot(x, y, between(3, 5.5, rng)), inFocus(1700))
	}
}

// stain is a section of glands in haematoxylin and eosin, as an 8-bit colour camera sees it.
func stain(rng *rand.Rand) Example {
	s := canvas{600, 400}
	haematoxylin, eosin := s.blank(), s.blank()
	folds, grain := s.clouds(90, rng), s.clouds(5, rng)
	s.each(func(t int, x, y float64) {
		tissue := ramp(x+0.6*y+0.3*folds[t], 0.4, 0.42)
		eosin[t] = tissue * (0.2 + 0.5*grain[t]) * ramp(math.Sin(70*folds[t]+90*y+4*grain[t]), -1.5, 0.6)
	})
	nucleus := func(o oval) {
		density := between(0.55, 0.95, rng)
		s.within(o, func(t int, squared float64) {
			cover := ramp(squared, 1, 0.55)
			haematoxylin[t], eosin[t] = blend(haematoxylin[t], density*(0.4+grain[t]), cover), eosin[t]*(1-cover)
		})
	}
	for range 420 {
		if t := rng.IntN(len(eosin)); eosin[t] > 0.1 {
			nucleus(oval{float64(t % s.width), float64(t / s.width), between(4, 9, rng), between(2.5, 4, rng), 0.5 * rng.NormFloat64()})
		}
	}
	for _, gland := range []oval{{250, 120, 84, 62, -0.5}, {450, 80, 90, 58, 0.3}, {150, 300, 88, 66, 0.4}, {365, 280, 98, 72, -0.9}, {545, 270, 80, 56, 1.4}} {
		s.within(gland, func(t int, squared float64) {
			cover, wall := ramp(squared, 1, 0.93), ramp(squared+0.25*(folds[t]+grain[t]), 0.42, 0.5)
			haematoxylin[t] = blend(haematoxylin[t], 0.2*wall*grain[t]*(0.3+squared), cover)
			eosin[t] = blend(eosin[t], wall*(0.1+0.25*grain[t]), cover)
		})
		for turn := 0.0; turn < 2*math.Pi-0.1; turn += between(0.15, 0.21, rng) {
			x, y := gland.at(turn, between(0.76, 0.86, rng))
			nucleus(oval{x, y, between(8, 11, rng), between(4.2, 5.6, rng), gland.angle + turn})
		}
	}
	mixing, white := samples.Matrix{{0.65, 0.16}, {0.70, 0.88}, {0.29, 0.45}}, []float64{244, 241, 246}
	return recorded(mixing, samples.Matrix{haematoxylin, eosin}, []int{s.height, s.width}, func(c int, density float64) float64 {
		return eightBits(white[c]*math.Exp(-math.Ln10*density) + 0.8*rng.NormFloat64())
	})
}
