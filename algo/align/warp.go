package align

import (
	"math"

	"unblend/algo/internal/kernel"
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
func (t Transform) IsShift() bool { return t == Shift(t[2], t[5]) }

// isWholeShift reports whether t moves every pixel by the same whole numbers.
func (t *Transform) isWholeShift() bool {
	return *t == Shift(float64(int32(t[2])), float64(int32(t[5])))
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

// picture is a rectangle in one channel. Its first pixel is sample start, and its rows are stride samples apart.
type picture struct {
	samples       samples.Reader
	channel       int
	start, stride int
	width, height int
}

// planeOf returns one plane of one channel of the image d.
func planeOf(d samples.Data, channel, plane int) picture {
	return picture{d.Samples, channel, plane * d.Width() * d.Height(), d.Width(), d.Width(), d.Height()}
}

// read fills dst with the pixels of row y from column x on. Beyond the picture, the nearest pixel is repeated.
func (p picture) read(x, y int, dst []float64) {
	row := p.start + min(max(y, 0), p.height-1)*p.stride
	from := min(max(-x, 0), len(dst)-1)
	to := max(min(p.width-x, len(dst)), from+1)
	p.samples.Read(p.channel, row+min(max(x+from, 0), p.width-1), dst[from:to])
	for i := range from {
		dst[i] = dst[from]
	}
	for i := to; i < len(dst); i++ {
		dst[i] = dst[to-1]
	}
}

// CubicReach is how many pixels to either side a resampled value depends on.
const CubicReach = 2

// runLen is how many pixels are resampled at a time. A turned run crosses few rows if it is short.
const runLen = 128

// resampler reads pictures through transforms. It keeps its buffer from call to call.
type resampler struct {
	// repeatEdge says that a place outside the picture gets the nearest pixel. Otherwise it is NaN.
	repeatEdge bool
	// us and vs are the places of a run, and box holds the pixels around them.
	us, vs [runLen]float64
	box    []float64
}

// read fills dst with p at the places where t takes the pixels of row y, from column x on.
func (r *resampler) read(p picture, t Transform, x, y int, dst []float64) {
	if t.isWholeShift() {
		r.readShifted(p, x+int(t[2]), y+int(t[5]), dst)
		return
	}
	us, vs := &r.us, &r.vs
	right, bottom := float64(p.width-1), float64(p.height-1)
	for ; len(dst) > 0; x += runLen {
		run := dst[:min(len(dst), runLen)]
		dst = dst[len(run):]
		for i := range run {
			u, v := t.At(float64(x+i), float64(y))
			us[i], vs[i] = clamp(u, right), clamp(v, bottom)
			run[i] = 0
			if !r.repeatEdge && !(math.Abs(u-us[i]) <= 0.5 && math.Abs(v-vs[i]) <= 0.5) {
				run[i] = math.NaN()
			}
		}
		r.addInterpolated(p, us[:len(run)], vs[:len(run)], run)
	}
}

// readShifted is read for a shift by whole pixels, which needs no interpolation.
func (r *resampler) readShifted(p picture, x, y int, dst []float64) {
	p.read(x, y, dst)
	if r.repeatEdge {
		return
	}
	from, to := min(max(-x, 0), len(dst)), min(max(p.width-x, 0), len(dst))
	if y < 0 || y >= p.height {
		from, to = 0, 0
	}
	for _, outside := range [2][]float64{dst[:from], dst[to:]} {
		for i := range outside {
			outside[i] = math.NaN()
		}
	}
}

// clamp returns the nearest value to v from 0 to most, and 0 for NaN.
func clamp(v, most float64) float64 {
	if v > most {
		return most
	}
	if v > 0 {
		return v
	}
	return 0
}

// addInterpolated adds to dst the values of p at places within it.
func (r *resampler) addInterpolated(p picture, us, vs, dst []float64) {
	leastU, mostU := kernel.Range(us)
	leastV, mostV := kernel.Range(vs)
	left, top := int(leastU)-1, int(leastV)-1
	width, height := int(mostU)+CubicReach+1-left, int(mostV)+CubicReach+1-top
	if len(r.box) < width*height {
		r.box = make([]float64, 2*width*height)
	}
	for row := range height {
		p.read(left, top+row, r.box[row*width:][:width])
	}
	for i := range dst {
		column, row := int(us[i]), int(vs[i])
		across, down := us[i]-float64(column), vs[i]-float64(row)
		taps := r.box[(row-1-top)*width+column-1-left:]
		var lines [4]float64
		for k := range lines {
			lines[k] = cubic((*[4]float64)(taps[k*width:]), across)
		}
		value := cubic(&lines, down)
		if !(math.Abs(value) <= math.MaxFloat64) {
			// The nearest pixel stands in, or else each missing one would take fifteen others with it.
			value = taps[int(1.5+down)*width+int(1.5+across)]
		}
		dst[i] += value
	}
}

// cubic interpolates between the middle two of four values. Beside a level stretch it does not overshoot, so that
// saturated pixels keep their value and black stays black.
func cubic(v *[4]float64, f float64) float64 {
	if f == 0 || v[1] == v[2] && (v[0] == v[1] || v[2] == v[3]) {
		return v[1]
	}
	return v[1] + f/2*(v[2]-v[0]+f*(2*v[0]-5*v[1]+4*v[2]-v[3]+f*(3*(v[1]-v[2])+v[3]-v[0])))
}

// Warp returns the image d with every plane of each channel read through that channel's transform. A pixel that falls
// outside the channel is missing, or with repeatEdge takes the nearest one's value.
func Warp(d samples.Data, transforms []Transform, repeatEdge bool) samples.Reader {
	return &warped{d.Samples, d, transforms, resampler{repeatEdge: repeatEdge}}
}

type warped struct {
	samples.Reader
	image      samples.Data
	transforms []Transform
	resampler  resampler
}

func (w *warped) Read(channel, start int, dst []float64) {
	if w.transforms[channel] == Identity {
		w.Reader.Read(channel, start, dst)
		return
	}
	width, height := w.image.Width(), w.image.Height()
	for len(dst) > 0 {
		column, row := start%width, start/width
		part := dst[:min(len(dst), width-column)]
		w.resampler.read(planeOf(w.image, channel, row/height), w.transforms[channel], column, row%height, part)
		start, dst = start+len(part), dst[len(part):]
	}
}
