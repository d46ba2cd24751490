package pnl

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// segments is the most straight pieces that a curve has.
	segments = 64
	// The logarithm of its slope has splines B-splines, and one more term: the log slope that makes the channel Gaussian.
	splines = 14
	terms   = splines + 1

	// usualBend is the size of a second difference of the splines' coefficients up to which the prior is Gaussian.
	// Beyond it the prior has heavy tails, so that a curve may have a corner.
	usualBend = 0.3
	// stiffness is that prior's weight, in nats.
	stiffness = 2
	// The last coefficient has a Gaussian prior with this precision, half way between a line's 0 and 1.
	lastPrecision = 2
)

// family is the curves that one channel may have.
type family struct {
	// knots are quantiles of the channel, and scores their normal scores.
	knots, scores []float64
	// widths are the distances between the knots.
	widths []float64
	// basis is terms × segments: each term in the middle of each segment.
	basis samples.Matrix
	// optimism is what the last term adds to the mean log slope by following the chance widths of the segments.
	optimism float64
}

// newFamily takes the sorted samples of a channel that is not constant.
func newFamily(sorted []float64) *family {
	count := float64(len(sorted))
	scoreOf := func(rank float64) float64 { return math.Sqrt2 * math.Erfinv(2*(rank+0.5)/count-1) }
	f, reach := &family{}, scoreOf(count-1)
	// Knots that only rounding tells apart would give slopes that overflow.
	const rounding = 1e-14
	apart := rounding * max(-sorted[0], sorted[len(sorted)-1])
	for j := range segments + 1 {
		score := reach * (2*float64(j)/float64(segments) - 1)
		knot := sorted[int(count*(1+math.Erf(score/math.Sqrt2))/2)]
		if j > 0 && knot-f.knots[len(f.knots)-1] <= apart && (j < segments || len(f.knots) > 1) {
			continue
		}
		first, _ := slices.BinarySearch(sorted, knot)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(knot, math.Inf(1)))
		f.knots, f.scores = append(f.knots, knot), append(f.scores, scoreOf(float64(first+end-1)/2))
	}
	f.widths = differences(f.knots)
	gaussianising := differences(f.scores)
	for j, width := range f.widths {
		gaussianising[j] = math.Log(gaussianising[j] / width)
	}
	kernel.Affine(gaussianising, gaussianising, 1, -gaussianising[len(gaussianising)/2])
	f.basis = append(bSplines(f.scores), gaussianising)
	f.optimism = float64(max(len(f.widths)-splines, 0)) / count
	return f
}

func differences(x []float64) []float64 {
	d := slices.Clone(x[1:])
	kernel.AddScaled(d, x[:len(d)], -1)
	return d
}

// bSplines returns the uniform cubic B-splines that span the rising places, half way between each and the next.
func bSplines(places []float64) samples.Matrix {
	basis := samples.NewMatrix(splines, len(places)-1)
	for j := range len(places) - 1 {
		at := ((places[j]+places[j+1])/2 - places[0]) / (places[len(places)-1] - places[0]) * float64(splines-3)
		first := min(int(at), splines-4)
		t := at - float64(first)
		s := 1 - t
		for i, v := range [4]float64{s * s * s, 4 - 3*t*t*(1+s), 4 - 3*s*s*(1+t), t * t * t} {
			basis[first+i][j] = v / 6
		}
	}
	return basis
}

// trace sets each segment's log slope and rise, and the values at the knots, for the given coefficients.
func (f *family) trace(logSlopes, rises, values, coefficients []float64) {
	kernel.Mul([][]float64{logSlopes}, [][]float64{coefficients}, f.basis)
	kernel.Exp(rises, logSlopes)
	kernel.Product(rises, rises, f.widths)
	// The sums run outwards from the middle, so that a far outlier takes no digits from the rest.
	middle := len(values) / 2
	values[middle] = 0
	for j := middle; j < len(rises); j++ {
		values[j+1] = values[j] + rises[j]
	}
	for j := middle - 1; j >= 0; j-- {
		values[j] = values[j+1] - rises[j]
	}
}

// curve returns the member with the given coefficients.
func (f *family) curve(coefficients []float64) Curve {
	c := Curve{Knots: f.knots, Values: make([]float64, len(f.knots))}
	f.trace(make([]float64, len(f.widths)), make([]float64, len(f.widths)), c.Values, coefficients)
	return c
}

// shapeTails sets the coefficients of the curve that makes the channel Gaussian, and then adds
// tail times the squared normal score, and skew times that score, to its log slope.
func (f *family) shapeTails(coefficients []float64, tail, skew float64) {
	low, high := f.scores[0], f.scores[len(f.scores)-1]
	for i := range splines {
		score := low + (high-low)*float64(i-1)/float64(splines-3)
		coefficients[i] = tail*score*score + skew*score
	}
	coefficients[splines] = 1
}

// roughness returns weight times the negative log prior of the coefficients, and adds its gradient.
func roughness(coefficients, gradient []float64, weight float64) (total float64) {
	for i := range splines - 2 {
		bend := (coefficients[i] - 2*coefficients[i+1] + coefficients[i+2]) / usualBend
		root := math.Sqrt(1 + bend*bend)
		total += root - 1
		pull := weight * stiffness * bend / (root * usualBend)
		gradient[i] += pull
		gradient[i+1] -= 2 * pull
		gradient[i+2] += pull
	}
	off := coefficients[splines] - 0.5
	gradient[splines] += weight * lastPrecision * off
	return weight * (stiffness*total + lastPrecision*off*off/2)
}

// priorCurvature returns weight times the Hessian of the negative log prior, at a straight line.
func priorCurvature(weight float64) samples.Matrix {
	form, second := samples.NewMatrix(terms, terms), []float64{1, -2, 1}
	for i := range splines - 2 {
		for a, p := range second {
			kernel.AddScaled(form[i+a][i:i+3], second, weight*p*stiffness/(usualBend*usualBend))
		}
	}
	form[splines][splines] = weight * lastPrecision
	return form
}
