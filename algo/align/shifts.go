package align

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// ShiftWindow is the side of the square, in the middle of the middle plane, on which shifts are measured.
	// web/lib/worker/separated.ts reads that many rows for it.
	ShiftWindow = 1024
	// Of the halved picture's tiles of shiftTileSide pixels, those with the most contrast are matched. A faint leak
	// takes shiftTiles to show. Many channels have many pairs, which share sharedTiles, but have at least half as many.
	shiftTileSide = 24
	shiftTiles    = 32
	sharedTiles   = 192
	// leastSide is the smallest picture that has enough detail to be matched.
	leastSide = 24
	// leastCorrelation is more than the coarse detail of unrelated channels reaches.
	leastCorrelation = 0.04
	// Among more than fewChannels, each is matched only with the next.
	fewChannels = 8
)

// view is one channel at two scales, with the contrast of each tile of the coarser.
type view struct {
	fine, coarse picture
	tiles        []tile
	contrasts    []float64
	// details are those of the tiles that have been matched, since a channel is matched with several others.
	details map[tile]patch
}

func (v view) coarseDetail(m *matcher, at tile, radius int) patch {
	if v.details[at].values == nil {
		v.details[at] = m.detail(v.coarse, Identity, at, radius)
	}
	return v.details[at]
}

func newView(d samples.Data, channel int) view {
	p := middlePlane(d, channel)
	width, height := min(p.width, ShiftWindow), min(p.height, ShiftWindow)
	p.start += (p.height-height)/2*p.stride + (p.width-width)/2
	p.width, p.height = width, height
	v := view{fine: p, coarse: p.halved(), details: map[tile]patch{}}
	v.tiles = v.coarse.grid(shiftTileSide, ShiftWindow)
	pixels := make([]float64, v.tiles[0].side*v.tiles[0].side)
	for _, at := range v.tiles {
		for y := range at.side {
			v.coarse.read(at.left, at.top+y, pixels[y*at.side:][:at.side])
		}
		contrast := 0.0
		present := samples.Present(samples.Matrix{pixels})[0]
		if len(present) > 1 {
			contrast = kernel.Variance(present)
		}
		v.contrasts = append(v.contrasts, contrast)
	}
	return v
}

// shiftBetween returns the shift, of up to about reach pixels, from fixed to moving, as it shows in that many tiles.
// One that is clearly less than least is only rough.
func (m *matcher) shiftBetween(fixed, moving view, tiles, reach int, least float64) match {
	// Coarse detail shows dyes that avoid each other as much as a leak, which moves its match by a few pixels. The
	// search on whole pixels covers that error.
	const coarseTolerance, fineRadius = 3, 5
	// Either channel may hold the copy of the other, so each chooses half of the tiles.
	contrasts := [2][]float64{slices.Clone(fixed.contrasts), slices.Clone(moving.contrasts)}
	coarseRadius := reach/2 + 1
	var coarse []correlations
	var fine []tile
	for k := range min(tiles, len(fixed.tiles)) {
		i := floats.MaxIdx(contrasts[k/2%2])
		at := fixed.tiles[i]
		coarse = append(coarse, fixed.coarseDetail(m, at, coarseRadius).correlate(moving.coarseDetail(m, at, coarseRadius)))
		fine = append(fine, tile{2 * at.left, 2 * at.top, 2 * at.side})
		contrasts[0][i], contrasts[1][i] = -1, -1
	}
	rough := agreed(coarse, coarseTolerance)
	if rough.correlation < leastCorrelation {
		// Such dyes may hide a leak altogether, so a small shift is still looked for.
		rough = match{}
	} else if 2*math.Hypot(rough.x, rough.y) < least/2 {
		return match{2 * rough.x, 2 * rough.y, rough.correlation}
	}
	x, y := math.Round(2*rough.x), math.Round(2*rough.y)
	for i, at := range fine {
		// A tile that overhangs an edge would match best at the shift that brings most of it inside.
		fine[i] = at.within(fixed.fine, int(x), int(y), fineRadius+laplacianReach)
	}
	found := sharpestPeak(m.correlateAll(fixed.fine, moving.fine, Shift(x, y), fine, fineRadius))
	if found.correlation == 0 {
		return match{}
	}
	return match{x + found.x, y + found.y, max(found.correlation, rough.correlation)}
}

// Shifts returns a transform for each channel of the image d, which brings the given channels onto the grid of the
// first of them. Each is tied to the channel that it has the most detail in common with. One that matches none stays
// where it is. Channels that lie less than least pixels apart count as lying on one grid.
func Shifts(d samples.Data, channels []int, reach int, least float64) []Transform {
	all, _ := d.Samples.Dims()
	transforms := slices.Repeat([]Transform{Identity}, all)
	if min(d.Width(), d.Height()) < leastSide {
		return transforms
	}
	// Prim's algorithm: ties[i] is the best match of channel i with any that has been placed, and from[i] is that one.
	ties, from, placed := make([]match, len(channels)), make([]int, len(channels)), make([]bool, len(channels))
	pairs := max(len(channels)*(len(channels)-1)/2, 1)
	tiles := min(max(sharedTiles/pairs, shiftTiles/2), shiftTiles)
	var m matcher
	views := map[int]view{}
	viewOf := func(i int) view {
		if views[i].tiles == nil {
			views[i] = newView(d, channels[i])
		}
		return views[i]
	}
	for range channels {
		next := slices.Index(placed, false)
		for i, tie := range ties {
			if !placed[i] && tie.correlation > ties[next].correlation {
				next = i
			}
		}
		placed[next] = true
		if ties[next].correlation > 0 {
			t := Shift(ties[next].x, ties[next].y).After(transforms[channels[from[next]]])
			near := slices.IndexFunc(transforms, func(other Transform) bool { return math.Hypot(t[2]-other[2], t[5]-other[5]) < least })
			if near >= 0 {
				t = transforms[near]
			}
			transforms[channels[next]] = t
		}
		for i := range channels {
			if placed[i] || (len(channels) > fewChannels && i != next+1) {
				continue
			}
			tie := m.shiftBetween(viewOf(next), viewOf(i), tiles, reach, least)
			if tie.correlation > ties[i].correlation {
				ties[i], from[i] = tie, next
			}
		}
		delete(views, next)
	}
	return transforms
}

// Halfway returns the shifts moved together by less than half a pixel, so that all are as near to whole pixels as they
// can be. Resampling then blurs the channels little, and alike.
func Halfway(shifts []Transform) (moved []Transform) {
	var least, most [2]float64
	for _, t := range shifts {
		for axis, v := range [2]float64{t[2], t[5]} {
			least[axis], most[axis] = min(least[axis], v-math.Round(v)), max(most[axis], v-math.Round(v))
		}
	}
	for _, t := range shifts {
		moved = append(moved, t.After(Shift(-(least[0]+most[0])/2, -(least[1]+most[1])/2)))
	}
	return moved
}
