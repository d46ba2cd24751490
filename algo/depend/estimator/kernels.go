package estimator

import (
	"math"

	"unblend/algo/internal/kernel"
)

// Kernel is the function 𝒦 of the paper's section 2.2.3.
//
//ts:name DependenceKernel
type Kernel string

// The kernels. The empty name means Gaussian.
const (
	// Gaussian is exp(−x²).
	Gaussian Kernel = "gaussian"
	// Cauchy is (4 − 20x²)/(1 + x²)⁴, the second derivative of the squared Cauchy kernel with its sign changed.
	Cauchy Kernel = "cauchy"
)

// Peak returns 𝒦(0)ᴷ.
func (k Kernel) Peak(variables int) float64 {
	if k == Cauchy {
		return math.Pow(4, float64(variables))
	}
	return 1
}

// Width is the bandwidth of the Gaussian kernel that has the same curvature at its peak.
func (k Kernel) Width() float64 {
	if k == Cauchy {
		return 1. / 3
	}
	return 1
}

// reach is the distance beyond which the kernel is below 10⁻⁸ of its peak.
func (k Kernel) reach() float64 {
	if k == Cauchy {
		return 30
	}
	return 5
}

// between sets dst[n] to the product over rows r of the kernel at x[r][i+n] − y[r][j+n].
func (k Kernel) between(dst []float64, x [][]float64, i int, y [][]float64, j int) {
	clear(dst)
	if k == Cauchy {
		kernel.Affine(dst, dst, 0, 1)
		for r := range x {
			kernel.MulCauchy(dst, x[r][i:], y[r][j:])
		}
		return
	}
	for r := range x {
		kernel.SubSquaredGaps(dst, x[r][i:], y[r][j:])
	}
	kernel.Exp(dst, dst)
}

// At returns the kernel at each of the gaps.
func (k Kernel) At(gaps []float64) []float64 {
	values := make([]float64, len(gaps))
	k.between(values, [][]float64{gaps}, 0, [][]float64{make([]float64, len(gaps))}, 0)
	return values
}

// sampled returns the kernel at the multiples of step, out to radius of them on each side.
func (k Kernel) sampled(step float64, radius int) taps {
	gaps := make([]float64, 2*radius+1)
	for i := range gaps {
		gaps[i] = float64(i-radius) * step
	}
	return k.At(gaps)
}

// logSlope replaces each gap by 𝒦′/𝒦 there.
func (k Kernel) logSlope(gaps []float64) {
	if k == Cauchy {
		kernel.CauchyLogSlope(gaps)
		return
	}
	kernel.Affine(gaps, gaps, -2, 0)
}

// taps are the weights of a symmetric filter on a grid: an odd number, centred.
type taps []float64

func (t taps) radius() int { return len(t) / 2 }

// splineTaps holds the B-spline coefficients of a kernel, and keeps them while they are asked for again.
type splineTaps struct {
	kernel Kernel
	step   float64
	taps   taps
}

// splineDecay is the number of nodes after which the B-spline's inverse filter has died away.
const splineDecay = 28

// of returns the filter that acts on a grid as the kernel acts on samples. step is the grid's spacing in
// bandwidths. sides is how often B-splines come between: once if the result is read at the nodes, twice if at samples.
// No filter is longer than needed for a grid of so many cells.
func (s *splineTaps) of(k Kernel, step float64, sides, cells int) taps {
	// Undoing the B-splines widens the filter by about this many nodes.
	const widening = 6
	radius := int(min(k.reach()/step+widening, float64(cells)))
	if s.kernel == k && s.step == step && s.taps.radius() >= radius {
		return s.taps
	}
	values := k.sampled(step, radius+splineDecay)
	for range sides {
		undoSpline(values)
	}
	*s = splineTaps{k, step, values[splineDecay : len(values)-splineDecay]}
	return s.taps
}

// undoSpline inverts the filter (1, 4, 1)/6 in place, by a recursion each way. The ends of x are left inexact.
func undoSpline(x []float64) {
	pole := math.Sqrt(3) - 2
	for i := 1; i < len(x); i++ {
		x[i] += pole * x[i-1]
	}
	for i := len(x) - 2; i >= 0; i-- {
		x[i] += pole * x[i+1]
	}
	kernel.Affine(x, x, -6*pole, 0)
}
