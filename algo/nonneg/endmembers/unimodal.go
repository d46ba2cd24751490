package endmembers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Factor is one side of a table that is the product of two: profiles (sources × places) along its rows or its columns.
type Factor struct {
	Profiles samples.Matrix
	// Known is how many of the first profiles stay as they are.
	Known int
	// Constrain replaces a profile by the nearest that is allowed. It may be nil.
	Constrain func(profile []float64)
}

// Refine changes the factors of x ≈ columnsᵀ · amounts in place, until their constraints let it fit no better. It
// reports whether they settled. Each profile in turn gets its constrained least squares given all the others, so
// after the first round the misfit never rises.
func Refine(x samples.Matrix, columns, amounts Factor) (converged bool) {
	// Profiles that overlap move slowly, so the tolerance on the misfit's fall in a round is far below ALS's.
	const mostRounds, tolerance = 2000, 1e-6
	power, previous := kernel.Sum(linalg.SquaredLengths(x)), math.Inf(1)
	for range mostRounds {
		amounts.update(linalg.Product(columns.Profiles, x), linalg.Cross(columns.Profiles, columns.Profiles))
		cross, gram := linalg.Cross(amounts.Profiles, x), linalg.Cross(amounts.Profiles, amounts.Profiles)
		columns.update(cross, gram)
		misfit := power
		for j, fitted := range linalg.Product(gram, columns.Profiles) {
			misfit += kernel.Dot(columns.Profiles[j], fitted) - 2*kernel.Dot(columns.Profiles[j], cross[j])
		}
		if !(misfit < (1-tolerance)*previous) || misfit <= 0 {
			return true
		}
		previous = misfit
	}
	return false
}

// update refits each profile, given the other factor's products with the table and with itself.
func (f Factor) update(cross, gram samples.Matrix) {
	for j := f.Known; j < len(f.Profiles); j++ {
		if gram[j][j] == 0 {
			continue
		}
		kernel.AddScaled(cross[j], linalg.Combine(gram[j], f.Profiles), -1)
		kernel.AddScaled(f.Profiles[j], cross[j], 1/gram[j][j])
		if f.Constrain != nil {
			f.Constrain(f.Profiles[j])
		}
	}
}

// Nonnegative replaces a profile by the nearest that is nowhere negative.
func Nonnegative(profile []float64) {
	for _, t := range kernel.AppendBelow(nil, profile, 0) {
		profile[t] = 0
	}
}

// Unimodal replaces a profile by the nearest that is nowhere negative, and rises to one peak and then falls.
// That is a rising fit of its start and a falling one of the rest, split where they miss least.
func Unimodal(profile []float64) {
	reversed := slices.Clone(profile)
	slices.Reverse(reversed)
	before, after := makeRising(slices.Clone(profile)), makeRising(slices.Clone(reversed))
	slices.Reverse(after)
	floats.Add(before, after)
	split := floats.MaxIdx(before)
	reversed = reversed[:len(profile)-split]
	makeRising(profile[:split])
	makeRising(reversed)
	slices.Reverse(reversed)
	copy(profile[split:], reversed)
}

// makeRising replaces values by the nearest nonnegative ones that never fall, by pooling adjacent violators.
// explained[n] is the sum of squares that such a fit of only the first n would explain.
func makeRising(values []float64) (explained []float64) {
	// A pool is the run of values from start on that share a level.
	type pool struct {
		start int
		level float64
	}
	var pools []pool
	explained = make([]float64, len(values)+1)
	for t, v := range values {
		start, sum := t, v
		for len(pools) > 0 && pools[len(pools)-1].level*float64(t+1-start) >= sum {
			last := pools[len(pools)-1]
			sum, start, pools = sum+last.level*float64(start-last.start), last.start, pools[:len(pools)-1]
		}
		level := sum / float64(t+1-start)
		pools, explained[t+1] = append(pools, pool{start, level}), explained[start]+max(level, 0)*sum
	}
	end := len(values)
	for _, p := range slices.Backward(pools) {
		for t := p.start; t < end; t++ {
			values[t] = max(p.level, 0)
		}
		end = p.start
	}
	return explained
}
