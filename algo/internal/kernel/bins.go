package kernel

import "unblend/algo/internal/vec"

// PairSums sets dst[i] = scale·(x[2i] + sign·x[2i+1]), for every whole pair of x. dst may be x.
func PairSums(dst, x []float64, scale, sign float64) {
	pairs := vec.Pairs(x)
	dst = dst[:len(pairs)]
	for i := range pairs {
		dst[i] = (pairs[i][0] + sign*pairs[i][1]) * scale
	}
}

// PeakSlack sets dst[i] = constant + slope·h − d·|d|, where h is the higher of x[i] and x[i+2], and d is how far
// x[i+1] stands above it. So dst is negative where a value is a peak that a variance linear in the level does not
// explain. dst is two shorter than x.
func PeakSlack(dst, x []float64, constant, slope float64) {
	out := vec.Pairs(dst)
	left, middle, right := vec.Pairs(x)[:len(out)], vec.Pairs(x[1:])[:len(out)], vec.Pairs(x[2:])[:len(out)]
	a, b := vec.Splat(constant), vec.Splat(slope)
	for i := range out {
		high := greater(vec.Load(&left[i]), vec.Load(&right[i]))
		rise := vec.Load(&middle[i]).Sub(high)
		high.Mul(b).Add(a).Sub(rise.Mul(rise.Abs())).StoreArray(&out[i])
	}
	if last := len(dst) - 1; len(dst)%2 == 1 {
		var tail [2]float64
		PeakSlack(tail[:], []float64{x[last], x[last+1], x[last+2], 0}, constant, slope)
		dst[last] = tail[0]
	}
}

// Dot16 is Dot for sixteen values, which are too few to pay for its loops.
func Dot16(x, y *[16]float64) float64 {
	at := func(i int) vec.F64 { return vec.Load((*[2]float64)(x[i:])).Mul(vec.Load((*[2]float64)(y[i:]))) }
	return vec.Total(at(0).Add(at(2)).Add(at(4).Add(at(6))).Add(at(8).Add(at(10)).Add(at(12).Add(at(14)))))
}
