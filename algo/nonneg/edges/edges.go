// Package edges separates pictures that are nowhere zero, by the independence of their edges.
//
// Pictures that are much alike as a whole, such as faces or the two sides of a page, still have their edges in
// different places. Their second differences hold no offset and no shading, and are sparse. Each is measured twice, as
// d and d′, on alternate lines of pixels, so that the two share their edges and not their noise. The fit solves
//
//	E[ψ(dⱼ)·d′ₖ] = 0   for all sources j ≠ k,   ψ(d) = d/(w² + d²)
//
// These are the likelihood equations of ICA under a Cauchy prior (Pham and Garat 1997) in a high-pass band (Cichocki
// and Georgiev 2003), with d′ as an instrumental variable. ψ ignores large differences, so edges that two sources
// share count for little.
package edges

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

const (
	// fewestPerSource is how many differences place a source.
	fewestPerSource = 100
	// The differences are between the smallest bins, up to widestBin a side, in which noise has under mostNoise of
	// every source's power. Finer edges are less often shared.
	widestBin = 8
	mostNoise = 0.85
	// Shots that the sources do not wholly explain are seldom aligned to a pixel, so their bins are at least this wide.
	misalignedBin = 4
	// Edges are unrelated if their sizes correlate by less than mostShared. Aligned faces stay below it. Layers that
	// are one picture twice over, and materials that meet at their edges, do not.
	mostShared = 0.4
	// Textures such as stripes have no sparse edges, and come out as differences of the pictures. That shows in more
	// than mostNegative of the signal having a negative source.
	mostNegative = 0.003
)

// Fit returns the columns that make the sources' edges independent, starting from the given ones. blur is the side of
// the smallest bins that mix linearly. The estimate holds if edges that it was not fitted on are nearly unrelated, and
// the sources are nonnegative. It is nil if the equations have no solution near the start.
func Fit(p nonneg.Problem, start samples.Matrix, blur int) (*nonneg.Estimate, error) {
	subspace, err := nonneg.NewSubspace(p)
	if err != nil || !p.Survey.Ordered || p.Sources < 2 || len(subspace.Placeholders) > 0 {
		return nil, err
	}
	first, logDet := linalg.Inverse(linalg.Cross(subspace.Project, start))
	if math.IsInf(logDet, -1) {
		return nil, nil
	}
	if subspace.Varies() {
		blur = max(blur, misalignedBin)
	}
	var all differences
	var unmixing samples.Matrix
	for side, d := range scales(p, linalg.ScaleColumns(subspace.Project, p.Survey.Gains)) {
		if d.len() < fewestPerSource*p.Sources {
			break
		}
		if side < widestBin && (side < blur || d.noiseShare(first) > mostNoise) {
			continue
		}
		all = d
		unmixing, _ = d.where(training).solve(first, len(p.Known))
		if unmixing != nil && d.noiseShare(unmixing) <= mostNoise {
			break
		}
	}
	if unmixing == nil {
		return nil, nil
	}
	shared := all.where(func(t, count int) bool { return !training(t, count) }).sharing(unmixing)
	unmixing, converged := all.solve(unmixing, len(p.Known))
	if unmixing == nil {
		return nil, nil
	}
	// A source's sign is that of its mean.
	means := linalg.MulVec(linalg.Product(unmixing, subspace.Project), linalg.MulVec(p.Bins.Values, p.Bins.Weights))
	for j := len(p.Known); j < len(means); j++ {
		kernel.Affine(unmixing[j], unmixing[j], math.Copysign(1, means[j]), 0)
	}
	refits := nonneg.Refits(p.Rand, func(inHalf func(t, count int) bool) samples.Matrix {
		moved, _ := all.where(func(t, count int) bool { return training(t, count) && inHalf(t, count) }).solve(unmixing, len(p.Known))
		if moved == nil {
			return nil
		}
		return subspace.Columns(moved)
	})
	e := &nonneg.Estimate{Columns: subspace.Columns(unmixing), Refits: refits, Converged: converged}
	if nonneg.Unmixing(e.Columns) == nil {
		return nil, nil
	}
	diagnosis, err := nonneg.Diagnose(p.Bins, e.Columns, nil)
	e.Holds = converged && shared < mostShared && diagnosis.Negative < mostNegative
	if p.NonnegativeMixing {
		e.Holds = e.Holds && nonneg.NegativeShare(slices.Concat(e.Columns[len(p.Known):]...)) < mostNegative
		e.Columns = nonneg.Project(e.Columns, len(p.Known))
	}
	return e, err
}

// training picks a third of the differences, in both directions.
func training(t, _ int) bool { return t%3 == 0 }
