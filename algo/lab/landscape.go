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
	// Distortion is λ: the first mixture is bent by the curve whose inverse is x + λx|x|.
	Distortion float64 `json:"distortion,omitempty"`
	// Curved chooses the system. Without it, a place (a, b) gives the outputs X₁ + aX₂ and bX₁ + X₂.
	// With it, a place (θ, λ) turns X₁ into X₁ + λX₁|X₁|, and then rotates back by θ degrees.
	Curved bool `json:"curved,omitempty"`
	// Low and High are the corners of the map, which no descent leaves.
	Low  [2]float64 `json:"low"`
	High [2]float64 `json:"high"`
}

// terrain evaluates a landscape on its samples.
type terrain struct {
	Landscape
	sources, mixed samples.Matrix
	// z and y belong to the place that was last evaluated.
	z, y        samples.Matrix
	quadratic   depend.Quadratic
	information depend.Information
	reduced     depend.Reduced
}

func (l Landscape) terrain() (*terrain, error) {
	sources, mixed, err := l.draw()
	if err := cmp.Or(
		err,
		fault.OneOf("The criterion", l.Criterion, separate.Quadratic, separate.MutualInformation, separate.Reduced),
		within("The distortion", l.Distortion, 0, maxDistortion),
	); err != nil {
		return nil, err
	}
	distort(mixed[0], l.Distortion)
	t := &terrain{Landscape: l, sources: sources, mixed: mixed, z: samples.ReadAll(mixed), y: samples.NewMatrix(2, l.Samples)}
	t.quadratic.Kernel = l.Kernel
	t.quadratic.Bandwidth, t.information.Bandwidth, t.reduced.Bandwidth = l.Bandwidth, l.Bandwidth, l.Bandwidth
	return t, nil
}

func (t *terrain) height(place [2]float64) float64 {
	matrix := [][]float64{{1, place[0]}, {place[1], 1}}
	if t.Curved {
		matrix = rotation(-place[0])
		for i, x := range t.mixed[0] {
			t.z[0][i] = x + place[1]*x*math.Abs(x)
		}
	}
	kernel.Mul(t.y, matrix, t.z)
	switch t.Criterion {
	case separate.MutualInformation:
		return t.information.Evaluate(t.y, nil)
	case separate.Reduced:
		return t.reduced.Evaluate(linalg.Dense(matrix), t.z, nil, nil)
	default:
		return t.quadratic.Evaluate(t.y, nil)
	}
}

// Heights returns the criterion along one row of the map. Ĉ is NaN where the system is singular.
func (l Landscape) Heights(across []float64, up float64) ([]float64, error) {
	t, err := l.terrain()
	if err != nil {
		return nil, err
	}
	heights := make([]float64, len(across))
	for i, at := range across {
		heights[i] = t.height([2]float64{at, up})
	}
	return heights, nil
}

// Descent is a walk downhill, and what the independence test says of its end.
type Descent struct {
	Path [][2]float64 `json:"path"`
	// Value is the criterion at the end.
	Value  float64 `json:"value"`
	PValue float64 `json:"pValue"`
	// Independent says that the test passes the outputs at the 5% level, so that the minimum is a global one.
	Independent bool `json:"independent"`
	// AtEdge says that the walk ended on the edge of the map, and so at no minimum.
	AtEdge bool `json:"atEdge"`
	// MSSE is the outputs' centred M-SSE in dB, which the test does not know.
	MSSE float64 `json:"msse"`
}

// stride is the longest step, as a share of the map. It is short, so that a walk stays in its valley.
const stride = 0.02

// Descend walks downhill from a place on the map.
func (l Landscape) Descend(start [2]float64) (Descent, error) {
	t, err := l.terrain()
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
	descent.Minimise(t.objective, shares, descent.Settings{Steps: 300, Tolerance: 1e-10, Reach: stride,
		Visit: func(shares []float64, _ float64) { d.Path = append(d.Path, l.place(shares)) }})
	if d.Path == nil {
		return Descent{}, fault.New(fault.BadOption, "The two outputs are the same at this start, so Ĉ has no value. Start elsewhere.")
	}
	d.Value = t.height(l.place(shares))
	d.AtEdge = min(shares[0], shares[1]) <= 0 || max(shares[0], shares[1]) >= 1
	score, errScore := metric.CentredMSSE(t.sources, t.y)
	verdict, errTest := l.test(t.y)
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
func (t *terrain) objective(shares, gradient []float64) float64 {
	const nudge = 1e-5
	for k := range gradient {
		ahead, behind := [2]float64(shares), [2]float64(shares)
		ahead[k] += nudge
		behind[k] -= nudge
		gradient[k] = (t.height(t.place(ahead[:])) - t.height(t.place(behind[:]))) / (2 * nudge)
	}
	return t.height(t.place(shares))
}
