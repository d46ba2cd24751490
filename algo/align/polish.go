package align

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// Polishing uses up to polishGridSide² tiles of polishTileSide pixels, which cover all of a small picture.
	polishGridSide = 14
	polishTileSide = 32
	// It ends after mostPolishes steps, or one of under settledStep pixels. A step of over wildStep has left the peak.
	mostPolishes = 4
	settledStep  = 0.03
	wildStep     = 3
	// A tile's weight is ρ / (1 + modelError − ρ²), for its correlation ρ. modelError bounds that of one with no noise.
	modelError = 0.1
	// rigidChiSquared is the χ², of the five terms by which a homography differs from a rigid motion, up to which a scan
	// is taken to be rigid. Noise alone stays under 20. But a scanner's feed and the paper bend a page by tenths of a
	// pixel, in a way that no homography follows, and on real scans that gives up to 90.
	rigidChiSquared = 100
)

// polished returns t, which is right to about a pixel, at the top of the tiles' summed correlations. Unlike a fit to each
// tile's own peak, that takes from a straight edge only the direction across it, and from a faint tile only as much as it shows.
// With flatbed, the result is drawn towards a rigid motion.
func polished(fixed, moving picture, t Transform, flatbed bool) Transform {
	frame := frameOf(fixed)
	var m matcher
	var q quadratic
	for range mostPolishes {
		q = m.quadraticAbout(fixed, moving, t)
		inverse, _ := linalg.Inverse(q.curvature)
		step := frame.step(linalg.MulVec(inverse, q.slope))
		moved := step.Farthest(fixed.width, fixed.height)
		if !(moved < wildStep) {
			return t
		}
		t = t.After(step)
		if moved < settledStep {
			break
		}
	}
	if flatbed {
		return t.After(frame.step(q.towardsRigid(frame, t)))
	}
	return t
}

// quadratic is the tiles' weighted correlation to second order, in the eight terms of a further step.
type quadratic struct {
	slope     []float64
	curvature samples.Matrix
	// dispersion takes the inverse of the curvature to the covariance of the terms.
	dispersion float64
}

func (m *matcher) quadraticAbout(fixed, moving picture, t Transform) quadratic {
	q, frame := quadratic{slope: make([]float64, terms), curvature: samples.NewMatrix(terms, terms)}, frameOf(fixed)
	var scatter, information float64
	for _, at := range fixed.grid(polishTileSide, polishGridSide) {
		correlation, slope, curvature := m.derivatives(fixed, moving, t, at)
		if !(correlation > 0) {
			continue
		}
		weight, moves := correlation/(1+modelError-correlation*correlation), frame.movesOf(at)
		kernel.AddScaled(q.slope, linalg.Combine(slope, moves), weight)
		for i, row := range linalg.Product(moves.Transposed(), linalg.Product(curvature, moves)) {
			kernel.AddScaled(q.curvature[i], row, weight)
		}
		scatter += weight * weight * kernel.Dot(slope, slope)
		information += weight * (curvature[0][0] + curvature[1][1])
	}
	q.dispersion = scatter / information
	return q
}

// derivatives returns a tile's correlation where t takes it, its slope in x and y, and how fast that slope falls.
func (m *matcher) derivatives(fixed, moving picture, t Transform, at tile) (correlation float64, slope []float64, curvature samples.Matrix) {
	a, b := m.detail(fixed, Identity, at, 1), m.detail(moving, t, at, 1)
	ofFixed, ofMoving, moved := a.tile(), b.tile(), make([]float64, at.side*at.side)
	scale := 2 * math.Sqrt(kernel.Dot(ofFixed, ofFixed)*kernel.Dot(ofMoving, ofMoving))
	// Each picture is moved in turn, so that equal ones give a slope of exactly zero.
	by := func(x, y int) float64 {
		return (kernel.Dot(ofFixed, b.crop(moved, x, y)) + kernel.Dot(ofMoving, a.crop(moved, -x, -y))) / scale
	}
	here, right, left, down, up := by(0, 0), by(1, 0), by(-1, 0), by(0, 1), by(0, -1)
	twist := (by(-1, 1) + by(1, -1) - by(1, 1) - by(-1, -1)) / 4
	return here, []float64{(right - left) / 2, (down - up) / 2}, samples.Matrix{{2*here - right - left, twist}, {twist, 2*here - down - up}}
}

// towardsRigid returns the terms of the step from t to the shift and turn that fits best, as a flatbed scanner moves
// a page. It is shortened as the evidence against that grows. Without it, the five further terms would put their
// noise into the corners.
func (q quadratic) towardsRigid(frame frame, t Transform) []float64 {
	step := frame.termsOf(t.Inverse().After(frame.rigidLike(t)))
	// The rigid motion is itself shifted and turned to where the correlation loses least.
	rigid := samples.Matrix{{2: 1, 7: 0}, {5: 1, 7: 0}, {1: -1, 3: 1, 7: 0}}
	weighted := linalg.Product(rigid, q.curvature)
	inverse, _ := linalg.Inverse(linalg.Cross(weighted, rigid))
	floats.Sub(step, linalg.Combine(linalg.MulVec(inverse, linalg.MulVec(weighted, step)), rigid))
	chiSquared := kernel.Dot(step, linalg.MulVec(q.curvature, step)) / q.dispersion
	if !(chiSquared > 0) {
		return make([]float64, terms)
	}
	share := min(rigidChiSquared/chiSquared, 1)
	floats.Scale(share*share, step)
	return step
}
