package purepixel

import (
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
	// widest is channels × few, and spreads has the squared tangent of each one's angle.
	widest  samples.Matrix
	spreads []float64
	// spread is a squared tangent that no other sample exceeds.
	spread float64
}

const (
	// cornerSlack is about how much the corners' angles differ because the whitening comes from a subsample.
	cornerSlack = 0.07
	// At least keptPerSource samples are kept for each source, and keptBesides more, so that every corner is among them.
	keptPerSource, keptBesides = 4, 32
	// maxCrowdValues bounds the values that are kept of the samples that crowd near one corner.
	maxCrowdValues = 1 << 16
	// Spreads within the share tiedSpread of each other differ only by rounding. Of such samples, maxTied are kept.
	tiedSpread, maxTied = 1e-9, 32
)

// findOutermost reads x once. If some samples lie behind the axis, it returns a few of those instead.
func findOutermost(x samples.Reader, whitener *mat.Dense, axis []float64) (o outermost, behind [][]float64) {
	n := len(axis)
	channels, count := x.Dims()
	frame := completeBasis(axis)
	inChannels := linalg.Mul(linalg.Dense(frame), linalg.Rows(whitener))
	o = outermost{axis: frame[0], widest: make(samples.Matrix, channels)}
	// With few sources, many samples crowd near the widest corner, and would push the other corners out.
	crowd := int(float64(count) * math.Pow(cornerSlack, float64(n-1)))
	keep := keptPerSource*n + keptBesides + min(crowd, maxCrowdValues/channels)
	weights, slack := slices.Repeat([]float64{-1}, n), make([]float64, samples.BlockLen(x))
	var places []int
	for block, turned := range project(x, inChannels) {
		along := turned[0]
		places = kernel.AppendBelow(places[:0], along, 0)
		if len(places) > 0 {
			return o, samplesBehind(x, inChannels[0], keep)
		}
		// The slack, spread·along² − across², is negative for a sample beyond the cone so far.
		weights[0] = o.spread
		kernel.WeightedSquares(slack[:len(along)], weights, turned)
		places = kernel.AppendBelow(places[:0], slack[:len(along)], 0)
		for _, t := range places {
			spread := weights[0] - slack[t]/(along[t]*along[t])
			if spread > o.spread {
				for c, row := range block {
					o.widest[c] = append(o.widest[c], row[t])
				}
				o.spreads = append(o.spreads, spread)
				if len(o.spreads) > 2*keep {
					o.prune(keep)
				}
			}
		}
	}
	o.prune(keep)
	return o, nil
}

// samplesBehind returns up to limit samples of x with a negative projection on direction: the lowest of a block each.
func samplesBehind(x samples.Reader, direction []float64, limit int) (behind [][]float64) {
	for block, projections := range project(x, [][]float64{direction}) {
		lowest, _ := kernel.Range(projections[0])
		if lowest < 0 {
			behind = append(behind, block.Column(slices.Index(projections[0], lowest)))
		}
		if len(behind) == limit {
			break
		}
	}
	return behind
}

// prune raises spread until about keep samples exceed it, and drops the rest. Of tied samples it keeps a few.
func (o *outermost) prune(keep int) {
	if len(o.spreads) <= keep {
		return
	}
	threshold := samples.Quantile(o.spreads, 1-float64(keep)/float64(len(o.spreads)))
	o.spread = max(o.spread, threshold*(1+tiedSpread))
	kept, tied := 0, 0
	for t, spread := range o.spreads {
		if spread < threshold {
			continue
		}
		if spread <= o.spread {
			tied++
			if tied > maxTied {
				continue
			}
		}
		for _, row := range o.widest {
			row[kept] = row[t]
		}
		o.spreads[kept] = spread
		kept++
	}
	o.spreads = o.spreads[:kept]
	for c, row := range o.widest {
		o.widest[c] = row[:kept]
	}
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

// withSubsample returns the subsample followed by the outermost.
func (o outermost) withSubsample(subsample samples.Matrix) samples.Matrix {
	both := make(samples.Matrix, len(subsample))
	for c, row := range subsample {
		both[c] = slices.Concat(row, o.widest[c])
	}
	return both
}

// corners returns some whitened samples that are certain to be corners of the convex hull of all the mapped samples.
// Each lies farther in its own direction than any other that was kept, and those that were left out are nearer to the axis.
func (o outermost) corners(whitener *mat.Dense) samples.Matrix {
	mapped := linalg.Mul(whitener, o.widest)
	mapToPlane(mapped, o.axis)
	var places []int
	for t := range min(len(o.spreads), keptPerSource*len(mapped)+keptBesides) {
		projections := linalg.Combine(mapped.Column(t), mapped)
		_, farthest := kernel.Range(projections)
		if projections[t] == farthest {
			places = append(places, t)
		}
	}
	return mapped.Gather(places)
}

// confirms reports whether no sample that was left out can hold more of any source than that source's
// vertex does, which makes the vertices extreme in all the data. unmixing inverts the whitened vertices.
func (o outermost) confirms(vertices samples.Matrix, unmixing *mat.Dense) bool {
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
