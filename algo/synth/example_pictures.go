package synth

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/samples"
)

// colour is linear light: red, green and blue.
type colour [3]float64

// cover lays a share of c over pixel t of a picture, which has one row a primary.
func (c colour) cover(picture samples.Matrix, t int, share float64) {
	for primary, row := range picture {
		row[t] = blend(row[t], c[primary], share)
	}
}

// hills is a landscape at sunset, with black trees in front.
func hills(s canvas, rng *rand.Rand) samples.Matrix {
	picture, ridges, haze := samples.NewMatrix(3, s.width*s.height), s.clouds(70, rng), s.clouds(110, rng)
	s.each(func(t int, x, y float64) {
		colour{0.1, 0.25, 0.62}.cover(picture, t, 1)
		colour{0.95, 0.5, 0.22}.cover(picture, t, ramp(y+0.3*haze[t], 0.1, 0.7))
		colour{1, 0.95, 0.7}.cover(picture, t, ramp(math.Hypot(1.5*(x-0.68), y-0.36), 0.085, 0.07))
		for i, c := range []colour{{0.36, 0.2, 0.28}, {0.13, 0.11, 0.22}, {0.03, 0.06, 0.1}} {
			top := 0.3 + 0.15*float64(i) + 0.3*ridges[i*s.height/3*s.width+t%s.width]
			c.cover(picture, t, ramp(y, top, top+0.005))
		}
		tree, offCentre := math.Modf(x * 13)
		tip := 0.32 + 0.5*ridges[int(tree)*97*s.width%len(ridges)+int(tree)] + 0.5*x*(1-x)
		colour{}.cover(picture, t, ramp(y-tip-0.4*math.Abs(offCentre-0.5)+0.02*math.Mod(y*45, 1), 0, 0.01))
	})
	return picture
}

// room is a dark room with lamps and a window with blinds.
func room(s canvas, rng *rand.Rand) samples.Matrix {
	picture := samples.NewMatrix(3, s.width*s.height)
	s.each(func(t int, x, y float64) {
		pane := ramp(math.Abs(math.Abs(x-0.24)-0.08), 0.075, 0.07) * ramp(math.Abs(y-0.62), 0.33, 0.32)
		colour{0.5, 0.75, 0.8}.cover(picture, t, pane*ramp(math.Sin(110*(y+0.06*x)), -0.7, -0.2))
		for i, c := range []colour{{1, 0.62, 0.2}, {0.9, 0.25, 0.2}, {0.4, 0.8, 0.35}} {
			dx, dy := 1.5*(x-0.55-0.16*float64(i)), y-0.42-0.2*float64(i*2%3)
			colour{0.3, 0.3, 0.3}.cover(picture, t, ramp(math.Abs(dx), 0.006, 0.002)*ramp(dy, 0, -0.01))
			c.cover(picture, t, ramp(math.Hypot(dx, dy), 0.11, 0.1)*ramp(dy, 0.02, 0.012)*(1+5*dy))
		}
	})
	for x := 10.0; x < float64(s.width); x += 26 {
		for _, row := range picture {
			s.glow(row, dot(x, 16+34*math.Abs(math.Sin(x/76)), 8), between(0.5, 1, rng))
		}
	}
	return picture
}

// glass is two 8-bit sRGB photographs of one view through a window, with more and less of the room reflected.
func glass(rng *rand.Rand) Example {
	s := canvas{480, 320}
	layers := samples.Matrix{slices.Concat(hills(s, rng)...), slices.Concat(room(s, rng)...)}
	return recorded(samples.Matrix{{0.75, 0.2}, {0.5, 0.48}}, layers, []int{3, s.height, s.width}, func(_ int, light float64) float64 {
		return eightBits(255 * encodeSRGB(light))
	})
}

// encodeSRGB is the transfer function of IEC 61966-2-1.
func encodeSRGB(light float64) float64 {
	if light < 0.0031308 {
		return 12.92 * light
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}

// pictures is an exact mixture of three greyscale pictures, each of which has pure pixels.
func pictures(rng *rand.Rand) Example {
	s := canvas{480, 320}
	whorl, warp := s.blank(), s.clouds(120, rng)
	s.each(func(t int, x, y float64) {
		radius := math.Hypot(1.5*(x-0.5), y-0.55)
		whorl[t] = ramp(math.Sin(130*radius+26*warp[t]), -0.4, 0.8) * ramp(radius, 0.66, 0.4)
	})
	sources := samples.Matrix{hills(s, rng)[0], room(s, rng)[1], whorl}
	mixing := samples.Matrix{{1, 0.6, 0.4}, {0.5, 1, 0.55}, {0.6, 0.45, 1}}
	return recorded(mixing, sources, []int{s.height, s.width}, func(_ int, v float64) float64 { return v })
}
