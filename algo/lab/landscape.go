package lab

import (
	"cmp"
	"math"

	"unblend/algo/depend"
	"unblend/algo/fault"
	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
)

// Landscape is a criterion as a function of the two parameters of a separating system: Figures 2 to 4 of
// the dependence paper.
type Landscape struct {
	Pair
	// Criterion is 'quadratic' by default.
	Criterion separate.Criterion `json:"criterion,omitempty"`
	// Distortion is λ: the first mixture is distorted by the curve whose inverse is x + λx|x|.
	Distortion float64 `json:"distortion,omitempty"`
	// Curved chooses the separating system. Without it, a place (a, b) gives the outputs X₁ + aX₂ and bX₁ + X₂.
	// With it, a place (θ, λ) turns X₁ into X₁ + λX₁|X₁|, and then rotates back by θ degrees.
	Curved bool `json:"curved,omitempty"`
	// Low and High are the corners of the map, which no descent leaves.
	Low  [2]float64 `json:"low"`
	High [2]float64 `json:"high"`
}

// An evaluator holds a landscape's samples, and computes its criterion at any place.
type evaluator struct {
	Landscape
	sources, mixed samples.Matrix
	// z and y belong to the place that was last evaluated.
	z, y        samples.Matrix
	quadratic   depend.Quadratic
	information depend.Information
	reduced     depend.Reduced
}

func (l Landscape) evaluator() (*evaluator, error) {
	sources, mixed, err := l.draw()
	if err := cmp.Or(
		err,
		fault.OneOf("The criterion", l.Criterion, separate.Quadratic, separate.MutualInformation, separate.Reduced),
		within("The distortion", l.Distortion, 0, maxDistortion),
	); err != nil {
		return nil, err
	}
	distort(mixed[0], l.Distortion)
	e := &evaluator{Landscape: l, sources: sources, mixed: mixed, z: samples.ReadAll(mixed), y: samples.NewMatrix(2, l.Samples)}
	e.quadratic.Kernel = l.Kernel
	e.quadratic.Bandwidth, e.information.Bandwidth, e.reduced.Bandwidth = l.Bandwidth, l.Bandwidth, l.Bandwidth
	return e, nil
}

// height returns the criterion at a place, and leaves the outputs there in e.y.
func (e *evaluator) height(place [2]float64) float64 {
	matrix := [][]float64{{1, place[0]}, {place[1], 1}}
	if e.Curved {
		matrix = rotation(-place[0])
		for i, x := range e.mixed[0] {
			e.z[0][i] = x + place[1]*x*math.Abs(x)
		}
	}
	kernel.Mul(e.y, matrix, e.z)
	switch e.Criterion {
	case separate.MutualInformation:
		return e.information.Evaluate(e.y, nil)
	case separate.Reduced:
		return e.reduced.Evaluate(linalg.Dense(matrix), e.z, nil, nil)
	default:
		return e.quadratic.Evaluate(e.y, nil)
	}
}

// Heights returns the criterion at the places (across[i], up), which are one row of the map. Ĉ is NaN where the system is singular.
func (l Landscape) Heights(across []float64, up float64) ([]float64, error) {
	e, err := l.evaluator()
	if err != nil {
		return nil, err
	}
	heights := make([]float64, len(across))
	for i, at := range across {
		heights[i] = e.height([2]float64{at, up})
	}
	return heights, nil
}

// Descent is the path of a minimisation, and what the independence test says of its end.
type Descent struct {
	Path [][2]float64 `json:"path"`
	// Value is the criterion at the end.
	Value  float64 `json:"value"`
	PValue float64 `json:"pValue"`
	// Independent says that the test passes the outputs at the 5% level, so that a minimum there is a global one.
	Independent bool `json:"independent"`
	// AtEdge says that the descent ended on the edge of the map, and so at no minimum.
	AtEdge bool `json:"atEdge"`
	// Converged is false if the descent used all its steps and was still going down.
	Converged bool `json:"converged"`
	// MSSE is the outputs' centred M-SSE in dB. It uses the true sources, which the test does not.
	MSSE float64 `json:"msse"`
}

const (
	// maxStep is the longest step, as a share of the map. It is short, so that a descent stays in its valley.
	maxStep = 0.02
	// maxSteps is enough to cross the map several times.
	maxSteps = 300
	// leastFall is the fall of the criterion, near its rounding error, at which a descent ends.
	leastFall = 1e-10
	// differenceStep is the share of the map over which the gradient is taken. A point closer than that to the edge is on it.
	differenceStep = 1e-5
)

// Descend minimises the criterion from a place on the map.
func (l Landscape) Descend(start [2]float64) (Descent, error) {
	e, err := l.evaluator()
	if err := cmp.Or(
		err,
		within("The start's first coordinate", start[0], l.Low[0], l.High[0]),
		within("The start's second coordinate", start[1], l.Low[1], l.High[1]),
	); err != nil {
		return Descent{}, err
	}
	var d Descent
	shares := make([]float64, 2)
	for k := range shares {
		shares[k] = (start[k] - l.Low[k]) / (l.High[k] - l.Low[k])
	}
	result := descent.Minimise(e.objective, shares, descent.Settings{Steps: maxSteps, Tolerance: leastFall, Reach: maxStep,
		Visit: func(shares []float64, _ float64) { d.Path = append(d.Path, l.place(shares)) }})
	if d.Path == nil {
		return Descent{}, fault.New(fault.BadOption, "The two outputs are the same at this start, so Ĉ has no value. Start elsewhere.")
	}
	d.Value, d.Converged = e.height(l.place(shares)), result.Converged
	d.AtEdge = min(shares[0], shares[1]) <= differenceStep || max(shares[0], shares[1]) >= 1-differenceStep
	score, errScore := metric.CentredMSSE(e.sources, e.y)
	verdict, errTest := l.test(e.y)
	d.MSSE, d.PValue, d.Independent = score.MSSE, verdict.PValue, verdict.PValue >= level
	return d, cmp.Or(errScore, errTest)
}

// place returns the point of the map that is nearest to these shares of its sides.
func (l Landscape) place(shares []float64) (place [2]float64) {
	for k, share := range shares {
		place[k] = l.Low[k] + min(max(share, 0), 1)*(l.High[k]-l.Low[k])
	}
	return place
}

// objective is the height at shares of the map's sides. With two parameters, differences serve for the gradient.
func (e *evaluator) objective(shares, gradient []float64) float64 {
	for k := range gradient {
		ahead, behind := [2]float64(shares), [2]float64(shares)
		ahead[k] += differenceStep
		behind[k] -= differenceStep
		gradient[k] = (e.height(e.place(ahead[:])) - e.height(e.place(behind[:]))) / (2 * differenceStep)
	}
	return e.height(e.place(shares))
}
