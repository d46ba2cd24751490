package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Basis is what a column rests on.
type Basis int

// The bases, from the weakest.
const (
	// Drowned: the source does not stand above the noise, and its column is a stand-in.
	Drowned Basis = iota
	// Open: the samples bound the column on one side only.
	Open
	// Detail: the sources' fine detail is independent, and the cone that this gives holds the samples.
	Detail
	// Zeros: many channels reach zero at once, just beyond where the samples end.
	Zeros
	// Faces: each of the other sources is absent from samples that are rich in this one.
	Faces
	// Given: it is one of the known columns.
	Given
)

// Source says how well the data determine one column.
type Source struct {
	Basis Basis
	// Spread is the root mean square angle, in degrees, by which refits on halves of the data move the column.
	Spread float64
	// Weak says that the source's amounts are mostly noise, even in bins.
	Weak bool
}

// conclude fills in the columns, after the known ones, and the trust in all.
func (f *fit) conclude(r *Result, rng *rand.Rand) {
	n, fixed := len(f.piles), f.last.fixed
	dark, positive, square := f.onDark(f.offset), f.positive(), n+len(f.space.drowned) == f.channels
	final, e, again := f.shape, f.evidence, refit(f.refitFaces)
	if f.wantsDetail(dark) {
		for _, d := range f.details(f.space, final.faces, rng) {
			if other := f.cloud.secondOpinion(f.placed, d, f.onPaper(), rng); other != nil && (!positive || !f.turnsNegative(other)) {
				final, e = other, f.cloud.examine(other)
				again = func(keep func(float64) bool) samples.Matrix { return d.part(keep).separate(other.faces, fixed, rng) }
				break
			}
		}
	}
	// Where light only adds to a dark ground, a source that is absent makes a pile, and a mere edge proves nothing.
	// A few hundred unordered samples are too few for the lack of a pile to mean that.
	dyes := positive && dark && f.grainy && final == f.shape && (f.smooth || len(f.cloud.weights) > 1000)
	leaky := dyes && square
	columns, doubts := f.columnsOf(final, e, square), f.doubts(leaky)

	r.Outside, r.Sources = e.outside, slices.Repeat([]Source{{Basis: Drowned, Spread: 90, Weak: true}}, len(columns))
	for k, spread := range f.spreads(final, again, rng) {
		r.Sources[k] = Source{Basis: Open, Spread: spread, Weak: e.blurs[k] > 0.5}
		switch {
		case k < fixed:
			r.Sources[k].Basis, r.Sources[k].Spread = Given, 0
		case final != f.shape:
			r.Sources[k].Basis = Detail
		case leaky && leaksSure(columns, doubts, k), !leaky && f.holds(k):
			r.Sources[k].Basis = Faces
		}
	}

	if positive && square && (dyes || n < len(columns)) {
		expectLeaks(columns, doubts)
	}
	if positive && !f.firm() && f.space.misfit == 0 {
		for _, k := range snapToZeros(columns[:n], fixed) {
			r.Sources[k].Basis = Zeros
		}
	}
	for k := fixed; k < len(columns); k++ {
		if positive && (dyes || r.Sources[k].Basis <= Open || slices.Min(columns[k]) > -0.03*slices.Max(columns[k])) {
			dropNegatives(columns[k])
		}
		r.Columns = append(r.Columns, columns[k])
	}
}

// wantsDetail reports whether the faces leave something open that the detail could settle.
func (f *fit) wantsDetail(dark bool) bool {
	n := len(f.piles)
	// Dyes that mark the same structures share their edges, and so do the variants of one material.
	shared := (f.photons() && (dark || f.channels > n+2)) || f.space.misfit > 1e-3
	// Under much noise, the bulk of a narrow cloud can pass for piles.
	unsure := !f.firm() || (f.smooth && !dark && f.channels <= n+2 && slices.Max(f.blurs) > 0.05)
	return unsure && !shared && n > max(f.last.fixed, 1) && len(f.space.drowned) == 0
}

// turnsNegative reports whether another shape has a column that is well below zero, where the fit has none.
func (f *fit) turnsNegative(other *shape) bool {
	negative := func(s *shape) bool {
		return slices.ContainsFunc(times(s.columns(), f.space.lift), func(column []float64) bool {
			return slices.Min(column) < -0.2*slices.Max(column)
		})
	}
	return negative(other) && !negative(f.shape)
}

// columnsOf returns a shape's columns and then the drowned sources', as rows in the caller's units.
func (f *fit) columnsOf(s *shape, e *evidence, square bool) samples.Matrix {
	columns := times(s.columns(), f.space.lift)
	if f.space.misfit > 0 {
		f.purify(columns, s, e.shares)
	}
	for _, axis := range f.space.drowned {
		columns = append(columns, standIn(f.bins, axis, square))
	}
	return f.ungained(columns)
}

// doubts returns what expectLeaks takes. Only a drowned column is in doubt, unless the sources are dyes.
func (f *fit) doubts(dyes bool) samples.Matrix {
	n := len(f.piles)
	doubts := samples.NewMatrix(n+len(f.space.drowned), n+len(f.space.drowned))
	for j, row := range doubts {
		for k := f.last.fixed; k < len(row); k++ {
			if k >= n {
				row[k] = math.Inf(1)
			} else if dyes && j < n && j != k {
				row[k] = f.doubt(j, k, f.cloud.stands)
			}
		}
	}
	return doubts
}

// holds reports whether the points end abruptly at every face that meets in column k. A few smooth curves always seem to.
func (f *fit) holds(k int) bool {
	return slices.Min(f.toward.Column(k)) >= abruptContrast && (f.firm() || f.independent > 4*float64(len(f.piles)))
}

// positive reports whether no channel falls well below its offset, by more than noise.
func (f *fit) positive() bool {
	constant, _ := f.binNoise(f.offset)
	lows, highs := make([]float64, f.channels), make([]float64, f.channels)
	for c, row := range f.bins {
		lows[c], highs[c] = kernel.Range(row)
	}
	for c, row := range f.bins {
		if lows[c] < -0.05*slices.Max(highs) && samples.Quantile(row, 0.01) < -min(4*math.Sqrt(constant[c]), 0.3*highs[c])-0.02*highs[c] {
			return false
		}
	}
	return true
}
