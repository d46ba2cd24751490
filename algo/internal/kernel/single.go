package kernel

import (
	"math"

	"unblend/algo/internal/vec"
)

// The kernels whose names end in 32 keep their long rows in float32, which doubles their rate in WebAssembly.
// Weights and sums stay float64, and no sum runs in float32 for longer than cacheRun samples.

// Narrow sets dst = x + shift, rounded to float32.
func Narrow(dst []float32, x []float64, shift float64) {
	from := vec.Tiles(x)
	to := vec.Tiles32(dst)[:len(from)/2]
	for i := range to {
		p, q, d := &from[2*i], &from[2*i+1], &to[i]
		d[0][0], d[0][1], d[0][2], d[0][3] = float32(p[0][0]+shift), float32(p[0][1]+shift), float32(p[1][0]+shift), float32(p[1][1]+shift)
		d[1][0], d[1][1], d[1][2], d[1][3] = float32(p[2][0]+shift), float32(p[2][1]+shift), float32(p[3][0]+shift), float32(p[3][1]+shift)
		d[2][0], d[2][1], d[2][2], d[2][3] = float32(q[0][0]+shift), float32(q[0][1]+shift), float32(q[1][0]+shift), float32(q[1][1]+shift)
		d[3][0], d[3][1], d[3][2], d[3][3] = float32(q[2][0]+shift), float32(q[2][1]+shift), float32(q[3][0]+shift), float32(q[3][1]+shift)
	}
	for t := len(to) * vec.Tile32Len; t < len(x); t++ {
		dst[t] = float32(x[t] + shift)
	}
}

// Dot32 returns Σ x[i]·y[i].
func Dot32(x, y []float32) (sum float64) {
	xs := vec.Tiles32(x)
	ys := vec.Tiles32(y)[:len(xs)]
	for from := 0; from < len(xs); from += cacheRun / vec.Tile32Len {
		var even, odd vec.F32
		for i := from; i < min(from+cacheRun/vec.Tile32Len, len(xs)); i++ {
			p, q := &xs[i], &ys[i]
			even = even.Add(vec.Load32(&p[0]).Mul(vec.Load32(&q[0])).Add(vec.Load32(&p[2]).Mul(vec.Load32(&q[2]))))
			odd = odd.Add(vec.Load32(&p[1]).Mul(vec.Load32(&q[1])).Add(vec.Load32(&p[3]).Mul(vec.Load32(&q[3]))))
		}
		sum += vec.Total32(even.Add(odd))
	}
	for t := len(xs) * vec.Tile32Len; t < len(x); t++ {
		sum += float64(x[t] * y[t])
	}
	return sum
}

// Peak32 returns the largest |x[i]|, or NaN if there is one. Without their signs, floats are in the order of their bits.
func Peak32(x []float32) (peak float64) {
	fours, magnitude := vec.Fours(x), vec.SplatInt32(math.MaxInt32)
	var largest vec.I32
	for i := range fours {
		largest = largest.Max(vec.Bits32(vec.Load32(&fours[i])).And(magnitude))
	}
	var lanes [4]float32
	vec.FromBits32(largest).StoreArray(&lanes)
	for _, v := range append(lanes[:], x[4*len(fours):]...) {
		peak = max(peak, math.Abs(float64(v)))
	}
	return peak
}

// Mul32 sets dst (r × N) to w (r × m) times x (m × N).
func Mul32(dst [][]float32, w [][]float64, x [][]float32) {
	count := len(x[0])
	whole := count - count%vec.Tile32Len
	for from := 0; from < whole; from += cacheRun {
		to := min(from+cacheRun, whole)
		for r := range w {
			clear(dst[r][from:to])
		}
		for k := 0; k < len(x); k += 4 {
			panel := panel32Of(x, k, from, to)
			var upper, lower [4]float64
			for r := 0; r < len(w); r += 2 {
				copy(upper[:], w[r][k:len(x)])
				if r+1 == len(w) {
					addOneRow32(vec.Tiles32(dst[r][from:to]), &panel, &upper)
					break
				}
				copy(lower[:], w[r+1][k:len(x)])
				addTwoRows32(vec.Tiles32(dst[r][from:to]), vec.Tiles32(dst[r+1][from:to]), &panel, &upper, &lower)
			}
		}
	}
	for t := whole; t < count; t++ {
		for r, weights := range w {
			sum := 0.0
			for k, row := range x {
				sum += weights[k] * float64(row[t])
			}
			dst[r][t] = float32(sum)
		}
	}
}

// panel32 is a run of four rows.
type panel32 [4][]vec.Tile32

func panel32Of(x [][]float32, first, from, to int) (p panel32) {
	for i := range p {
		p[i] = vec.Tiles32(x[min(first+i, len(x)-1)][from:to])
	}
	return p
}

func splat32(x float64) vec.F32 { return vec.Splat32(float32(x)) }

func addOneRow32(p []vec.Tile32, x *panel32, w *[4]float64) {
	x0, x1, x2, x3 := x[0][:len(p)], x[1][:len(p)], x[2][:len(p)], x[3][:len(p)]
	w0, w1, w2, w3 := splat32(w[0]), splat32(w[1]), splat32(w[2]), splat32(w[3])
	for i := range p {
		a, b, c, d := vec.Load32(&x0[i][0]), vec.Load32(&x1[i][0]), vec.Load32(&x2[i][0]), vec.Load32(&x3[i][0])
		vec.Load32(&p[i][0]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&p[i][0])
		a, b, c, d = vec.Load32(&x0[i][1]), vec.Load32(&x1[i][1]), vec.Load32(&x2[i][1]), vec.Load32(&x3[i][1])
		vec.Load32(&p[i][1]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&p[i][1])
		a, b, c, d = vec.Load32(&x0[i][2]), vec.Load32(&x1[i][2]), vec.Load32(&x2[i][2]), vec.Load32(&x3[i][2])
		vec.Load32(&p[i][2]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&p[i][2])
		a, b, c, d = vec.Load32(&x0[i][3]), vec.Load32(&x1[i][3]), vec.Load32(&x2[i][3]), vec.Load32(&x3[i][3])
		vec.Load32(&p[i][3]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&p[i][3])
	}
}

func addTwoRows32(p, q []vec.Tile32, x *panel32, v, w *[4]float64) {
	q, x0, x1, x2, x3 := q[:len(p)], x[0][:len(p)], x[1][:len(p)], x[2][:len(p)], x[3][:len(p)]
	v0, v1, v2, v3 := splat32(v[0]), splat32(v[1]), splat32(v[2]), splat32(v[3])
	w0, w1, w2, w3 := splat32(w[0]), splat32(w[1]), splat32(w[2]), splat32(w[3])
	for i := range p {
		a, b, c, d := vec.Load32(&x0[i][0]), vec.Load32(&x1[i][0]), vec.Load32(&x2[i][0]), vec.Load32(&x3[i][0])
		vec.Load32(&p[i][0]).Add(a.Mul(v0)).Add(b.Mul(v1)).Add(c.Mul(v2)).Add(d.Mul(v3)).StoreArray(&p[i][0])
		vec.Load32(&q[i][0]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&q[i][0])
		a, b, c, d = vec.Load32(&x0[i][1]), vec.Load32(&x1[i][1]), vec.Load32(&x2[i][1]), vec.Load32(&x3[i][1])
		vec.Load32(&p[i][1]).Add(a.Mul(v0)).Add(b.Mul(v1)).Add(c.Mul(v2)).Add(d.Mul(v3)).StoreArray(&p[i][1])
		vec.Load32(&q[i][1]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&q[i][1])
		a, b, c, d = vec.Load32(&x0[i][2]), vec.Load32(&x1[i][2]), vec.Load32(&x2[i][2]), vec.Load32(&x3[i][2])
		vec.Load32(&p[i][2]).Add(a.Mul(v0)).Add(b.Mul(v1)).Add(c.Mul(v2)).Add(d.Mul(v3)).StoreArray(&p[i][2])
		vec.Load32(&q[i][2]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&q[i][2])
		a, b, c, d = vec.Load32(&x0[i][3]), vec.Load32(&x1[i][3]), vec.Load32(&x2[i][3]), vec.Load32(&x3[i][3])
		vec.Load32(&p[i][3]).Add(a.Mul(v0)).Add(b.Mul(v1)).Add(c.Mul(v2)).Add(d.Mul(v3)).StoreArray(&p[i][3])
		vec.Load32(&q[i][3]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&q[i][3])
	}
}

// AddCross32 adds x (r × N) times the transpose of y (m × N) to dst (r × m).
func AddCross32(dst [][]float64, x, y [][]float32) {
	count := len(x[0])
	whole := count - count%vec.Tile32Len
	var sums [2][4]float64
	for from := 0; from < whole; from += cacheRun {
		to := min(from+cacheRun, whole)
		for j := 0; j < len(y); j += 4 {
			panel := panel32Of(y, j, from, to)
			for i := 0; i < len(x); i += 2 {
				crossPanel32(&sums, vec.Tiles32(x[i][from:to]), vec.Tiles32(x[min(i+1, len(x)-1)][from:to]), &panel)
				for a := range min(2, len(x)-i) {
					for b := range min(4, len(y)-j) {
						dst[i+a][j+b] += sums[a][b]
					}
				}
			}
		}
	}
	for t := whole; t < count; t++ {
		for i := range x {
			for j := range y {
				dst[i][j] += float64(x[i][t] * y[j][t])
			}
		}
	}
}

func crossPanel32(sums *[2][4]float64, p, q []vec.Tile32, y *panel32) {
	q, y0, y1, y2, y3 := q[:len(p)], y[0][:len(p)], y[1][:len(p)], y[2][:len(p)], y[3][:len(p)]
	var p0, p1, p2, p3, q0, q1, q2, q3 vec.F32
	for i := range p {
		pa, pb, qa, qb := vec.Load32(&p[i][0]), vec.Load32(&p[i][1]), vec.Load32(&q[i][0]), vec.Load32(&q[i][1])
		a, b := vec.Load32(&y0[i][0]), vec.Load32(&y0[i][1])
		p0, q0 = p0.Add(a.Mul(pa).Add(b.Mul(pb))), q0.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load32(&y1[i][0]), vec.Load32(&y1[i][1])
		p1, q1 = p1.Add(a.Mul(pa).Add(b.Mul(pb))), q1.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load32(&y2[i][0]), vec.Load32(&y2[i][1])
		p2, q2 = p2.Add(a.Mul(pa).Add(b.Mul(pb))), q2.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load32(&y3[i][0]), vec.Load32(&y3[i][1])
		p3, q3 = p3.Add(a.Mul(pa).Add(b.Mul(pb))), q3.Add(a.Mul(qa).Add(b.Mul(qb)))
		pa, pb, qa, qb = vec.Load32(&p[i][2]), vec.Load32(&p[i][3]), vec.Load32(&q[i][2]), vec.Load32(&q[i][3])
		a, b = vec.Load32(&y0[i][2]), vec.Load32(&y0[i][3])
		p0, q0 = p0.Add(a.Mul(pa).Add(b.Mul(pb))), q0.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load32(&y1[i][2]), vec.Load32(&y1[i][3])
		p1, q1 = p1.Add(a.Mul(pa).Add(b.Mul(pb))), q1.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load32(&y2[i][2]), vec.Load32(&y2[i][3])
		p2, q2 = p2.Add(a.Mul(pa).Add(b.Mul(pb))), q2.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load32(&y3[i][2]), vec.Load32(&y3[i][3])
		p3, q3 = p3.Add(a.Mul(pa).Add(b.Mul(pb))), q3.Add(a.Mul(qa).Add(b.Mul(qb)))
	}
	sums[0] = [4]float64{vec.Total32(p0), vec.Total32(p1), vec.Total32(p2), vec.Total32(p3)}
	sums[1] = [4]float64{vec.Total32(q0), vec.Total32(q1), vec.Total32(q2), vec.Total32(q3)}
}
