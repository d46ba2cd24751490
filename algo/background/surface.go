package background

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// The surface is found on the means of square cells, cellsAcross to an object's size. Those hold little noise, on
	// whose troughs it would otherwise rest. For that a cell has at least leastCell pixels a side.
	cellsAcross = 8
	leastCell   = 4
)

// Scale is the fineness of a surface.
type Scale struct {
	// Cell is the side of a cell, in pixels. The cells start at a plane's first row and column.
	Cell int
	// radius is how many cells a window reaches to either side of its middle one.
	radius int
}

// ScaleFor returns the scale of a surface that passes under objects of up to size pixels across.
func ScaleFor(size int) Scale {
	cell := max(leastCell, cellsOver(size, cellsAcross))
	return Scale{cell, cellsOver(size, 2*cell)}
}

// Reach returns how many pixels away the surface depends on the image: a window's radius for each of the three filters,
// and a cell each for the means and the interpolation.
func (s Scale) Reach() int { return (3*s.radius + 2) * s.Cell }

func cellsOver(length, cell int) int { return (length + cell - 1) / cell }

// Surface returns the smooth background of each plane of the image d. It is the grey-scale opening of the cells' means
// by a square window, which is what a top-hat filter subtracts, smoothed by that window and interpolated bilinearly.
func Surface(d samples.Data, s Scale) samples.Reader {
	return &surface{Reader: d.Samples, Scale: s, width: d.Width(), height: d.Height(), grids: map[[2]int]samples.Matrix{}}
}

type surface struct {
	samples.Reader
	Scale
	width, height int
	// grids holds the surface at the cells' centres, by channel and plane, once it has been asked for.
	grids map[[2]int]samples.Matrix
}

func (s *surface) Read(channel, start int, dst []float64) {
	for len(dst) > 0 {
		column, row := start%s.width, start/s.width
		part, grid := dst[:min(len(dst), s.width-column)], s.grid(channel, row/s.height)
		above, below, down := s.between(row%s.height, len(grid))
		upper, lower := grid[above], grid[below]
		for i := range part {
			left, right, across := s.between(column+i, len(upper))
			part[i] = blend(blend(upper[left], upper[right], across), blend(lower[left], lower[right], across), down)
		}
		start, dst = start+len(part), dst[len(part):]
	}
}

// between returns the two of so many cells whose centres lie around a pixel, and the second one's share in it.
func (s *surface) between(pixel, cells int) (first, second int, share float64) {
	place := (float64(pixel)+0.5)/float64(s.Cell) - 0.5
	if place < 0 {
		return 0, 0, 0
	}
	first = int(place)
	return first, min(first+1, cells-1), place - float64(first)
}

func blend(a, b, share float64) float64 { return a + share*(b-a) }

func (s *surface) grid(channel, plane int) samples.Matrix {
	key := [2]int{channel, plane}
	if s.grids[key] == nil {
		grid := s.cellMeans(channel, plane)
		for _, filter := range []func([]float64, int) []float64{movingLeast, movingGreatest, samples.MovingAverage} {
			grid = s.filterRows(s.filterRows(grid, filter).Transposed(), filter).Transposed()
		}
		s.grids[key] = grid
	}
	return s.grids[key]
}

// cellMeans returns the mean of the pixels that each cell has, or NaN if it has none.
func (s *surface) cellMeans(channel, plane int) samples.Matrix {
	down, across := cellsOver(s.height, s.Cell), cellsOver(s.width, s.Cell)
	means, counts, line := samples.NewMatrix(down, across), samples.NewMatrix(down, across), make([]float64, s.width)
	for y := range s.height {
		s.Reader.Read(channel, (plane*s.height+y)*s.width, line)
		sums, present := means[y/s.Cell], counts[y/s.Cell]
		for x, v := range line {
			if math.Abs(v) <= math.MaxFloat64 {
				sums[x/s.Cell] += v
				present[x/s.Cell]++
			}
		}
	}
	for y, row := range means {
		for x := range row {
			row[x] /= counts[y][x]
		}
	}
	return means
}

func (s *surface) filterRows(grid samples.Matrix, filter func(values []float64, radius int) []float64) samples.Matrix {
	for y, row := range grid {
		grid[y] = filter(row, s.radius)
	}
	return grid
}

func movingLeast(values []float64, radius int) []float64 {
	least, _ := movingRange(values, radius)
	return least
}

func movingGreatest(values []float64, radius int) []float64 {
	_, greatest := movingRange(values, radius)
	return greatest
}

// movingRange returns, for each value, the least and the greatest within radius places of it. They are NaN where all are missing.
func movingRange(values []float64, radius int) (least, greatest []float64) {
	least, greatest = make([]float64, len(values)), make([]float64, len(values))
	for t := range values {
		least[t], greatest[t] = kernel.Range(values[max(t-radius, 0):min(t+radius+1, len(values))])
		if least[t] > greatest[t] {
			least[t], greatest[t] = math.NaN(), math.NaN()
		}
	}
	return least, greatest
}
