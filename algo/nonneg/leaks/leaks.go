package leaks

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// Applies reports whether p is an image with about as many channels as dyes, so that each dye has one of its own.
func Applies(p nonneg.Problem) bool {
	return p.Survey.IsImage() && len(p.Survey.Gains) < 2*p.Sources
}

// Fit returns the mixing with every leak that the data support. The variants hold the ends of each leak's range.
// It holds unless the dyes all exclude each other. None then co-localises, and their levels say more than their detail.
func Fit(p nonneg.Problem) (*nonneg.Estimate, error) {
	if !Applies(p) {
		return nil, nil
	}
	all, known := readPyramid(p.Survey), p.Survey.Ungained(p.Known)
	own, toChannels, err := ownChannels(all, known, p.Sources)
	if err != nil {
		return nil, err
	}
	selection := linalg.Eye(len(toChannels[0])).Gather(own).Transposed()
	mixing := linalg.Eye(p.Sources)
	for k, column := range known {
		kernel.Affine(mixing[k], linalg.MulVec(selection, column), 1/column[own[k]], 0)
	}
	found := solve(all, selection, mixing, len(known))
	toChannels = linalg.ScaleColumns(toChannels, p.Survey.Gains)
	widen := func(columns samples.Matrix) samples.Matrix {
		return nonneg.Project(slices.Concat(p.Known, linalg.Product(columns[len(known):], toChannels)), len(known))
	}
	return &nonneg.Estimate{
		Columns: widen(mixing), Variants: []samples.Matrix{widen(found.low), widen(found.high)}, Holds: !found.exclusive, Converged: found.converged,
	}, nil
}

// ownChannels returns each dye's channel, and the rows that take a column in those channels to all of them.
// They are the known dyes' brightest, and then those that span the most of the sources' subspace.
func ownChannels(p *pyramid, known samples.Matrix, n int) (own []int, toChannels samples.Matrix, err error) {
	channels := len(p.levels)
	for _, column := range known {
		column = slices.Clone(column)
		for _, taken := range own {
			column[taken] = math.Inf(-1)
		}
		own = append(own, floats.MaxIdx(column))
	}
	axes := linalg.Eye(channels)
	if n < channels {
		// The coarsest detail has the least noise.
		if _, axes, err = linalg.LeadingAxes(p.bands[scales-1].detail.Append(make([]float64, channels)), n); err != nil {
			return nil, nil, err
		}
	}
	own = append(own, nonneg.SuccessiveProjection(axes, axes.Gather(own).Transposed(), n-len(own))...)
	inverse, _ := linalg.Inverse(axes.Gather(own))
	return own, linalg.Product(inverse, axes), nil
}

const (
	// Each leak is measured on dyes that are unmixed by the others, so all are measured again until none moves by settled.
	mostSweeps = 10
	settled    = gridStep
	// Slopes that lie exclusion below the leak show dyes that exclude each other.
	exclusion = 0.2
	// fewestLit is the fewest patches of a scale that say anything.
	fewestLit = 2
)

// outcome is what solve finds besides the leaks.
type outcome struct {
	// low and high are the mixing with each leak at its least and at its greatest.
	low, high            samples.Matrix
	exclusive, converged bool
}

// solve fills in the leaks in mixing, which holds columns as rows, but for the first known ones.
// selection takes the pyramid's channels to the dyes' own.
func solve(channels *pyramid, selection, mixing samples.Matrix, known int) outcome {
	out := outcome{low: samples.ReadAll(mixing), high: samples.ReadAll(mixing)}
	unmixing, _ := linalg.Inverse(mixing.Transposed())
	dyes := channels.times(linalg.Product(unmixing, selection))
	for sweep := 0; sweep < mostSweeps && !out.converged; sweep++ {
		moved := 0.0
		out.exclusive = true
		for j := known; j < len(mixing); j++ {
			change := make([]float64, len(mixing))
			for c, found := range dyes.leaksOf(j, mixing[j], unmixing) {
				if sweep >= mostSweeps/2 && found.value > mixing[j][c] {
					// A leak at the edge of its evidence could come and go for ever, so in the last sweeps none grows.
					found.value, found.low = mixing[j][c], min(found.low, mixing[j][c])
				}
				change[c] = found.value - mixing[j][c]
				moved = max(moved, math.Abs(change[c]))
				mixing[j][c], out.low[j][c], out.high[j][c] = found.value, found.low, found.high
				out.exclusive = out.exclusive && found.excluded
			}
			amounts := linalg.MulVec(unmixing, change)
			for _, rows := range append(dyes.matrices(), unmixing) {
				unmixAgain(rows, j, amounts)
			}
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
	for c, amount := range amounts {
		if c != j && amount != 0 {
			kernel.AddScaled(rows[c], rows[j], -amount)
		}
	}
}

// leaksOf measures dye j's leak into each dye's channel. The dyes were unmixed with column as its leaks.
func (dyes *pyramid) leaksOf(j int, column []float64, unmixing samples.Matrix) []leak {
	var lit [scales][]litPatch
	for i, b := range dyes.bands {
		lit[i] = b.lit(j)
	}
	bounder, found := newBounder(dyes.levels, j), make([]leak, len(column))
	for c, current := range column {
		if c == j {
			found[c] = leak{1, 1, 1, true}
			continue
		}
		var all []*slopes
		for i, b := range dyes.bands {
			if len(lit[i]) >= fewestLit {
				all = append(all, b.regress(lit[i], j, c, current, unmixing[c][c]))
			}
		}
		found[c] = decide(all, current+bounder.largestSlope(c)/unmixing[c][c])
		found[c].excluded = all != nil && all[0].mean < found[c].value-exclusion
	}
	return found
}
