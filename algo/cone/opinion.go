package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// How the detail's cone may differ from the fitted one. All are shares of a source's mean amount.
const (
	deepestCut = 0.25 // how far it may cut into the points
	pileLeft   = 0.25 // how far it may move a face from a pile
	agreement  = 0.03 // within this the two agree, and the fit to the faces is the more precise
)

// widestGap returns how far the detail's cone may stay from the points, and whether the detail is plainly independent.
// Sources that exclude one another also widen that cone, but on every side, and they leave their steps related.
// Samples are held to the middle gap, because fractions with a fixed sum can pass for independent.
func (d detail) widestGap(faces samples.Matrix, gaps []float64) (gap float64, plain bool) {
	if d.noise == nil {
		return 0.5, false
	}
	switch dependence := d.dependence(faces); {
	case dependence < 0.1:
		return 0.9, true
	case dependence < 0.2 && slices.Min(gaps) < 0.1:
		return 0.5, false
	}
	return 0.3, false
}

// secondOpinion returns the detail's cone if it is the better one, and otherwise nil. Faces that rest on no pile lie
// too far in, never too far out. So the detail's cone must be the wider, and yet come near the points on every side.
//
// On paper it may be the narrower: what shows through darkens the paper, and cannot darken black ink.
func (c *cloud) secondOpinion(fit *placed, d detail, paper bool, rng *rand.Rand) *shape {
	faces := d.separate(fit.faces, fit.last.fixed, rng)
	if faces == nil {
		return nil
	}
	other := &shape{c.atUnitMeans(faces), fit.piles, fit.noise, fit.misfit}
	gaps, noisiest := c.examine(other).gaps, min(slices.Min(fit.gaps), 0)
	widest, plain := d.widestGap(faces, gaps)
	if !(slices.Min(gaps) > noisiest-deepestCut && slices.Max(gaps) < widest) || (fit.firm() && !plain) {
		return nil
	}
	// blend takes the detail's amounts to the fit's.
	blend, apart := times(c.atUnitMeans(fit.faces), other.columns().Transposed()), 0.0
	for j, row := range blend {
		distance := math.Abs(slices.Max(row)-1) - slices.Max(row)
		for _, v := range row {
			distance += math.Abs(v)
		}
		if !paper && !plain && fit.piled(j) && distance > pileLeft {
			return nil
		}
		apart = max(apart, distance)
	}
	if paper && apart >= agreement {
		return other
	}
	// A hull also holds the noise, so it is too wide by a little.
	allowance := 0.08 * fit.last.slack * float64(len(faces))
	if _, widening := inverse(blend); apart < agreement || widening < -allowance {
		return nil
	}
	outward := combine(slices.Repeat([]float64{1}, len(faces)-fit.last.fixed), other.faces[fit.last.fixed:])
	for j, gap := range gaps {
		kernel.AddScaled(other.faces[j], outward, 0.7*max(noisiest-gap, 0)/float64(len(faces)))
	}
	return other
}

// atUnitMeans returns the faces, scaled so that the points' mean amounts are 1.
func (c *cloud) atUnitMeans(faces samples.Matrix) samples.Matrix {
	faces = samples.ReadAll(faces)
	for j, mean := range apply(faces, c.mean()) {
		kernel.Affine(faces[j], faces[j], 1/mean, 0)
	}
	return faces
}
