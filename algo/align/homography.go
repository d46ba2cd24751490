package align

import (
	"math"
	"slices"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// Pictures are halved until their longer side is at most coarsestSide. There they are searched for a shift of up to
	// coarsestRadius pixels, which is over a tenth of that side.
	coarsestSide   = 128
	coarsestRadius = 16
	// Each scale is matched in up to gridSide² tiles of tileSide pixels, or of coarseTileSide where few would fit.
	gridSide       = 8
	tileSide       = 40
	coarseTileSide = 20
	// A tile is searched within tileRadius pixels of where the transform so far takes it.
	tileRadius = 4
	// A tile agrees with a transform if it lies within tileTolerance pixels of it. leastAgreeing of the tiles that have
	// any detail must, and at least fewestTiles: any four fit a homography.
	tileTolerance = 0.75
	leastAgreeing = 0.3
	fewestTiles   = 8
)

// Homographies returns a transform for each channel of the image d, which brings the given channels onto the grid of
// the first of them. One that does not match the first stays where it is. So does one that would move by less than least pixels.
// flatbed says that the channels are likely to differ by only a shift and a turn.
func Homographies(d samples.Data, channels []int, least float64, flatbed bool) []Transform {
	all, _ := d.Samples.Dims()
	transforms := slices.Repeat([]Transform{Identity}, all)
	if min(d.Width(), d.Height()) < leastSide {
		return transforms
	}
	fixed := pyramidOf(middlePlane(d, channels[0]))
	for _, c := range channels[1:] {
		t := homography(fixed, pyramidOf(middlePlane(d, c)), flatbed)
		if t.Farthest(d.Width(), d.Height()) >= least {
			transforms[c] = t
		}
	}
	return transforms
}

// pyramidOf returns p at every scale, the coarsest first.
func pyramidOf(p picture) []picture {
	if max(p.width, p.height) <= coarsestSide || min(p.width, p.height) < 2*leastSide {
		return []picture{p}
	}
	return append(pyramidOf(p.halved()), p)
}

// homography returns the transform from one pyramid to the other, or Identity if they do not match.
func homography(fixed, moving []picture, flatbed bool) Transform {
	// Faint detail, such as show-through, may be lost at the coarsest scale, so the next is searched widely too.
	const wideLevels = 2
	t, sure := Identity, false
	for level, p := range fixed {
		tiles := p.grid(tileSide, gridSide)
		if min(p.width, p.height) < gridSide/2*tileSide {
			tiles = p.grid(coarseTileSide, gridSide)
		}
		if level > 0 {
			t = fromHalved.After(t).After(fromHalved.Inverse())
		}
		if !sure && level < wideLevels {
			start := agreed(new(matcher).correlateAll(p, moving[level], Identity, tiles, coarsestRadius<<level), math.Inf(1))
			t = Shift(start.x, start.y)
		}
		t, sure = refined(p, moving[level], t, tiles)
		if level < wideLevels {
			// The first transform is only a shift, under which the outer tiles of a turned picture match poorly.
			t, sure = refined(p, moving[level], t, tiles)
		}
	}
	if !sure {
		return Identity
	}
	return polished(fixed[len(fixed)-1], moving[len(moving)-1], t, flatbed)
}

// refined returns t after the small homography that best moves the tiles as they match, and whether enough agree with it.
func refined(fixed, moving picture, t Transform, tiles []tile) (Transform, bool) {
	frame := frameOf(fixed)
	var equations samples.Matrix
	var moves, strengths []float64
	detailed := 0
	for i, c := range new(matcher).correlateAll(fixed, moving, t, tiles, tileRadius) {
		if c.values[0] != 0 {
			detailed++
		}
		found := c.best()
		if found.correlation > leastCorrelation {
			equations = append(equations, frame.movesOf(tiles[i])...)
			moves, strengths = append(moves, found.x, found.y), append(strengths, found.correlation)
		}
	}
	if len(strengths) < fewestTiles {
		return t, false
	}
	step, agreeing := robustFit(equations.Transposed(), moves, strengths)
	return t.After(frame.step(step)), agreeing >= max(fewestTiles, leastAgreeing*float64(detailed))
}

// robustFit solves stepᵀ·design ≈ moves, which has two entries a tile, and counts the tiles that agree. It reweights
// by Geman and McClure's function at a shrinking scale, so that tiles which matched the wrong place drop out.
func robustFit(design samples.Matrix, moves, strengths []float64) (step []float64, agreeing float64) {
	// The scale falls by shrinkage a round, to leastScale pixels. The ridge keeps still what the tiles leave open.
	const rounds, shrinkage, leastScale, ridge = 20, 0.8, 0.25, 1e-4
	weights, fit, scale := make([]float64, len(moves)), make([]float64, len(moves)), float64(tileRadius)
	for range rounds {
		agreeing = 0
		for i, strength := range strengths {
			miss := math.Hypot(moves[2*i]-fit[2*i], moves[2*i+1]-fit[2*i+1])
			weight := strength / (1 + miss*miss/(scale*scale))
			weights[2*i], weights[2*i+1] = weight*weight, weight*weight
			if miss < tileTolerance {
				agreeing++
			}
		}
		step = linalg.Regress(design, moves, weights, ridge)
		fit, scale = linalg.Combine(step, design), max(shrinkage*scale, leastScale)
	}
	return step, agreeing
}
