package kernel

import "unblend/algo/internal/vec"

// SubSquaredGaps subtracts (x[i] − y[i])² from dst[i].
func SubSquaredGaps(dst, x, y []float64) {
	ds := vec.Quads(dst)
	xs, ys := vec.Quads(x)[:len(ds)], vec.Quads(y)[:len(ds)]
	for i := range ds {
		a, b := vec.Load(&xs[i][0]).Sub(vec.Load(&ys[i][0])), vec.Load(&xs[i][1]).Sub(vec.Load(&ys[i][1]))
		vec.Load(&ds[i][0]).Sub(a.Mul(a)).StoreArray(&ds[i][0])
		vec.Load(&ds[i][1]).Sub(b.Mul(b)).StoreArray(&ds[i][1])
	}
	for i := 4 * len(ds); i < len(dst); i++ {
		dst[i] -= (x[i] - y[i]) * (x[i] - y[i])
	}
}

// offZero keeps 1 − 5u² from being exactly zero, so that the Cauchy kernel has a logarithmic slope everywhere.
const offZero = 1e-100

// MulCauchy multiplies dst[i] by (1 − 5u²)/(1 + u²)⁴, where u = x[i] − y[i].
func MulCauchy(dst, x, y []float64) {
	ds := vec.Pairs(dst)
	xs, ys := vec.Pairs(x)[:len(ds)], vec.Pairs(y)[:len(ds)]
	one, five, tiny := vec.Splat(1), vec.Splat(5), vec.Splat(offZero)
	for i := range ds {
		u := vec.Load(&xs[i]).Sub(vec.Load(&ys[i]))
		u = u.Mul(u)
		below := one.Add(u)
		below = below.Mul(below)
		one.Sub(five.Mul(u)).Add(tiny).Div(below.Mul(below)).Mul(vec.Load(&ds[i])).StoreArray(&ds[i])
	}
	if last := len(dst) - 1; len(dst)%2 == 1 {
		u := x[last] - y[last]
		below := (1 + u*u) * (1 + u*u)
		dst[last] *= (1 - 5*(u*u) + offZero) / (below * below)
	}
}

// CauchyLogSlope replaces each u by the derivative of the logarithm of MulCauchy's factor.
func CauchyLogSlope(u []float64) {
	us := vec.Pairs(u)
	one, five, tiny, c1, c3 := vec.Splat(1), vec.Splat(5), vec.Splat(offZero), vec.Splat(18), vec.Splat(30)
	for i := range us {
		v := vec.Load(&us[i])
		square := v.Mul(v)
		c3.Mul(square).Sub(c1).Mul(v).Div(one.Sub(five.Mul(square)).Add(tiny).Mul(one.Add(square))).StoreArray(&us[i])
	}
	if last := len(u) - 1; len(u)%2 == 1 {
		v := u[last]
		u[last] = (30*(v*v) - 18) * v / ((1 - 5*(v*v) + offZero) * (1 + v*v))
	}
}
