package kernel_test

import (
	"math"
	"testing"

	"unblend/algo/internal/kernel"
)

func TestLopsidedAndInverseHypot(t *testing.T) {
	const centre, skew, rounding, step = 0.3, -0.6, 0.05, 1e-6
	logDistance := func(x, skew float64) float64 { return math.Log(math.Hypot(x-centre, rounding) + skew*(x-centre)) }
	all := []float64{-40, -1, 0, centre, 0.31, 2, 7}
	for count := range len(all) + 1 {
		x := all[:count]
		distance, byX, bySkew, inverse := make([]float64, count), make([]float64, count), make([]float64, count), make([]float64, count)
		kernel.Lopsided(distance, byX, bySkew, x, centre, skew, rounding)
		kernel.InverseHypot(inverse, x, 2)
		for i, v := range x {
			for _, pair := range [][2]float64{
				{math.Log(distance[i]), logDistance(v, skew)},
				{byX[i], (logDistance(v+step, skew) - logDistance(v-step, skew)) / (2 * step)},
				{bySkew[i], (logDistance(v, skew+step) - logDistance(v, skew-step)) / (2 * step)},
				{inverse[i], 1 / math.Hypot(v, 2)},
			} {
				if !(math.Abs(pair[0]-pair[1]) < 1e-6) {
					t.Errorf("at %g of %d values: got %g, want %g", v, count, pair[0], pair[1])
				}
			}
		}
	}
}
