package kernel

import (
	"math"

	"unblend/algo/internal/vec"
)

// SoftSign32 replaces each x by x/√(1 + x²), and returns the sum of that function's slopes.
func SoftSign32(x []float32) (slope float64) {
	one, fours := vec.Splat32(1), vec.Fours(x)
	var cubes vec.F32
	for i := range fours {
		v := vec.Load32(&fours[i])
		inverse := one.Div(v.Mul(v).Add(one).Sqrt())
		v.Mul(inverse).StoreArray(&fours[i])
		cubes = cubes.Add(inverse.Mul(inverse).Mul(inverse))
	}
	for t := 4 * len(fours); t < len(x); t++ {
		inverse := 1 / math.Hypot(1, float64(x[t]))
		x[t] *= float32(inverse)
		slope += inverse * inverse * inverse
	}
	return slope + vec.Total32(cubes)
}

// An AsinhGrid has GridCells cells of GridStep. They reach 1,500 widths either way.
const (
	GridCells = 256
	GridStep  = 1.0 / 16
)

// AsinhGrid has cells of equal length in u = asinh((x − Centre)/Width), with u = 0 in the middle.
// So they are even near the centre and logarithmic far from it. The outermost cells go on without end.
type AsinhGrid struct{ Centre, Width float64 }

// gridRun is how many samples are located at a time.
const gridRun = 512

// located holds, for a run of samples, their cells, their places t from 0 to 1 within those, and dt/dx.
type located struct {
	cells          [gridRun / 4][4]int32
	places, slopes [gridRun / 4][4]float32
}

// Moments returns, for each cell, the sums of 1, t and t² over the samples of x that lie in it at the place t.
func (g AsinhGrid) Moments(x []float32) (moments [GridCells][3]float64) {
	var l located
	for ; len(x) > 0; x = x[min(gridRun, len(x)):] {
		run := x[:min(gridRun, len(x))]
		g.locate(&l, run)
		for i := range uint(len(run)) {
			sums, t := &moments[uint8(l.cells[i/4%(gridRun/4)][i%4])], float64(l.places[i/4%(gridRun/4)][i%4])
			sums[0]++
			sums[1] += t
			sums[2] += t * t
		}
	}
	return moments
}

// Parabolas is a function on a grid: in each cell it is a + b·t + c·t².
type Parabolas [GridCells]struct{ A, B, C float32 }

// Derivative sets dst[i] = f′(x[i]), and returns the sum of f(x[i]). dst may be x.
func (g AsinhGrid) Derivative(dst, x []float32, f *Parabolas) (total float64) {
	var l located
	for ; len(x) > 0; x, dst = x[min(gridRun, len(x)):], dst[min(gridRun, len(x)):] {
		run := x[:min(gridRun, len(x))]
		g.locate(&l, run)
		total += l.interpolate(vec.Fours(dst[:len(run)]), f)
		for i := len(run) &^ 3; i < len(run); i++ {
			terms, t := f[l.cells[i/4][i%4]], l.places[i/4][i%4]
			total += float64(terms.A + (terms.B+terms.C*t)*t)
			dst[i] = (terms.B + 2*terms.C*t) * l.slopes[i/4][i%4]
		}
	}
	return total
}

func (l *located) interpolate(dst [][4]float32, f *Parabolas) float64 {
	var total vec.F32
	cells, places, slopes := l.cells[:len(dst)], l.places[:len(dst)], l.slopes[:len(dst)]
	for i := range dst {
		p, q, r, s := &f[uint8(cells[i][0])], &f[uint8(cells[i][1])], &f[uint8(cells[i][2])], &f[uint8(cells[i][3])]
		t := vec.Load32(&places[i])
		bend := vec.Lanes32(p.C, q.C, r.C, s.C).Mul(t)
		rise := vec.Lanes32(p.B, q.B, r.B, s.B).Add(bend)
		total = total.Add(vec.Lanes32(p.A, q.A, r.A, s.A).Add(rise.Mul(t)))
		rise.Add(bend).Mul(vec.Load32(&slopes[i])).StoreArray(&dst[i])
	}
	return vec.Total32(total)
}

// locate fills l for up to gridRun samples. It works in three loops, so that each keeps its constants in registers.
func (g AsinhGrid) locate(l *located, x []float32) {
	copy(vec.Values32(l.places[:]), x)
	vectors := (len(x) + 3) / 4
	exponentiate(l.places[:vectors], l.slopes[:vectors], g)
	signedLog2(l.places[:vectors])
	split(l.cells[:vectors], l.places[:vectors])
}

// The bits of a float32.
const (
	signBit32, fractionBits32 = math.MinInt32, 1<<23 - 1
	// roundingShift32, added to a small float32, leaves the nearest integer in its low bits.
	roundingShift32 = 3 << 22
)

// exponentiate replaces each x by exp|u| with the sign of u, and sets slopes to dt/dx.
func exponentiate(x, slopes [][4]float32, g AsinhGrid) {
	centre, scale, perCell := splat32(g.Centre), splat32(1/g.Width), splat32(1/g.Width/GridStep)
	one, sign := vec.Splat32(1), vec.SplatInt32(signBit32)
	slopes = slopes[:len(x)]
	for i := range x {
		v := vec.Load32(&x[i]).Sub(centre).Mul(scale)
		root := v.Mul(v).Add(one).Sqrt()
		v.Add(vec.FromBits32(vec.Bits32(v).And(sign).Or(vec.Bits32(root)))).StoreArray(&x[i])
		perCell.Div(root).StoreArray(&slopes[i])
	}
}

// signedLog2 replaces each x, with |x| ≥ 1, by log₂|x| with the sign of x, to 3e-6. The bits of 2ᵏ·(1 + m), read as
// an integer, give k + m, and a least-squares polynomial gives log₂(1 + m) − m, which is zero at both ends.
func signedLog2(x [][4]float32) {
	one, unit := vec.Splat32(1), vec.Splat32(1.0/(fractionBits32+1))
	signs, fraction := vec.SplatInt32(signBit32), vec.SplatInt32(fractionBits32)
	c0, c1, c2, c3, c4 := vec.Splat32(0.44252727), vec.Splat32(-0.27538621), vec.Splat32(0.1811542), vec.Splat32(-0.09481475), vec.Splat32(0.02528551)
	for i := range x {
		bits := vec.Bits32(vec.Load32(&x[i]))
		sign := bits.And(signs)
		whole := bits.Xor(sign).Sub(vec.Bits32(one)).ConvertToFloat32().Mul(unit)
		m := bits.And(fraction).ConvertToFloat32().Mul(unit)
		square := m.Mul(m)
		rest := c4.Mul(square).Add(c3.Mul(m).Add(c2)).Mul(square).Add(c1.Mul(m).Add(c0)).Mul(m.Sub(square))
		vec.FromBits32(vec.Bits32(whole.Add(rest)).Or(sign)).StoreArray(&x[i])
	}
}

// split takes each u/ln 2 in places to its cell, and leaves its place within that.
func split(cells [][4]int32, places [][4]float32) {
	scale, middle, half := vec.Splat32(math.Ln2/GridStep), vec.Splat32(GridCells/2), vec.Splat32(0.5)
	shift, first, last := vec.Splat32(roundingShift32), vec.SplatInt32(0), vec.SplatInt32(GridCells-1)
	cells = cells[:len(places)]
	for i := range places {
		place := vec.Load32(&places[i]).Mul(scale).Add(middle)
		cell := vec.Bits32(place.Sub(half).Add(shift)).Sub(vec.Bits32(shift)).Max(first).Min(last)
		cell.StoreArray(&cells[i])
		place.Sub(cell.ConvertToFloat32()).StoreArray(&places[i])
	}
}
