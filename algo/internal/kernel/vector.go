package kernel

import (
	"math"

	"unblend/algo/internal/vec"
)

// Dot returns Σ x[i]·y[i].
func Dot(x, y []float64) float64 {
	xs := vec.Tiles(x)
	ys := vec.Tiles(y)[:len(xs)]
	var s0, s1, s2, s3 vec.F64
	for i := range xs {
		p, q := &xs[i], &ys[i]
		s0 = s0.Add(vec.Load(&p[0]).Mul(vec.Load(&q[0])))
		s1 = s1.Add(vec.Load(&p[1]).Mul(vec.Load(&q[1])))
		s2 = s2.Add(vec.Load(&p[2]).Mul(vec.Load(&q[2])))
		s3 = s3.Add(vec.Load(&p[3]).Mul(vec.Load(&q[3])))
	}
	sum := vec.Total(s0.Add(s1).Add(s2.Add(s3)))
	for i := len(xs) * vec.TileLen; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// Sum returns Σ x[i].
func Sum(x []float64) float64 {
	xs := vec.Tiles(x)
	var s0, s1, s2, s3 vec.F64
	for i := range xs {
		p := &xs[i]
		s0, s1 = s0.Add(vec.Load(&p[0])), s1.Add(vec.Load(&p[1]))
		s2, s3 = s2.Add(vec.Load(&p[2])), s3.Add(vec.Load(&p[3]))
	}
	sum := vec.Total(s0.Add(s1).Add(s2.Add(s3)))
	for _, v := range x[len(xs)*vec.TileLen:] {
		sum += v
	}
	return sum
}

// Mean returns the mean of x.
func Mean(x []float64) float64 { return Sum(x) / float64(len(x)) }

// Variance returns the mean squared distance of x from its mean.
func Variance(x []float64) float64 {
	centred := make([]float64, len(x))
	Affine(centred, x, 1, -Mean(x))
	return Dot(centred, centred) / float64(len(x))
}

// Finite reports whether x holds neither NaN nor infinity, nor values so large that their sum overflows.
func Finite(x []float64) bool { return math.Abs(Sum(x)) <= math.MaxFloat64 }

// Affine sets dst = scale·x + shift. dst may be x.
func Affine(dst, x []float64, scale, shift float64) {
	xs := vec.Tiles(x)
	ds := vec.Tiles(dst)[:len(xs)]
	a, b := vec.Splat(scale), vec.Splat(shift)
	for i := range xs {
		p, d := &xs[i], &ds[i]
		vec.Load(&p[0]).Mul(a).Add(b).StoreArray(&d[0])
		vec.Load(&p[1]).Mul(a).Add(b).StoreArray(&d[1])
		vec.Load(&p[2]).Mul(a).Add(b).StoreArray(&d[2])
		vec.Load(&p[3]).Mul(a).Add(b).StoreArray(&d[3])
	}
	for i := len(xs) * vec.TileLen; i < len(x); i++ {
		dst[i] = x[i]*scale + shift
	}
}

// AddScaled adds scale·x to dst.
func AddScaled(dst, x []float64, scale float64) {
	xs := vec.Tiles(x)
	ds := vec.Tiles(dst)[:len(xs)]
	a := vec.Splat(scale)
	for i := range xs {
		p, d := &xs[i], &ds[i]
		vec.Load(&p[0]).Mul(a).Add(vec.Load(&d[0])).StoreArray(&d[0])
		vec.Load(&p[1]).Mul(a).Add(vec.Load(&d[1])).StoreArray(&d[1])
		vec.Load(&p[2]).Mul(a).Add(vec.Load(&d[2])).StoreArray(&d[2])
		vec.Load(&p[3]).Mul(a).Add(vec.Load(&d[3])).StoreArray(&d[3])
	}
	for i := len(xs) * vec.TileLen; i < len(x); i++ {
		dst[i] += x[i] * scale
	}
}

// Product sets dst[i] = x[i]·y[i]. dst may be x or y.
func Product(dst, x, y []float64) {
	xs := vec.Tiles(x)
	ys, ds := vec.Tiles(y)[:len(xs)], vec.Tiles(dst)[:len(xs)]
	for i := range xs {
		p, q, d := &xs[i], &ys[i], &ds[i]
		vec.Load(&p[0]).Mul(vec.Load(&q[0])).StoreArray(&d[0])
		vec.Load(&p[1]).Mul(vec.Load(&q[1])).StoreArray(&d[1])
		vec.Load(&p[2]).Mul(vec.Load(&q[2])).StoreArray(&d[2])
		vec.Load(&p[3]).Mul(vec.Load(&q[3])).StoreArray(&d[3])
	}
	for i := len(xs) * vec.TileLen; i < len(x); i++ {
		dst[i] = x[i] * y[i]
	}
}

// Reciprocal sets dst[i] = 1/x[i]. dst may be x.
func Reciprocal(dst, x []float64) {
	xs := vec.Tiles(x)
	ds := vec.Tiles(dst)[:len(xs)]
	one := vec.Splat(1)
	for i := range xs {
		p, d := &xs[i], &ds[i]
		one.Div(vec.Load(&p[0])).StoreArray(&d[0])
		one.Div(vec.Load(&p[1])).StoreArray(&d[1])
		one.Div(vec.Load(&p[2])).StoreArray(&d[2])
		one.Div(vec.Load(&p[3])).StoreArray(&d[3])
	}
	for i := len(xs) * vec.TileLen; i < len(x); i++ {
		dst[i] = 1 / x[i]
	}
}

// Range returns the least and the greatest value of x, passing over NaN. With no values it is (+Inf, −Inf).
func Range(x []float64) (low, high float64) {
	xs := vec.Tiles(x)
	lo, hi := vec.Splat(math.Inf(1)), vec.Splat(math.Inf(-1))
	lo2, hi2 := lo, hi
	for i := range xs {
		p := &xs[i]
		a, b, c, d := vec.Load(&p[0]), vec.Load(&p[1]), vec.Load(&p[2]), vec.Load(&p[3])
		lo, hi = lesser(c, lesser(a, lo)), greater(c, greater(a, hi))
		lo2, hi2 = lesser(d, lesser(b, lo2)), greater(d, greater(b, hi2))
	}
	lo, hi = lesser(lo, lo2), greater(hi, hi2)
	low, high = min(lo.GetElem(0), lo.GetElem(1)), max(hi.GetElem(0), hi.GetElem(1))
	for _, v := range x[len(xs)*vec.TileLen:] {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}

// lesser and greater return best wherever v is NaN.
func lesser(v, best vec.F64) vec.F64  { return vec.Select(v.Less(best), v, best) }
func greater(v, best vec.F64) vec.F64 { return vec.Select(v.Greater(best), v, best) }

// Rotate sets (x, y) to (cos·x − sin·y, sin·x + cos·y).
func Rotate(x, y []float64, cos, sin float64) {
	xs := vec.Quads(x)
	ys := vec.Quads(y)[:len(xs)]
	c, s := vec.Splat(cos), vec.Splat(sin)
	for i := range xs {
		p, q := &xs[i], &ys[i]
		x0, x1, y0, y1 := vec.Load(&p[0]), vec.Load(&p[1]), vec.Load(&q[0]), vec.Load(&q[1])
		x0.Mul(c).Sub(y0.Mul(s)).StoreArray(&p[0])
		x1.Mul(c).Sub(y1.Mul(s)).StoreArray(&p[1])
		x0.Mul(s).Add(y0.Mul(c)).StoreArray(&q[0])
		x1.Mul(s).Add(y1.Mul(c)).StoreArray(&q[1])
	}
	for i := len(x) &^ 3; i < len(x); i++ {
		x[i], y[i] = cos*x[i]-sin*y[i], sin*x[i]+cos*y[i]
	}
}
