package align

import (
	"math"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Transform is a 3 × 3 matrix, row by row. It takes a pixel (x, y, 1) of the common grid to its place in a channel.
type Transform [9]float64

// Shift returns the transform that moves by x to the right and y down.
func Shift(x, y float64) Transform { return Transform{1, 0, x, 0, 1, y, 0, 0, 1} }

// Identity is the transform that moves nothing.
var Identity = Shift(0, 0)

func (t Transform) matrix() samples.Matrix { return samples.Matrix{t[:3], t[3:6], t[6:]} }

func transformOf(m samples.Matrix) (t Transform) {
	for i := range t {
		t[i] = m[i/3][i%3] / m[2][2]
	}
	return t
}

// After returns the transform that does first, and then t.
func (t Transform) After(first Transform) Transform {
	return transformOf(linalg.Product(t.matrix(), first.matrix()))
}

// Inverse returns the transform that undoes t. It is NaN if there is none.
func (t Transform) Inverse() Transform {
	inverse, _ := linalg.Inverse(t.matrix())
	return transformOf(inverse)
}

// IsShift reports whether t moves every pixel alike.
func (t Transform) IsShift() bool {
	return t[0] == 1 && t[1] == 0 && t[3] == 0 && t[4] == 1 && t[6] == 0 && t[7] == 0 && t[8] == 1
}

// At returns where t takes a place.
func (t *Transform) At(x, y float64) (float64, float64) {
	scale := 1 / (t[6]*x + t[7]*y + t[8])
	return scale * (t[0]*x + t[1]*y + t[2]), scale * (t[3]*x + t[4]*y + t[5])
}

// Farthest returns how far t moves any corner of a picture.
func (t Transform) Farthest(width, height int) (distance float64) {
	for corner := range 4 {
		x, y := float64(corner%2*(width-1)), float64(corner/2*(height-1))
		u, v := t.At(x, y)
		distance = max(distance, math.Hypot(u-x, v-y))
	}
	return distance
}
