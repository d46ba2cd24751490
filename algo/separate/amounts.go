package separate

import (
	"math"
	"math/rand/v2"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// solver finds the amount of each source in a sample, once the mixing is known.
type solver struct {
	// used lists the channels with a weight.
	used []int
	// mixing is used channels × sources, and unmixing its weighted left inverse.
	mixing, unmixing samples.Matrix
}

func newSolver(model Model) (*solver, error) {
	if err := model.Check(); err != nil {
		return nil, err
	}
	s := &solver{}
	var weights []float64
	for c, row := range model.Mixing {
		weight := 1.0
		if model.Weights != nil {
			weight = model.Weights[c]
		}
		if weight != 0 {
			s.used, s.mixing, weights = append(s.used, c), append(s.mixing, row), append(weights, weight)
		}
	}
	if _, n := model.Dims(); len(s.used) < n {
		return nil, fault.New(fault.BadModel, "The model gives a weight to %d channels, too few for its %d sources.", len(s.used), n)
	}
	weighted := linalg.Dense(s.mixing)
	weighted.Apply(func(c, _ int, v float64) float64 { return v * weights[c] }, weighted)
	inverse, err := linalg.PseudoInverse(weighted)
	if err != nil {
		return nil, err
	}
	s.unmixing = linalg.Rows(inverse)
	for _, row := range s.unmixing {
		kernel.Product(row, row, weights)
	}
	return s, nil
}

// solve fills sources from mixed, which is straightened and less the offset.
func (s *solver) solve(sources, mixed samples.Matrix) {
	kernel.Mul(sources, s.unmixing, mixed)
	if !kernel.Finite(sources[0]) {
		for t, v := range sources[0] {
			if math.IsInf(v, 0) || math.IsNaN(v) {
				for _, row := range sources {
					row[t] = math.NaN()
				}
			}
		}
	}
}

func pureAmounts(Model, Data, *rand.Rand) []float64 { return nil }
