package align

import (
	"math"

	"unblend/algo/samples"
)

// terms is the number of a homography's free entries: the first eight of a Transform.
const terms = 8

// frame has its origin in the middle of a picture, and half the longer side as its unit. There the terms of a small
// homography are of one size. They are scaled so that each moves the picture's edge by about as many pixels.
type frame struct {
	unit                 float64
	toPixels, fromPixels Transform
}

func frameOf(p picture) frame {
	unit := float64(max(p.width, p.height)) / 2
	toPixels := Transform{unit, 0, float64(p.width) / 2, 0, unit, float64(p.height) / 2, 0, 0, 1}
	return frame{unit, toPixels, toPixels.Inverse()}
}

// movesOf returns how far each term moves the middle of a tile, in x and in y, to first order.
func (f frame) movesOf(at tile) samples.Matrix {
	x, y := f.fromPixels.At(float64(at.left)+float64(at.side-1)/2, float64(at.top)+float64(at.side-1)/2)
	return samples.Matrix{{x, y, 1, 0, 0, 0, -x * x, -x * y}, {0, 0, 0, x, y, 1, -x * y, -y * y}}
}

// step returns the transform that has the given terms.
func (f frame) step(values []float64) Transform {
	step := Identity
	for i, term := range values {
		step[i] += term / f.unit
	}
	return f.toPixels.After(step).After(f.fromPixels)
}

// termsOf undoes step.
func (f frame) termsOf(t Transform) []float64 {
	t, values := f.fromPixels.After(t).After(f.toPixels), make([]float64, terms)
	for i := range values {
		values[i] = f.unit * (t[i] - Identity[i])
	}
	return values
}

// rigidLike returns the shift and turn that does what t does in the middle of the picture.
func (f frame) rigidLike(t Transform) Transform {
	t = f.fromPixels.After(t).After(f.toPixels)
	sin, cos := math.Sincos(math.Atan2(t[3]-t[1], t[0]+t[4]))
	return f.toPixels.After(Transform{cos, -sin, t[2], sin, cos, t[5], 0, 0, 1}).After(f.fromPixels)
}
