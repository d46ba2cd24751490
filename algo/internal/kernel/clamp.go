package kernel

import "unblend/algo/internal/vec"

// AtLeast sets dst[i] to x[i], or to least where x[i] is below it. NaN stays. dst may be x.
func AtLeast(dst, x []float64, least float64) {
	xs := vec.Quads(x)
	ds := vec.Quads(dst)[:len(xs)]
	floor := vec.Splat(least)
	for i := range xs {
		a, b := vec.Load(&xs[i][0]), vec.Load(&xs[i][1])
		vec.Select(a.Less(floor), floor, a).StoreArray(&ds[i][0])
		vec.Select(b.Less(floor), floor, b).StoreArray(&ds[i][1])
	}
	for i := len(x) &^ 3; i < len(x); i++ {
		dst[i] = x[i]
		if x[i] < least {
			dst[i] = least
		}
	}
}

// AddWhereNegative adds amount to dst[i] wherever x[i] is below zero.
func AddWhereNegative(dst, x []float64, amount float64) {
	xs := vec.Quads(x)
	ds := vec.Quads(dst)[:len(xs)]
	a := vec.Splat(amount)
	var zero vec.F64
	for i := range xs {
		p, d := &xs[i], &ds[i]
		vec.Load(&d[0]).Add(vec.Select(vec.Load(&p[0]).Less(zero), a, zero)).StoreArray(&d[0])
		vec.Load(&d[1]).Add(vec.Select(vec.Load(&p[1]).Less(zero), a, zero)).StoreArray(&d[1])
	}
	for i := len(x) &^ 3; i < len(x); i++ {
		if x[i] < 0 {
			dst[i] += amount
		}
	}
}
