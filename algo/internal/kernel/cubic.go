package kernel

import (
	"math"

	"unblend/algo/internal/vec"
)

// CubicBetween sets dst[i] to the cubic convolution (Keys 1981) of four evenly spaced values, a share fractions[i] of the
// way from the second to the third. They are taps[i + k·stride] for k from 0 to 3. Beside a level stretch it does not
// overshoot, so that saturated pixels keep their value and black stays black.
func CubicBetween(dst, taps []float64, stride int, fractions []float64) {
	cubicBetweenPairs(vec.Pairs(dst), taps, stride, vec.Pairs(fractions))
	if last := len(dst) - 1; last%2 == 0 {
		lone := [...]float64{taps[last], taps[last+stride], taps[last+2*stride], taps[last+3*stride], 0}
		pair := [1][2]float64{{fractions[last]}}
		cubicBetweenPairs(pair[:], lone[:], 1, pair[:])
		dst[last] = pair[0][0]
	}
}

func cubicBetweenPairs(dst [][2]float64, taps []float64, stride int, fractions [][2]float64) {
	n := len(dst)
	first, second := vec.Pairs(taps)[:n], vec.Pairs(taps[stride:])[:n]
	third, fourth := vec.Pairs(taps[2*stride:])[:n], vec.Pairs(taps[3*stride:])[:n]
	fractions = fractions[:n]
	half, least := vec.Splat(0.5), vec.Splat(math.SmallestNonzeroFloat64)
	for i := range dst {
		from, to, f := vec.Load(&second[i]), vec.Load(&third[i]), vec.Load(&fractions[i])
		before, rise, after := from.Sub(vec.Load(&first[i])), to.Sub(from), vec.Load(&fourth[i]).Sub(to)
		// Hermite's form, with central differences as the slopes.
		early, late := before.Sub(rise).Mul(half), after.Sub(rise).Mul(half)
		cube := early.Add(late)
		value := cube.Mul(f).Sub(cube.Add(early)).Mul(f).Add(rise.Add(early)).Mul(f).Add(from)
		level := rise.Abs().Add(lesser(before.Abs(), after.Abs())).Less(least)
		vec.Select(level, from, value).StoreArray(&dst[i])
	}
}

// DivideByRoot divides dst[i] by √(powers[i] + floor).
func DivideByRoot(dst, powers []float64, floor float64) {
	pairs, least := vec.Pairs(dst), vec.Splat(floor)
	divisors := vec.Pairs(powers)[:len(pairs)]
	for i := range pairs {
		vec.Load(&pairs[i]).Div(vec.Load(&divisors[i]).Add(least).Sqrt()).StoreArray(&pairs[i])
	}
	if last := len(dst) - 1; last%2 == 0 {
		dst[last] /= math.Sqrt(powers[last] + floor)
	}
}
