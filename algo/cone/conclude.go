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

// conclude fills in the columns and their trust.
func (f *fit) conclude(r *Result, rng *rand.Rand) {
	dark := f.onDark(f.offset)
	n, fixed := len(f.space.lift), f.last.fixed
	final, e, refit := f.shape, f.evidence, f.refitFaces
	byDetail := false
	// Dyes that mark the same structures share their edges.
	if !f.firm() && n > fixed && n > 1 && len(f.space.drowned) == 0 && !(f.photons() && (dark || f.channels > n+2)) && f.space.misfit < 1e-3 {
		d := newDetail(f.survey, f.space, f.shape.faces, rng)
		if other := f.cloud.secondOpinion(f.placed, d, f.onPaper(), rng); other != nil {
			final, e, byDetail = other, f.cloud.examine(other), true
			refit = func(keep func(float64) bool) samples.Matrix { return d.part(keep).separate(other.faces, fixed, rng) }
		}
	}
	columns := times(final.columns(), f.space.lift)
	spreads := f.spreads(f.ungained(columns), refit, rng)
	if f.space.misfit > 0 {
		purify(columns, fixed, f.gathered, f.space, f.cloud, final, e.shares)
	}
	square := n+len(f.space.drowned) == f.channels
	for _, axis := range f.space.drowned {
		columns = append(columns, standIn(f.gathered.bins, axis, square))
	}
	columns = f.ungained(columns)

	// Where light only adds to a dark ground, a source that is absent makes a pile, and a mere edge proves nothing.
	positive := f.positive()
	dyes := positive && !byDetail && dark && f.grainy
	doubts := samples.NewMatrix(len(columns), len(columns))
	for k := range columns {
		source := Source{Basis: Drowned, Spread: 90, Weak: true}
		if k < n {
			source = Source{Basis: Open, Spread: spreads[k], Weak: e.blurs[k] > 0.5}
		}
		for j, row := range doubts {
			if k >= n {
				row[k] = math.Inf(1)
			} else if dyes && k >= fixed && j < n && j != k {
				row[k] = 2 * e.depths[j][k] / math.Sqrt(1+e.rich[k]/200) / (1 + math.Pow(e.toward[j][k]/2.5, 6))
			}
		}
		switch {
		case k < fixed:
			source.Basis, source.Spread = Given, 0
		case k < n && byDetail:
			source.Basis = Detail
		case k < n && dyes && square && leaksSure(columns, doubts, k), k < n && !(dyes && square) && e.hold(k) >= abruptContrast:
			source.Basis = Faces
		}
		r.Sources = append(r.Sources, source)
	}
	if positive && square && (dyes || n < len(columns)) {
		expectLeaks(columns, doubts)
	}
	if positive && !f.firm() && f.space.misfit == 0 {
		for _, k := range snapToZeros(columns[:n], fixed) {
			r.Sources[k].Basis = Zeros
		}
	}
	for k, column := range columns[fixed:] {
		if tolerance := 0.03; positive {
			if dyes || r.Sources[fixed+k].Basis <= Open {
				tolerance = math.Inf(1)
			}
			dropNegatives(column, tolerance)
		}
		r.Columns = append(r.Columns, column)
	}
	r.Outside = e.outside
}

// positive reports whether no channel falls below its offset by more than noise.
func (f *fit) positive() bool {
	constant, _ := f.binNoise(f.offset)
	for c, row := range f.gathered.bins {
		low, high := kernel.Range(row)
		if low < 0 && samples.Quantile(row, 0.01) < -min(4*math.Sqrt(constant[c]), 0.3*high)-0.02*high && math.Abs(low) > 0.05*f.brightest() {
			return false
		}
	}
	return true
}

func (f *fit) brightest() (most float64) {
	for _, row := range f.gathered.bins {
		_, high := kernel.Range(row)
		most = max(most, high)
	}
	return most
}

// refitFaces returns the faces that the points in some stretches of the data give.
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
func (f *fit) spreads(columns samples.Matrix, refit func(keep func(float64) bool) samples.Matrix, rng *rand.Rand) []float64 {
	const stretches, refits = 32, 4
	spreads := make([]float64, len(columns))
	var order []int
	for i := range refits {
		if i%2 == 0 {
			order = rng.Perm(stretches)
		}
		angles := slices.Repeat([]float64{90}, len(columns))
		if faces := refit(func(place float64) bool { return order[int(place*stretches)]%2 == i%2 }); faces != nil {
			again := f.ungained(times((&shape{faces: faces}).columns(), f.space.lift))
			if kernel.Finite(slices.Concat(again...)) {
				angles, _ = metric.Angles(linalg.Dense(columns).T(), linalg.Dense(again).T())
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
