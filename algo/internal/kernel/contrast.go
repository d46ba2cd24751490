package kernel

import (
	"math"

	"unblend/algo/internal/vec"
)

// SoftSign sets dst[i] = g(x[i]) = u/√(width² + u²), with u = x[i] − centre. It returns the sums of g's
// integral and of its slope. It has the shape of tanh at a fraction of the cost.
func SoftSign(dst, x []float64, centre, width float64) (integral, slope float64) {
	return withSums(dst, x, func(dst, x [][2]float64) (float64, float64) { return softSignPairs(dst, x, centre, width) })
}

// Cube is like SoftSign for g(x) = x³, continued along its tangents beyond ±limit.
func Cube(dst, x []float64, limit float64) (integral, slope float64) {
	return withSums(dst, x, func(dst, x [][2]float64) (float64, float64) { return cubePairs(dst, x, limit) })
}

func withSums(dst, x []float64, pairs func(dst, x [][2]float64) (float64, float64)) (first, second float64) {
	first, second = pairs(vec.Pairs(dst[:len(x)]), vec.Pairs(x))
	if last := len(x) - 1; len(x)%2 == 1 {
		tail := [][2]float64{{x[last], x[last]}}
		a, b := pairs(tail, tail)
		dst[last], first, second = tail[0][0], first+a/2, second+b/2
	}
	return first, second
}

func softSignPairs(dst, x [][2]float64, centre, width float64) (integral, slope float64) {
	c, squared, one := vec.Splat(centre), vec.Splat(width*width), vec.Splat(1)
	var roots, cubes vec.F64
	dst = dst[:len(x)]
	for i := range x {
		u := vec.Load(&x[i]).Sub(c)
		root := u.Mul(u).Add(squared).Sqrt()
		inverse := one.Div(root)
		u.Mul(inverse).StoreArray(&dst[i])
		roots, cubes = roots.Add(root), cubes.Add(inverse.Mul(inverse).Mul(inverse))
	}
	return vec.Total(roots), width * width * vec.Total(cubes)
}

func cubePairs(dst, x [][2]float64, limit float64) (integral, slope float64) {
	low, high := vec.Splat(-limit), vec.Splat(limit)
	three, quarter, half := vec.Splat(3), vec.Splat(0.25), vec.Splat(0.5)
	var integrals, squares vec.F64
	dst = dst[:len(x)]
	for i := range x {
		v := vec.Load(&x[i])
		held := lesser(high, greater(low, v))
		beyond, square := v.Sub(held), held.Mul(held)
		steep := beyond.Mul(three)
		square.Mul(held.Add(steep)).StoreArray(&dst[i])
		integrals = integrals.Add(square.Mul(square.Mul(quarter).Add(beyond.Mul(held.Add(steep.Mul(half))))))
		squares = squares.Add(square)
	}
	return vec.Total(integrals), 3 * vec.Total(squares)
}

// InverseHypot sets dst[i] = 1/√(side² + x[i]²). dst may be x.
func InverseHypot(dst, x []float64, side float64) {
	squared, one := vec.Splat(side*side), vec.Splat(1)
	from := vec.Pairs(x)
	to := vec.Pairs(dst)[:len(from)]
	for i := range from {
		v := vec.Load(&from[i])
		one.Div(v.Mul(v).Add(squared).Sqrt()).StoreArray(&to[i])
	}
	if last := len(x) - 1; len(x)%2 == 1 {
		dst[last] = 1 / math.Sqrt(side*side+x[last]*x[last])
	}
}

// Asinh sets dst[i] = asinh((x[i] − centre)/width), and slope[i] to its derivative in x[i]. dst may be x.
// It is accurate to 1e-6 within 10⁵ widths of the centre.
func Asinh(dst, slope, x []float64, centre, width float64) {
	c, scale, one := vec.Splat(centre), vec.Splat(1/width), vec.Splat(1)
	from := vec.Pairs(x)
	sums, slopes := vec.Pairs(dst)[:len(from)], vec.Pairs(slope)[:len(from)]
	for i := range from {
		v := vec.Load(&from[i]).Sub(c).Mul(scale)
		root := v.Mul(v).Add(one).Sqrt()
		v.Add(root).StoreArray(&sums[i])
		scale.Div(root).StoreArray(&slopes[i])
	}
	if last := len(x) - 1; len(x)%2 == 1 {
		v := (x[last] - centre) / width
		root := math.Sqrt(v*v + 1)
		dst[last], slope[last] = v+root, 1/(width*root)
	}
	Log(dst, dst[:len(x)])
}
