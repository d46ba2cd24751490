package kernel

import (
	"math"

	"unblend/algo/internal/vec"
)

// roundingShift, added to a float64 of magnitude below 2⁵¹, leaves the nearest integer in its low bits.
const roundingShift = 3 << 51

// Exp sets dst[i] = exp(x[i]) to a relative 1e-13. Arguments are held within ±700. dst may be x.
func Exp(dst, x []float64) {
	expPairs(vec.Pairs(dst[:len(x)]), vec.Pairs(x))
	if last := len(x) - 1; len(x)%2 == 1 {
		tail := [][2]float64{{x[last], x[last]}}
		expPairs(tail, tail)
		dst[last] = tail[0][0]
	}
}

// Log sets dst[i] = ln(x[i]) to 1e-13, for positive normal x. NaN and infinity give NaN. dst may be x.
func Log(dst, x []float64) {
	logPairs(vec.Pairs(dst[:len(x)]), vec.Pairs(x))
	if last := len(x) - 1; len(x)%2 == 1 {
		tail := [][2]float64{{x[last], x[last]}}
		logPairs(tail, tail)
		dst[last] = tail[0][0]
	}
}

// expPairs splits x into k·ln 2 + r, and sums the series of exp(r) by Estrin's scheme.
func expPairs(dst, x [][2]float64) {
	low, high, shift := vec.Splat(-700), vec.Splat(700), vec.Splat(roundingShift)
	one, log2e, ln2 := vec.Splat(1), vec.Splat(math.Log2E), vec.Splat(math.Ln2)
	c2, c3, c4, c5 := vec.Splat(1./2), vec.Splat(1./6), vec.Splat(1./24), vec.Splat(1./120)
	c6, c7, c8, c9 := vec.Splat(1./720), vec.Splat(1./5040), vec.Splat(1./40320), vec.Splat(1./362880)
	c10, c11 := vec.Splat(1./3628800), vec.Splat(1./39916800)
	dst = dst[:len(x)]
	for i := range x {
		v := vec.Load(&x[i])
		v = vec.Select(v.Less(low), low, v)
		v = vec.Select(v.Greater(high), high, v)
		k := v.Mul(log2e).Add(shift)
		r := v.Sub(k.Sub(shift).Mul(ln2))
		r2 := r.Mul(r)
		r4 := r2.Mul(r2)
		first := r.Add(one).Add(r.Mul(c3).Add(c2).Mul(r2))
		second := r.Mul(c5).Add(c4).Add(r.Mul(c7).Add(c6).Mul(r2))
		third := r.Mul(c9).Add(c8).Add(r.Mul(c11).Add(c10).Mul(r2))
		power := k.ToBits().ShiftAllLeft(52).Add(one.ToBits()).BitsToFloat64()
		third.Mul(r4).Add(second).Mul(r4).Add(first).Mul(power).StoreArray(&dst[i])
	}
}

// logPairs splits x into 2ᵏ·m with m within √2 of 1, and sums the series of 2·atanh((m−1)/(m+1)).
func logPairs(dst, x [][2]float64) {
	one, ln2, shift := vec.Splat(1), vec.Splat(math.Ln2), vec.Splat(roundingShift)
	recentre := vec.SplatBits(math.Float64bits(1) - math.Float64bits(math.Sqrt2/2))
	bias := vec.Splat(roundingShift + 1023)
	c1, c3, c5, c7 := vec.Splat(2), vec.Splat(2./3), vec.Splat(2./5), vec.Splat(2./7)
	c9, c11, c13, c15 := vec.Splat(2./9), vec.Splat(2./11), vec.Splat(2./13), vec.Splat(2./15)
	dst = dst[:len(x)]
	for i := range x {
		v := vec.Load(&x[i])
		exponent := v.ToBits().Add(recentre).ShiftAllRight(52)
		m := v.ToBits().Sub(exponent.ShiftAllLeft(52)).Add(one.ToBits()).BitsToFloat64()
		k := exponent.Or(shift.ToBits()).BitsToFloat64().Sub(bias)
		s := m.Sub(one).Div(m.Add(one))
		s2 := s.Mul(s)
		s4 := s2.Mul(s2)
		first := s2.Mul(c3).Add(c1).Add(s2.Mul(c7).Add(c5).Mul(s4))
		second := s2.Mul(c11).Add(c9).Add(s2.Mul(c15).Add(c13).Mul(s4))
		second.Mul(s4.Mul(s4)).Add(first).Mul(s).Add(k.Mul(ln2)).Add(v.Sub(v)).StoreArray(&dst[i])
	}
}
