package synth

import (
	"math"
	"math/rand/v2"

	"unblend/algo/samples"
)

// Haze returns a smooth positive picture.
func Haze(width, height int, rng *rand.Rand) []float64 {
	return canvas{width, height}.clouds(float64(max(width, height))/3, rng)
}

// Prints returns three 8-bit pictures like the pursuit paper's fingerprints, and their shape. They are dark
// ridges on white, so they are correlated, and each has pure pixels.
func Prints() (samples.Matrix, []int) {
	s, rng := canvas{640, 480}, Rand(1)
	prints := samples.NewMatrix(3, s.width*s.height)
	for j, picture := range prints {
		warp := s.clouds(200, rng)
		coreX, coreY, stretch := between(0.45, 0.55, rng), between(0.35, 0.6, rng), float64(j)*0.45
		s.each(func(t int, x, y float64) {
			// Below its core a print's rings are drawn out into a loop.
			dx, dy := 1.33*(x-coreX), y-coreY
			dy *= 1 - stretch*ramp(dy, -0.1, 0.1)
			ridge := ramp(math.Sin(250*math.Sqrt(dx*dx+dy*dy)+40*warp[t]), -0.6, 0.4)
			pad := ramp(11*(x-0.5)*(x-0.5)+4*(y-0.5)*(y-0.5)+0.3*warp[t], 1.15, 0.85)
			picture[t] = eightBits(255 * (1 - pad*(0.35+0.65*ridge)))
		})
	}
	return prints, []int{s.height, s.width}
}

// Portraits returns four 8-bit pictures like the pursuit paper's faces, and their shape. They are aligned,
// so they are strongly correlated, and none has a pure pixel.
func Portraits() (samples.Matrix, []int) {
	s, rng := canvas{275, 350}, Rand(2)
	portraits := samples.NewMatrix(4, s.width*s.height)
	for j, picture := range portraits {
		for t := range picture {
			picture[t] = 0.85
		}
		drawFace(s, picture, j, rng)
		for t, shade := range s.clouds(14, rng) {
			picture[t] = eightBits(255 * picture[t] * (0.88 + 0.24*shade))
		}
	}
	return portraits, []int{s.height, s.width}
}

// drawFace draws one of four faces, which differ in build, hair and collar.
func drawFace(s canvas, picture []float64, which int, rng *rand.Rand) {
	paint := func(grey, x, y, halfWidth, halfHeight float64) {
		s.within(oval{138 + x, y, halfWidth, halfHeight, 0}, func(t int, squared float64) {
			picture[t] = blend(picture[t], grey*(1-0.2*squared), ramp(squared, 1, 0.85))
		})
	}
	build := float64(which)
	skin, hair, cheek := between(0.55, 0.8, rng), between(0.04, 0.12, rng), 66+4*build
	paint(hair, 0, 150+30*float64(which%2), 98-4*build, 120+35*float64(which%2))
	paint(between(0.08, 0.3, rng), 0, 375, 150, 85)
	paint(0.8*skin, 0, 275, 34, 45)
	paint(skin, 0, 178, cheek, 104-3*build)
	paint(hair, 22*(build-1.5), 84, 58, 24+5*build)
	paint(0.8*skin, 0, 195, 9+build, 24)
	paint(0.25*skin, 0, 236+2*build, 30-3*build, 5+build)
	for _, side := range []float64{-1, 1} {
		x, y := side*(27+3*build), 152+5*float64(which*3%4)
		paint(hair, x, y-17, 18, 4)
		paint(0.95, x, y, 15, 8)
		paint(0.05, x, y, 6, 7)
	}
	// A bright brooch, at a different place on each dark collar, gives each face its purest pixels.
	paint(1, 46*(build-1.5), 334, 8, 8)
}
