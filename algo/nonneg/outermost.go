package nonneg

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// outermost holds the whitened samples that make the widest angles with an axis. Where pure samples are rare
// they are among these, so one read of the data finds them all, whatever the number of sources.
type outermost struct {
	// axis has unit length.
	axis []float64
	// widest is in order of falling spread.
	widest []record
	// spread is the squared tangent of an angle that no other sample exceeds. It is +Inf if some lie behind the axis.
	spread float64
}

func findOutermost(x samples.Reader, whitener *mat.Dense, axis []float64) outermost {
	n := len(axis)
	frame := completeBasis(axis)
	inChannels := linalg.Mul(linalg.Dense(frame), linalg.Rows(whitener))
	o := outermost{axis: frame[0]}
	keep := 4*n + 32
	weights, slack := slices.Repeat([]float64{-1}, n), make([]float64, samples.BlockLen(x))
	var places []int
	for block, turned := range project(x, inChannels) {
		along := turned[0]
		if places = kernel.AppendBelow(places[:0], along, 0); len(places) > 0 {
			return outermost{widest: append(o.widest, record{sample: block.Column(places[0])}), spread: math.Inf(1)}
		}
		// The slack, spread·along² − across², is negative for a sample beyond the cone so far.
		bar := o.spread
		weights[0] = bar
		kernel.WeightedSquares(slack[:len(along)], weights, turned)
		places = kernel.AppendBelow(places[:0], slack[:len(along)], 0)
		for _, t := range places {
			if spread := bar - slack[t]/(along[t]*along[t]); spread > o.spread {
				at, _ := slices.BinarySearchFunc(o.widest, spread, func(r record, v float64) int { return cmp.Compare(v, r.value) })
				o.widest = slices.Insert(o.widest, at, record{spread, block.Column(t)})
				if len(o.widest) > keep {
					// The margin keeps out samples that differ only by rounding.
					o.spread, o.widest = o.widest[keep].value*(1+1e-9), o.widest[:keep]
				}
			}
		}
	}
	return o
}

// completeBasis returns an orthonormal basis whose first vector is along v: a Householder reflection.
func completeBasis(v []float64) samples.Matrix {
	unit := linalg.OrthogonalTo(nil, v)
	normal := slices.Clone(unit)
	normal[0] += math.Copysign(1, unit[0])
	basis := samples.NewMatrix(len(v), len(v))
	for i, row := range basis {
		kernel.Affine(row, normal, -normal[i]/math.Abs(normal[0]), 0)
		row[i]++
	}
	basis[0] = unit
	return basis
}

func (o outermost) samples() [][]float64 {
	columns := make([][]float64, len(o.widest))
	for i, r := range o.widest {
		columns[i] = r.sample
	}
	return columns
}

// confirms reports whether no sample that was left out can hold more of any source than that source's
// vertex does, which makes the vertices extreme in all the data. unmixing inverts the whitened vertices.
func (o outermost) confirms(vertices samples.Matrix, unmixing *mat.Dense) bool {
	if math.IsInf(o.spread, 1) {
		return false
	}
	for j, row := range linalg.Rows(unmixing) {
		along := kernel.Dot(row, o.axis)
		across := math.Sqrt(max(kernel.Dot(row, row)-along*along, 0))
		// Both sides are amounts of source j in a sample whose projection on the axis is 1.
		if !(along+across*math.Sqrt(o.spread) < 1/kernel.Dot(vertices.Column(j), o.axis)) {
			return false
		}
	}
	return true
}
