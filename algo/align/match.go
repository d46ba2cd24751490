package align

import (
	"math"

	"unblend/algo/internal/kernel"
)

const (
	// laplacianReach is how many pixels the blurred Laplacian reaches. Measuring its size nearby reaches as far again.
	laplacianReach = 3
	detailMargin   = 2 * laplacianReach
)

// matcher finds the detail of tiles. It keeps its buffers from one to the next, since allocating them would take longer than the work.
type matcher struct {
	resampler
	values, powers, spare []float64
}

// patch is the detail of a tile and of radius pixels around it, row by row.
type patch struct {
	values       []float64
	side, radius int
}

// span is the length of the patch's rows.
func (p patch) span() int { return p.side + 2*p.radius }

// crop copies into dst as many rows of the tile's width as it holds, after a move of x and y within the radius, and returns it.
func (p patch) crop(dst []float64, x, y int) []float64 {
	for row := range len(dst) / p.side {
		copy(dst[row*p.side:][:p.side], p.values[(p.radius+y+row)*p.span()+p.radius+x:])
	}
	return dst
}

// tile returns the tile alone.
func (p patch) tile() []float64 { return p.crop(make([]float64, p.side*p.side), 0, 0) }

// detail returns the Laplacian of p, slightly blurred against noise, about a tile and after the transform t.
// It is divided by its own size nearby, so that a faint copy of one channel counts as much as the bright structures of
// another. It is 0 where p has no values.
func (m *matcher) detail(p picture, t Transform, at tile, radius int) patch {
	// Detail with less than faintest of the tile's mean power is left faint: it may be only rounding.
	const faintest = 1e-3
	margin := radius + detailMargin
	span := at.side + 2*margin
	m.values, m.powers, m.spare = resized(m.values, span*span), resized(m.powers, span*span), resized(m.spare, span*span)
	values := m.values
	for y := range span {
		m.read(p, t, at.left-margin, at.top-margin+y, values[y*span:][:span])
	}
	m.blur(values, 1, span)
	m.addNeighbours(values, -0.25, 2, 2*span)
	// The first and the last rows lack neighbours, so the level of the picture is left in them.
	clear(values[:laplacianReach*span])
	clear(values[len(values)-laplacianReach*span:])
	replaceMissing(values, func(int) float64 { return 0 })
	kernel.Product(m.powers, values, values)
	m.blur(m.powers, 1, 2, span, 2*span)
	floor := faintest*kernel.Mean(m.powers) + math.SmallestNonzeroFloat64
	inner := at.side + 2*radius
	detail := patch{make([]float64, inner*inner), at.side, radius}
	for y := range inner {
		row, first := detail.values[y*inner:][:inner], (y+detailMargin)*span+detailMargin
		copy(row, values[first:])
		kernel.DivideByRoot(row, m.powers[first:], floor)
	}
	return detail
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

// correlate compares the tile of p with each displacement of moving's.
func (p patch) correlate(moving patch) correlations {
	pattern, c := p.tile(), newCorrelations(p.radius)
	scale := float64(p.span()) / float64(p.side) / math.Sqrt(kernel.Dot(pattern, pattern)*kernel.Dot(moving.values, moving.values))
	if !(scale < math.Inf(1)) {
		return c
	}
	// In a strip as wide as the tile, each move down is one long product.
	strip, moves := make([]float64, p.span()*p.side), 2*p.radius+1
	for x := range moves {
		moving.crop(strip, x-p.radius, -p.radius)
		for y := range moves {
			c.values[y*moves+x] = scale * kernel.Dot(pattern, strip[y*p.side:])
		}
	}
	return c
}

// correlateAll compares each tile of fixed with moving, about the place where t takes it.
func (m *matcher) correlateAll(fixed, moving picture, t Transform, tiles []tile, radius int) (all []correlations) {
	for _, at := range tiles {
		all = append(all, m.detail(fixed, Identity, at, radius).correlate(m.detail(moving, t, at, radius)))
	}
	return all
}
