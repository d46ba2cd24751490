package align

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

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

const (
	// CubicReach is how many pixels to either side a resampled value depends on.
	CubicReach = 2
	// taps is the side of the square of pixels that it depends on.
	taps = 2 * CubicReach
	// runLen is how many pixels are resampled at a time under a homography. A turned run crosses few rows if it is short.
	runLen = 128
)

// resampler reads pictures through transforms. It keeps its buffers from call to call.
type resampler struct {
	// repeatEdge says that a place outside the picture gets the nearest pixel. Otherwise it is NaN.
	repeatEdge bool
	// box holds the pixels around a run, and lines what interpolating down them gives.
	box, lines []float64
	// across and down say how far each place of a run lies beyond the pixel before it.
	across, down []float64
	// us and vs are the places of a run under a homography, and corners where in box the taps of each start.
	us, vs  [runLen]float64
	corners [runLen]int
	outside []int
}

// resized returns a buffer of the given length, in the same memory if there is room.
func resized(buffer []float64, length int) []float64 {
	if cap(buffer) < length {
		return make([]float64, length, 2*length)
	}
	return buffer[:length]
}

func fill(values []float64, value float64) {
	clear(values)
	kernel.Affine(values, values, 0, value)
}

// read fills dst with p at the places where t takes the pixels of row y, from column x on.
func (r *resampler) read(p picture, t Transform, x, y int, dst []float64) {
	if t.IsShift() {
		r.readShifted(p, float64(x)+t[2], float64(y)+t[5], dst)
		return
	}
	for start := 0; start < len(dst); start += runLen {
		r.readRun(p, &t, x+start, y, dst[start:min(start+runLen, len(dst))])
	}
}

// readBox fills r.box with a rectangle of p.
func (r *resampler) readBox(p picture, left, top, width, height int) {
	r.box = resized(r.box, width*height)
	for row := range height {
		p.read(left, top+row, r.box[row*width:][:width])
	}
}

// readShifted fills dst with p at places one pixel apart, from (u, v) to the right. They share their interpolations down the columns.
func (r *resampler) readShifted(p picture, u, v float64, dst []float64) {
	// Further off, every place is outside all the same. The bound keeps the integers in range.
	const farthest = 1 << 30
	u, v = clamp(u, -farthest, farthest), clamp(v, -farthest, farthest)
	column, row := math.Floor(u), math.Floor(v)
	if u == column && v == row {
		p.read(int(column), int(row), dst)
	} else {
		width := len(dst) + taps - 1
		r.readBox(p, int(column)-1, int(row)-1, width, taps)
		line := r.box[width:][:width]
		if v != row {
			r.lines, r.down = resized(r.lines, width), resized(r.down, width)
			line = r.lines
			fill(r.down, v-row)
			kernel.CubicBetween(line, r.box, width, r.down)
		}
		if u == column {
			copy(dst, line[1:])
		} else {
			r.across = resized(r.across, len(dst))
			fill(r.across, u-column)
			kernel.CubicBetween(dst, line, 1, r.across)
		}
		replaceMissing(dst, func(i int) float64 { return r.box[nearestTap(u-column, v-row, width)+i] })
	}
	if r.repeatEdge {
		return
	}
	count := float64(len(dst))
	from, to := int(clamp(math.Ceil(-0.5-u), 0, count)), int(clamp(math.Floor(float64(p.width)+0.5-u), 0, count))
	if v < -0.5 || v > float64(p.height)-0.5 {
		from, to = 0, 0
	}
	fill(dst[:from], math.NaN())
	fill(dst[to:], math.NaN())
}

// readRun is read for up to runLen pixels and any transform.
func (r *resampler) readRun(p picture, t *Transform, x, y int, dst []float64) {
	us, vs, corners := r.us[:len(dst)], r.vs[:len(dst)], r.corners[:len(dst)]
	right, bottom := float64(p.width-1), float64(p.height-1)
	r.outside = r.outside[:0]
	for i := range dst {
		u, v := t.At(float64(x+i), float64(y))
		us[i], vs[i] = clamp(u, 0, right), clamp(v, 0, bottom)
		if !r.repeatEdge && !(math.Abs(u-us[i]) <= 0.5 && math.Abs(v-vs[i]) <= 0.5) {
			r.outside = append(r.outside, i)
		}
	}
	leastU, mostU := kernel.Range(us)
	leastV, mostV := kernel.Range(vs)
	left, top := int(leastU), int(leastV)
	width := int(mostU) - left + taps
	r.readBox(p, left-1, top-1, width, int(mostV)-top+taps)
	r.across, r.down, r.lines = resized(r.across, len(dst)), resized(r.down, len(dst)), resized(r.lines, taps*runLen)
	for i := range dst {
		column, row := math.Floor(us[i]), math.Floor(vs[i])
		r.across[i], r.down[i] = us[i]-column, vs[i]-row
		corners[i] = (int(row)-top)*width + int(column) - left
	}
	// Over long stretches the taps move on by one pixel at a time, so they can be taken as rows.
	for from, to := 0, 0; from < len(dst); from = to {
		for to < len(dst) && corners[to]-to == corners[from]-from {
			to++
		}
		for k := range taps {
			kernel.CubicBetween(r.lines[k*runLen:][from:to], r.box[corners[from]+k:], width, r.down[from:])
		}
	}
	kernel.CubicBetween(dst, r.lines, runLen, r.across)
	replaceMissing(dst, func(i int) float64 { return r.box[corners[i]+nearestTap(r.across[i], r.down[i], width)] })
	for _, i := range r.outside {
		dst[i] = math.NaN()
	}
}

// nearestTap returns how far from the first tap, in a box of the given width, the one nearest to a place lies.
func nearestTap(across, down float64, width int) int { return int(1.5+down)*width + int(1.5+across) }

// replaceMissing gives each value that is not finite another. After resampling that is the nearest pixel, or else
// each missing one would take fifteen others with it.
func replaceMissing(values []float64, other func(i int) float64) {
	if kernel.Finite(values) {
		return
	}
	for i, v := range values {
		if !(math.Abs(v) <= math.MaxFloat64) {
			values[i] = other(i)
		}
	}
}

// clamp returns the nearest value to v from least to most, and least for NaN.
func clamp(v, least, most float64) float64 {
	if v > most {
		return most
	}
	if v > least {
		return v
	}
	return least
}
