package kernel

import "unblend/algo/internal/vec"

// Lopsided sets distance[i] to d = √(u² + rounding²) + skew·u, with u = x[i] − centre and |skew| < 1.
// It sets byX[i] and bySkew[i] to the derivatives of log d.
func Lopsided(distance, byX, bySkew, x []float64, centre, skew, rounding float64) {
	lopsidedPairs(vec.Pairs(distance), vec.Pairs(byX), vec.Pairs(bySkew), vec.Pairs(x), centre, skew, rounding)
	if last := len(x) - 1; len(x)%2 == 1 {
		tail := [][2]float64{{}, {}, {}, {x[last]}}
		lopsidedPairs(tail, tail[1:], tail[2:], tail[3:], centre, skew, rounding)
		distance[last], byX[last], bySkew[last] = tail[0][0], tail[1][0], tail[2][0]
	}
}

func lopsidedPairs(distance, byX, bySkew, x [][2]float64, centre, skew, rounding float64) {
	c, s, squared, one := vec.Splat(centre), vec.Splat(skew), vec.Splat(rounding*rounding), vec.Splat(1)
	distance, byX, bySkew = distance[:len(x)], byX[:len(x)], bySkew[:len(x)]
	for i := range x {
		u := vec.Load(&x[i]).Sub(c)
		root := u.Mul(u).Add(squared).Sqrt()
		d := root.Add(s.Mul(u))
		inverse := one.Div(root.Mul(d))
		d.StoreArray(&distance[i])
		u.Add(s.Mul(root)).Mul(inverse).StoreArray(&byX[i])
		u.Mul(root).Mul(inverse).StoreArray(&bySkew[i])
	}
}
