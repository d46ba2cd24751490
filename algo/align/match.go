package align

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// middlePlane returns the plane of one channel of the image d on which it is matched.
func middlePlane(d samples.Data, channel int) picture {
	_, count := d.Samples.Dims()
	return planeOf(d, channel, count/(d.Width()*d.Height())/2)
}

// halved returns the means of p's blocks of 2 × 2 pixels, in memory.
func (p picture) halved() picture {
	width, height := p.width/2, p.height/2
	half, lines := make([]float64, width*height), samples.NewMatrix(2, 2*width)
	for y := range height {
		p.read(0, 2*y, lines[0])
		p.read(0, 2*y+1, lines[1])
		kernel.AddScaled(lines[0], lines[1], 1)
		kernel.PairSums(half[y*width:][:width], lines[0], 0.25, 1)
	}
	return picture{samples.Matrix{half}, 0, 0, width, width, height}
}

// fromHalved takes a place in a halved picture to that in the whole one.
var fromHalved = Transform{2, 0, 0.5, 0, 2, 0.5, 0, 0, 1}

// tile is a square of the fixed picture.
type tile struct{ left, top, side int }

// detailMargin is how many pixels the filter of detail reaches.
const detailMargin = 6

// matcher compares tiles. It keeps its buffers from one to the next, since allocating them would take longer than the work.
type matcher struct {
	resampler
	fixed, moving, powers, spare []float64
}

// detail fills values with the Laplacian of p, slightly blurred against noise, in a tile and so much margin, after the transform t.
// It is divided by its own size nearby, so that a faint copy of one channel counts as much as the bright structures of
// another. It is 0 where p has no values.
func (m *matcher) detail(values []float64, p picture, t Transform, at tile, margin int) {
	// Detail with less than faintest of the tile's mean power is left faint: it may be only rounding.
	const faintest = 1e-3
	span := at.side + 2*margin
	for y := range span {
		m.read(p, t, at.left-margin, at.top-margin+y, values[y*span:][:span])
	}
	m.blur(values, 1, span)
	m.addNeighbours(values, -0.25, 2, 2*span)
	// The first and the last rows lack neighbours, so the level of the picture is left in them.
	clear(values[:detailMargin/2*span])
	clear(values[len(values)-detailMargin/2*span:])
	if !kernel.Finite(values) {
		for i, v := range values {
			if !(math.Abs(v) <= math.MaxFloat64) {
				values[i] = 0
			}
		}
	}
	kernel.Product(m.powers, values, values)
	m.blur(m.powers, 1, 2, span, 2*span)
	floor := faintest*kernel.Mean(m.powers) + math.SmallestNonzeroFloat64
	for i, power := range m.powers {
		values[i] /= math.Sqrt(power + floor)
	}
}

// blur passes the values through the filter (½, 1, ½) at each of the steps.
func (m *matcher) blur(values []float64, steps ...int) {
	for _, step := range steps {
		m.addNeighbours(values, 0.5, step)
	}
}

// addNeighbours adds to each value weight times those that lie the steps before and after it.
func (m *matcher) addNeighbours(values []float64, weight float64, steps ...int) {
	copy(m.spare, values)
	for _, step := range steps {
		kernel.AddScaled(values[step:], m.spare[:len(values)-step], weight)
		kernel.AddScaled(values[:len(values)-step], m.spare[step:], weight)
	}
}

// correlations holds one value for each displacement of up to radius pixels each way, row by row.
type correlations struct {
	radius int
	values []float64
}

func newCorrelations(radius int) correlations {
	return correlations{radius, make([]float64, (2*radius+1)*(2*radius+1))}
}

// readDetail fills m.fixed and m.moving with the detail of a tile, and of radius pixels around it. It returns the
// place of the tile's first pixel there, and the length of their rows.
func (m *matcher) readDetail(fixed, moving picture, t Transform, at tile, radius int) (first, span int) {
	margin := radius + detailMargin
	span = at.side + 2*margin
	if len(m.spare) != span*span {
		buffers := samples.NewMatrix(4, span*span)
		m.fixed, m.moving, m.powers, m.spare = buffers[0], buffers[1], buffers[2], buffers[3]
	}
	m.detail(m.fixed, fixed, Identity, at, margin)
	m.detail(m.moving, moving, t, at, margin)
	return margin*span + margin, span
}

// core copies a tile from the start of values into buffer, with zeros between its rows. One long product then covers them all.
func core(buffer, values []float64, at tile, span int) []float64 {
	buffer = buffer[:(at.side-1)*span+at.side]
	clear(buffer)
	for y := range at.side {
		copy(buffer[y*span:][:at.side], values[y*span:])
	}
	return buffer
}

// correlate compares a tile of fixed with moving, about the place where t takes it.
func (m *matcher) correlate(fixed, moving picture, t Transform, at tile, radius int) correlations {
	first, span := m.readDetail(fixed, moving, t, at, radius)
	pattern, power := core(m.spare, m.fixed[first:], at, span), 0.0
	searched := at.side + 2*radius
	for y := range searched {
		line := m.moving[(y+detailMargin)*span+detailMargin:][:searched]
		power += kernel.Dot(line, line)
	}
	c := newCorrelations(radius)
	scale := float64(searched) / float64(at.side) / math.Sqrt(kernel.Dot(pattern, pattern)*power)
	if !(scale < math.Inf(1)) {
		return c
	}
	for i := range c.values {
		x, y := c.displacement(i)
		c.values[i] = scale * kernel.Dot(pattern, m.moving[first+y*span+x:][:len(pattern)])
	}
	return c
}

func (c correlations) displacement(i int) (x, y int) {
	return i%(2*c.radius+1) - c.radius, i/(2*c.radius+1) - c.radius
}

// match is the displacement at which two pictures are most alike, and their correlation there. That is 0 if none was found.
type match struct{ x, y, correlation float64 }

// best returns the highest correlation, unless that lies at the rim and so may be beyond it.
func (c correlations) best() match {
	i := floats.MaxIdx(c.values)
	x, y := c.displacement(i)
	if max(x, -x, y, -y) == c.radius || !(c.values[i] > 0) {
		return match{}
	}
	top := func(step int) float64 {
		before, at, after := c.values[i-step], c.values[i], c.values[i+step]
		return (after - before) / (2 * (2*at - before - after))
	}
	return match{float64(x) + top(1), float64(y) + top(2*c.radius+1), c.values[i]}
}

// agreed returns the displacement of all the tiles together, if two halves of them give it within tolerance pixels.
// Unrelated pictures also match best somewhere, but not twice in the same place.
func agreed(fixed, moving picture, t Transform, tiles []tile, radius int, tolerance float64) match {
	var m matcher
	halves := [2]correlations{newCorrelations(radius), newCorrelations(radius)}
	for i, at := range tiles {
		kernel.AddScaled(halves[i%2].values, m.correlate(fixed, moving, t, at, radius).values, 1/float64(len(tiles)))
	}
	a, b := halves[0].best(), halves[1].best()
	if min(a.correlation, b.correlation) == 0 || math.Hypot(a.x-b.x, a.y-b.y) > tolerance {
		return match{}
	}
	kernel.AddScaled(halves[0].values, halves[1].values, 1)
	return halves[0].best()
}

// grid returns tiles of the given side, or less in a small picture, spread evenly over p with at most most of them each way.
func (p picture) grid(side, most int) (tiles []tile) {
	side = min(side, p.width/2, p.height/2)
	if side == 0 {
		return nil
	}
	across, down := min(p.width/side, most), min(p.height/side, most)
	for i := range across * down {
		tiles = append(tiles, tile{i % across * (p.width - side) / (across - 1), i / across * (p.height - side) / (down - 1), side})
	}
	return tiles
}
