package kernel

import "unblend/algo/internal/vec"

// cacheRun is how many samples of each row a product works on at a time, so that they stay in cache.
const cacheRun = 1024

// The products work on panels of two rows by four: the most that Go's WebAssembly back end keeps in registers.
// Where rows run out, a panel repeats the last one with a weight of zero.

// Mul sets dst (r × N) to w (r × m) times x (m × N).
func Mul(dst, w, x [][]float64) {
	count, last := len(x[0]), len(x)-1
	whole := count &^ 3
	for from := 0; from < whole; from += cacheRun {
		to := min(from+cacheRun, whole)
		for r := range w {
			clear(dst[r][from:to])
		}
		for k := 0; k <= last; k += 4 {
			if k == last {
				for r := range w {
					AddScaled(dst[r][from:to], x[k][from:to], w[r][k])
				}
				break
			}
			panel := panelOf(x, k, from, to)
			var upper, lower [4]float64
			for r := 0; r < len(w); r += 2 {
				copy(upper[:], w[r][k:last+1])
				if r+1 == len(w) {
					addOneRow(vec.Quads(dst[r][from:to]), &panel, &upper)
					break
				}
				copy(lower[:], w[r+1][k:last+1])
				addTwoRows(vec.Quads(dst[r][from:to]), vec.Quads(dst[r+1][from:to]), &panel, &upper, &lower)
			}
		}
	}
	for t := whole; t < count; t++ {
		for r, weights := range w {
			sum := 0.0
			for k, row := range x {
				sum += weights[k] * row[t]
			}
			dst[r][t] = sum
		}
	}
}

// panel is a run of four rows.
type panel [4][]vec.Quad

func panelOf(x [][]float64, first, from, to int) (p panel) {
	for i := range p {
		p[i] = vec.Quads(x[min(first+i, len(x)-1)][from:to])
	}
	return p
}

func addOneRow(dst []vec.Quad, x *panel, w *[4]float64) {
	x0, x1, x2, x3 := x[0][:len(dst)], x[1][:len(dst)], x[2][:len(dst)], x[3][:len(dst)]
	w0, w1, w2, w3 := vec.Splat(w[0]), vec.Splat(w[1]), vec.Splat(w[2]), vec.Splat(w[3])
	for i := range dst {
		a, b, c, d := vec.Load(&x0[i][0]), vec.Load(&x1[i][0]), vec.Load(&x2[i][0]), vec.Load(&x3[i][0])
		vec.Load(&dst[i][0]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&dst[i][0])
		a, b, c, d = vec.Load(&x0[i][1]), vec.Load(&x1[i][1]), vec.Load(&x2[i][1]), vec.Load(&x3[i][1])
		vec.Load(&dst[i][1]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&dst[i][1])
	}
}

func addTwoRows(p, q []vec.Quad, x *panel, v, w *[4]float64) {
	q, x0, x1, x2, x3 := q[:len(p)], x[0][:len(p)], x[1][:len(p)], x[2][:len(p)], x[3][:len(p)]
	v0, v1, v2, v3 := vec.Splat(v[0]), vec.Splat(v[1]), vec.Splat(v[2]), vec.Splat(v[3])
	w0, w1, w2, w3 := vec.Splat(w[0]), vec.Splat(w[1]), vec.Splat(w[2]), vec.Splat(w[3])
	for i := range p {
		a, b, c, d := vec.Load(&x0[i][0]), vec.Load(&x1[i][0]), vec.Load(&x2[i][0]), vec.Load(&x3[i][0])
		vec.Load(&p[i][0]).Add(a.Mul(v0)).Add(b.Mul(v1)).Add(c.Mul(v2)).Add(d.Mul(v3)).StoreArray(&p[i][0])
		vec.Load(&q[i][0]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&q[i][0])
		a, b, c, d = vec.Load(&x0[i][1]), vec.Load(&x1[i][1]), vec.Load(&x2[i][1]), vec.Load(&x3[i][1])
		vec.Load(&p[i][1]).Add(a.Mul(v0)).Add(b.Mul(v1)).Add(c.Mul(v2)).Add(d.Mul(v3)).StoreArray(&p[i][1])
		vec.Load(&q[i][1]).Add(a.Mul(w0)).Add(b.Mul(w1)).Add(c.Mul(w2)).Add(d.Mul(w3)).StoreArray(&q[i][1])
	}
}

// AddCross adds x (r × N) times the transpose of y (m × N) to dst (r × m).
func AddCross(dst, x, y [][]float64) { addCross(dst, x, y, false) }

// AddGram adds x (m × N) times its own transpose to the symmetric dst (m × m).
func AddGram(dst, x [][]float64) {
	addCross(dst, x, x, true)
	for i, row := range dst {
		for j := range i {
			row[j] = dst[j][i]
		}
	}
}

// addCross may leave out what is below the diagonal, if upperOnly.
func addCross(dst, x, y [][]float64, upperOnly bool) {
	count := len(x[0])
	whole := count &^ 3
	var sums [2][4]float64
	for from := 0; from < whole; from += cacheRun {
		to := min(from+cacheRun, whole)
		for j := 0; j < len(y); j += 4 {
			panel := panelOf(y, j, from, to)
			for i := 0; i < len(x) && (!upperOnly || i < j+4); i += 2 {
				crossPanel(&sums, vec.Quads(x[i][from:to]), vec.Quads(x[min(i+1, len(x)-1)][from:to]), &panel)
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
				dst[i][j] += x[i][t] * y[j][t]
			}
		}
	}
}

func crossPanel(sums *[2][4]float64, p, q []vec.Quad, y *panel) {
	q, y0, y1, y2, y3 := q[:len(p)], y[0][:len(p)], y[1][:len(p)], y[2][:len(p)], y[3][:len(p)]
	var p0, p1, p2, p3, q0, q1, q2, q3 vec.F64
	for i := range p {
		pa, pb, qa, qb := vec.Load(&p[i][0]), vec.Load(&p[i][1]), vec.Load(&q[i][0]), vec.Load(&q[i][1])
		a, b := vec.Load(&y0[i][0]), vec.Load(&y0[i][1])
		p0, q0 = p0.Add(a.Mul(pa).Add(b.Mul(pb))), q0.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load(&y1[i][0]), vec.Load(&y1[i][1])
		p1, q1 = p1.Add(a.Mul(pa).Add(b.Mul(pb))), q1.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load(&y2[i][0]), vec.Load(&y2[i][1])
		p2, q2 = p2.Add(a.Mul(pa).Add(b.Mul(pb))), q2.Add(a.Mul(qa).Add(b.Mul(qb)))
		a, b = vec.Load(&y3[i][0]), vec.Load(&y3[i][1])
		p3, q3 = p3.Add(a.Mul(pa).Add(b.Mul(pb))), q3.Add(a.Mul(qa).Add(b.Mul(qb)))
	}
	sums[0] = [4]float64{vec.Total(p0), vec.Total(p1), vec.Total(p2), vec.Total(p3)}
	sums[1] = [4]float64{vec.Total(q0), vec.Total(q1), vec.Total(q2), vec.Total(q3)}
}
