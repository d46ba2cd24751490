package kernel

import "unblend/algo/internal/vec"

// cacheRun is how many samples of each row a product works on at a time, so that they stay in cache.
const cacheRun = 512

// Mul sets dst (r × N) to w (r × m) times x (m × N).
func Mul(dst, w, x [][]float64) {
	count := len(x[0])
	for from := 0; from < count; from += cacheRun {
		to := min(from+cacheRun, count)
		for r, weights := range w {
			out := dst[r][from:to]
			Affine(out, x[0][from:to], weights[0], 0)
			k := 1
			for ; k+3 <= len(x); k += 3 {
				addThree(out, x[k][from:to], x[k+1][from:to], x[k+2][from:to], weights[k], weights[k+1], weights[k+2])
			}
			for ; k < len(x); k++ {
				AddScaled(out, x[k][from:to], weights[k])
			}
		}
	}
}

func addThree(dst, x, y, z []float64, a, b, c float64) {
	ds := vec.Tiles(dst)
	xs, ys, zs := vec.Tiles(x)[:len(ds)], vec.Tiles(y)[:len(ds)], vec.Tiles(z)[:len(ds)]
	va, vb, vc := vec.Splat(a), vec.Splat(b), vec.Splat(c)
	for i := range ds {
		d, p, q, r := &ds[i], &xs[i], &ys[i], &zs[i]
		vec.Load(&d[0]).Add(vec.Load(&p[0]).Mul(va)).Add(vec.Load(&q[0]).Mul(vb)).Add(vec.Load(&r[0]).Mul(vc)).StoreArray(&d[0])
		vec.Load(&d[1]).Add(vec.Load(&p[1]).Mul(va)).Add(vec.Load(&q[1]).Mul(vb)).Add(vec.Load(&r[1]).Mul(vc)).StoreArray(&d[1])
		vec.Load(&d[2]).Add(vec.Load(&p[2]).Mul(va)).Add(vec.Load(&q[2]).Mul(vb)).Add(vec.Load(&r[2]).Mul(vc)).StoreArray(&d[2])
		vec.Load(&d[3]).Add(vec.Load(&p[3]).Mul(va)).Add(vec.Load(&q[3]).Mul(vb)).Add(vec.Load(&r[3]).Mul(vc)).StoreArray(&d[3])
	}
	for i := len(ds) * vec.TileLen; i < len(dst); i++ {
		dst[i] = dst[i] + x[i]*a + y[i]*b + z[i]*c
	}
}

// AddCross adds x (r × N) times the transpose of y (m × N) to dst (r × m).
func AddCross(dst, x, y [][]float64) {
	count := len(x[0])
	for from := 0; from < count; from += cacheRun {
		to := min(from+cacheRun, count)
		for i := range x {
			for j := range y {
				dst[i][j] += Dot(x[i][from:to], y[j][from:to])
			}
		}
	}
}

// AddGram adds x (m × N) times its own transpose to the symmetric dst (m × m).
func AddGram(dst, x [][]float64) {
	count := len(x[0])
	for from := 0; from < count; from += cacheRun {
		to := min(from+cacheRun, count)
		for i := range x {
			for j := range i + 1 {
				dst[i][j] += Dot(x[i][from:to], x[j][from:to])
				dst[j][i] = dst[i][j]
			}
		}
	}
}
