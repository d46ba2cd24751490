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
// reports whether they settled. Each profile in turn gets its constrained least squares given all the others
// (hierarchical ALS). Profiles that overlap move slowly that way, so the columns have Nesterov's momentum, which
// starts again whenever the misfit stops falling.
func Refine(x samples.Matrix, columns, amounts Factor) (converged bool) {
	const mostRounds = 2000
	// A round must lower the misfit by one value's share of it, which is about the noise's variance. Going on would
	// only fit the noise, by turning the profiles within what the constraints leave open.
	tolerance := 1 / float64(len(x)*len(x[0]))
	power, previous := kernel.Sum(linalg.SquaredLengths(x)), math.Inf(1)
	earlier, sinceRestart := samples.ReadAll(columns.Profiles), 0.0
	for range mostRounds {
		columns.extrapolate(earlier, sinceRestart/(sinceRestart+3))
		amounts.update(linalg.Product(columns.Profiles, x), linalg.Cross(columns.Profiles, columns.Profiles))
		cross, gram := linalg.Cross(amounts.Profiles, x), linalg.Cross(amounts.Profiles, amounts.Profiles)
		columns.update(cross, gram)
		misfit := power
		for j, fitted := range linalg.Product(gram, columns.Profiles) {
			misfit += kernel.Dot(columns.Profiles[j], fitted) - 2*kernel.Dot(columns.Profiles[j], cross[j])
		}
		switch {
		case misfit > 0 && misfit < (1-tolerance)*previous:
			sinceRestart++
		case sinceRestart > 0:
			sinceRestart = 0
		default:
			return true
		}
		previous = misfit
	}
	return false
}

// extrapolate moves the profiles on by a share of their step from earlier, which is set to where they were.
func (f Factor) extrapolate(earlier samples.Matrix, share float64) {
	for j, profile := range f.Profiles {
		step := floats.SubTo(make([]float64, len(profile)), profile, earlier[j])
		copy(earlier[j], profile)
		kernel.AddScaled(profile, step, share)
	}
}

// update refits each profile, given the other factor's products with the table and with itself.
func (f Factor) update(cross, gram samples.Matrix) {
	// Those products cost the most, so each serves several sweeps.
	const sweeps = 3
	for range sweeps {
		for j := f.Known; j < len(f.Profiles); j++ {
			if gram[j][j] == 0 {
				continue
			}
			missed := linalg.Combine(gram[j], f.Profiles)
			floats.SubTo(missed, cross[j], missed)
			kernel.AddScaled(f.Profiles[j], missed, 1/gram[j][j])
			if f.Constrain != nil {
				f.Constrain(f.Profiles[j])
			}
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
