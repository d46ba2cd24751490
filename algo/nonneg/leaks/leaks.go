package leaks

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// Determined is the farthest that a leak's range may reach from it, for the leak to count as determined.
const Determined = 0.1

// Applies reports whether p is an image with about as many channels as dyes, so that each dye has one of its own.
func Applies(p nonneg.Problem) bool {
	return p.Survey.IsImage() && len(p.Survey.Gains) < 2*p.Sources
}

// Fit returns the mixing with every leak that the data support. The variants hold the ends of each leak's range.
// It holds unless the dyes all exclude each other. None then co-localises, and their levels say more than their detail.
//
// The detail needs each dye to be somewhere alone, and the cone only that it is somewhere absent. So where a leak stays
// open, Fit asks for the cone, and takes its leaks if they are beyond doubt.
func Fit(p nonneg.Problem, cone func() *nonneg.Estimate) (*nonneg.Estimate, error) {
	if !Applies(p) {
		return nil, nil
	}
	s := solver{channels: readPyramid(p.Survey), known: len(p.Known), fixed: p.FixedLeaks}
	known := p.Survey.Ungained(p.Known)
	own, toChannels, err := ownChannels(s.channels, known, p.Sources)
	if err != nil {
		return nil, err
	}
	s.own, toChannels = own, linalg.ScaleColumns(toChannels, p.Survey.Gains)
	widen := func(columns samples.Matrix) samples.Matrix {
		return nonneg.Project(slices.Concat(p.Known, linalg.Product(columns[s.known:], toChannels)), s.known)
	}
	found := s.solve(s.inOwnChannels(known))
	if found.open && found.manyCells && !found.exclusive && len(s.fixed) == 0 {
		found.settleBy(cone(), func(columns samples.Matrix) samples.Matrix {
			return s.inOwnChannels(p.Survey.Ungained(nonneg.Paired(widen(found.mixing), columns)))
		})
	}
	return &nonneg.Estimate{
		Columns: widen(found.mixing), Variants: []samples.Matrix{widen(found.low), widen(found.high)}, Holds: !found.exclusive, Converged: found.converged,
	}, nil
}

// settleBy takes the leaks of the cone, if that holds and each half of the image gives the same. The least co-localised
// cell also lies on a facet, but the other half has another. asLeaks takes the cone's columns to the dyes' own channels.
func (o *outcome) settleBy(cone *nonneg.Estimate, asLeaks func(samples.Matrix) samples.Matrix) {
	// A larger leak is too rare, and too harmful if it is wrong, to be taken on this evidence.
	const largest = 0.5
	if cone == nil || !cone.Holds {
		return
	}
	mixing := asLeaks(cone.Columns)
	for _, refit := range cone.Refits {
		if floats.Distance(slices.Concat(asLeaks(refit)...), slices.Concat(mixing...), math.Inf(1)) > massError {
			return
		}
	}
	low, high := linalg.Eye(len(mixing)), linalg.Eye(len(mixing))
	for j, column := range mixing {
		for c, leak := range column {
			if c == j {
				continue
			}
			if leak > largest {
				return
			}
			low[j][c], high[j][c] = leak-massError, leak+massError
		}
	}
	o.mixing, o.low, o.high = mixing, low, high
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
		_, axes, err = linalg.LeadingAxes(p.bands[scales-1].detail.Append(make([]float64, channels)), n)
		if err != nil {
			return nil, nil, err
		}
	}
	own = append(own, nonneg.SuccessiveProjection(axes, axes.Gather(own).Transposed(), n-len(own))...)
	inverse, _ := linalg.Inverse(axes.Gather(own))
	return own, linalg.Product(inverse, axes), nil
}
