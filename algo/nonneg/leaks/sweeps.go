package leaks

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// Each leak is measured on dyes that are unmixed by the others, so all are measured again until none moves by settled.
	mostSweeps = 10
	settled    = gridStep
	// Slopes that lie exclusion below the leak show dyes that exclude each other.
	exclusion = 0.2
	// fewestLit is the fewest patches of a scale that say anything.
	fewestLit = 2
	// A dye in under fewestCells cells seems to lie on a facet in each, so no other estimator can settle its leaks.
	fewestCells = 5
)

// solver measures all the leaks of one image. Its mixings hold columns as rows, in the dyes' own channels.
type solver struct {
	channels *pyramid
	// own has each dye's channel. The first known dyes are not measured.
	own   []int
	known int
	// fixed is as FixedLeaks in nonneg.Problem.
	fixed map[[2]int]float64
}

// inOwnChannels returns the mixing that starts with these columns, and goes on with dyes that do not leak.
func (s solver) inOwnChannels(columns samples.Matrix) samples.Matrix {
	mixing := linalg.Eye(len(s.own))
	for j, column := range columns {
		for c, channel := range s.own {
			if column[s.own[j]] != 0 {
				mixing[j][c] = column[channel] / column[s.own[j]]
			}
		}
	}
	return mixing
}

// outcome is what solve finds.
type outcome struct {
	// low and high are the mixing with each leak at its least and at its greatest.
	mixing, low, high samples.Matrix
	// exclusive says that every dye excludes the others, open that some leak may be far larger than was proved, and
	// manyCells that every dye is seen in many places.
	exclusive, open, manyCells, converged bool
}

// solve measures the leaks, starting from those in mixing, which it overwrites, as it does the pyramid.
func (s solver) solve(mixing samples.Matrix) outcome {
	out := outcome{mixing: mixing, low: samples.ReadAll(mixing), high: samples.ReadAll(mixing)}
	dyes, unmixing := s.channels.inChannels(s.own), linalg.Eye(len(mixing))
	addToColumn := func(j int, change []float64) {
		amounts := linalg.MulVec(unmixing, change)
		for _, rows := range append(dyes.matrices(), unmixing) {
			unmixAgain(rows, j, amounts)
		}
	}
	for j, leaks := range samples.ReadAll(mixing)[:s.known] {
		leaks[j] = 0
		addToColumn(j, leaks)
	}
	for sweep := 0; sweep < mostSweeps && !out.converged; sweep++ {
		moved := 0.0
		out.exclusive, out.open, out.manyCells = true, false, true
		for j := s.known; j < len(mixing); j++ {
			change := make([]float64, len(mixing))
			leaks, patches := dyes.leaksOf(j, mixing[j], unmixing)
			out.manyCells = out.manyCells && patches >= fewestCells*patchesPerCell
			for c, found := range leaks {
				if sweep >= mostSweeps/2 && found.value > mixing[j][c] {
					// A leak at the edge of its evidence could come and go for ever, so in the last sweeps none grows.
					found.value, found.low = mixing[j][c], min(found.low, mixing[j][c])
				}
				if value, given := s.fixed[[2]int{s.own[j], s.own[c]}]; given {
					found = leak{value: value, low: value, high: value}
				}
				change[c] = found.value - mixing[j][c]
				moved = max(moved, math.Abs(change[c]))
				mixing[j][c], out.low[j][c], out.high[j][c] = found.value, found.low, found.high
				out.open = out.open || found.high-found.value > Determined
				out.exclusive = out.exclusive && found.excluded
			}
			addToColumn(j, change)
		}
		out.converged = moved < settled
	}
	return out
}

// unmixAgain updates rows, one a dye, after column j has gained these amounts of each column (Sherman and Morrison).
func unmixAgain(rows samples.Matrix, j int, amounts []float64) {
	if amounts[j] != 0 {
		kernel.Affine(rows[j], rows[j], 1/(1+amounts[j]), 0)
	}
	// Among many dyes nearly all amounts are far too small to move a slope.
	const negligible = leastError / 50
	for c, amount := range amounts {
		if c != j && math.Abs(amount) > negligible {
			kernel.AddScaled(rows[c], rows[j], -amount)
		}
	}
}

// leaksOf measures dye j's leak into each dye's channel. The dyes were unmixed with column as its leaks.
// It also returns the most patches of one scale in which the dye has detail.
func (dyes *pyramid) leaksOf(j int, column []float64, unmixing samples.Matrix) (found []leak, patches int) {
	var lit [scales][]litPatch
	for i, b := range dyes.bands {
		lit[i] = b.lit(j)
		patches = max(patches, len(lit[i]))
	}
	bounder, found := newBounder(dyes.levels, j), make([]leak, len(column))
	for c, current := range column {
		if c == j {
			found[c] = leak{value: 1, low: 1, high: 1, excluded: true}
			continue
		}
		var all []*slopes
		for i, b := range dyes.bands {
			if len(lit[i]) >= fewestLit && !showNothing(all) {
				all = append(all, b.regress(lit[i], j, c, current, unmixing[c][c]))
			}
		}
		if showNothing(all) {
			found[c] = leak{high: massError}
			continue
		}
		found[c] = decide(all, current+bounder.largestSlope(c)/unmixing[c][c])
		found[c].excluded = all != nil && all[0].mean < found[c].value-exclusion
	}
	return found, patches
}
