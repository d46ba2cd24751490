package synth

import (
	"math"
	"math/rand/v2"
)

// canvas is the size of the pictures that an example draws. A picture is its rows, top first, in one slice.
type canvas struct{ width, height int }

func (s canvas) blank() []float64 { return make([]float64, s.width*s.height) }

// each calls f for every pixel, with its place as shares of the width and the height.
func (s canvas) each(f func(t int, x, y float64)) {
	for t := range s.width * s.height {
		f(t, float64(t%s.width)/float64(s.width), float64(t/s.width)/float64(s.height))
	}
}

// oval is an ellipse, in pixels, whose first radius points along angle.
type oval struct{ x, y, long, short, angle float64 }

func dot(x, y, radius float64) oval { return oval{x, y, radius, radius, 0} }

// at returns the point that is a share `out` of the way to the rim, in the direction turn.
func (o oval) at(turn, out float64) (x, y float64) {
	along, across := out*o.long*math.Cos(turn), out*o.short*math.Sin(turn)
	sin, cos := math.Sincos(o.angle)
	return o.x + along*cos - across*sin, o.y + along*sin + across*cos
}

// within calls f for every pixel of o, with its squared distance from the centre: 1 is the rim.
func (s canvas) within(o oval, f func(t int, squared float64)) {
	sin, cos := math.Sincos(o.angle)
	reach := max(o.long, o.short)
	for row := max(int(o.y-reach), 0); row <= min(int(o.y+reach), s.height-1); row++ {
		for column := max(int(o.x-reach), 0); column <= min(int(o.x+reach), s.width-1); column++ {
			dx, dy := float64(column)-o.x, float64(row)-o.y
			along, across := (dx*cos+dy*sin)/o.long, (dy*cos-dx*sin)/o.short
			if squared := along*along + across*across; squared < 1 {
				f(row*s.width+column, squared)
			}
		}
	}
}

// glow lights a soft spot.
func (s canvas) glow(picture []float64, o oval, peak float64) {
	s.within(o, func(t int, squared float64) { picture[t] = max(picture[t], peak*(1-squared)*(1-squared)) })
}

// thread lights a line of soft spots from the first, turning by bend at each pixel.
func (s canvas) thread(picture []float64, from oval, length, bend, peak float64) {
	for range int(length) {
		s.glow(picture, from, peak)
		from.x, from.y, from.angle = from.x+math.Cos(from.angle), from.y+math.Sin(from.angle), from.angle+bend
	}
}

// clouds returns smooth noise about 0.5, with features of the given size in pixels and finer ones upon them.
func (s canvas) clouds(size float64, rng *rand.Rand) []float64 {
	picture := s.blank()
	for _, weight := range []float64{0.55, 0.28, 0.17} {
		knots := Fill(int(float64(s.height)/size)+2, int(float64(s.width)/size)+2, rng.Float64)
		for t := range picture {
			x, y := float64(t%s.width)/size, float64(t/s.width)/size
			column, row := int(x), int(y)
			right, down := ramp(x-float64(column), 0, 1), ramp(y-float64(row), 0, 1)
			above, below := knots[row][column:], knots[row+1][column:]
			picture[t] += weight * blend(blend(above[0], above[1], right), blend(below[0], below[1], right), down)
		}
		size /= 2.3
	}
	return picture
}

// ramp rises smoothly from 0 at from to 1 at to, which may be the smaller.
func ramp(v, from, to float64) float64 {
	v = (v - from) / (to - from)
	switch {
	case v <= 0:
		return 0
	case v >= 1:
		return 1
	}
	return v * v * (3 - 2*v)
}

func blend(a, b, share float64) float64 { return a + (b-a)*share }

func between(low, high float64, rng *rand.Rand) float64 { return blend(low, high, rng.Float64()) }

func bell(v, centre, width float64) float64 {
	return math.Exp(-(v - centre) * (v - centre) / (2 * width * width))
}
