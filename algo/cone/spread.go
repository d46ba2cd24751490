package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/metric"
	"unblend/algo/samples"
)

// A refit returns the faces that some stretches of the data give, or nil. keep sees places from 0 to 1.
type refit func(keep func(place float64) bool) samples.Matrix

// refitFaces is the refit of the likelihood, from the whole's answer.
func (f *fit) refitFaces(keep func(place float64) bool) samples.Matrix {
	count := float64(len(f.cloud.weights))
	part := f.cloud.subset(func(t int) bool { return keep(float64(t) / count) })
	if len(part.weights) < 2*len(f.piles) {
		return nil
	}
	st := f.last
	st.rigid, st.steps = true, 8
	s, _ := part.settle(f.shape, st)
	return s.faces
}

// spreads refits on halves of the data, each made of whole stretches because neighbours are alike. A half's error
// against the whole is as large as the whole's against the truth.
func (f *fit) spreads(whole *shape, again refit, rng *rand.Rand) []float64 {
	const stretches, refits = 32, 4
	columns := f.ungained(times(whole.columns(), f.space.lift))
	spreads := make([]float64, len(columns))
	if len(columns) == f.last.fixed {
		return spreads
	}
	var order []int
	for i := range refits {
		if i%2 == 0 {
			order = rng.Perm(stretches)
		}
		angles := slices.Repeat([]float64{90}, len(columns))
		if faces := again(func(place float64) bool { return order[int(place*stretches)]%2 == i%2 }); faces != nil {
			moved := f.ungained(times((&shape{faces: faces}).columns(), f.space.lift))
			if kernel.Finite(slices.Concat(moved...)) {
				angles, _ = metric.Angles(linalg.Dense(columns).T(), linalg.Dense(moved).T())
			}
		}
		for k, angle := range angles {
			spreads[k] += angle * angle / refits
		}
	}
	for k, squared := range spreads {
		spreads[k] = math.Sqrt(squared)
	}
	return spreads
}
