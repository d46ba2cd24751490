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
	columns := make([]between, d.Width())
	for x := range columns {
		columns[x] = s.between(x, d.Width())
	}
	return &surface{Reader: d.Samples, Scale: s, width: d.Width(), height: d.Height(), columns: columns, grids: map[[2]int]samples.Matrix{}}
}

type surface struct {
	samples.Reader
	Scale
	width, height int
	columns       []between
	// line is the surface along one row of pixels, at the cells' centres.
	line []float64
	// grids holds the surface at the cells' centres, by channel and plane, once it has been asked for.
	grids map[[2]int]samples.Matrix
}

func (s *surface) Read(channel, start int, dst []float64) {
	for len(dst) > 0 {
		column, row := start%s.width, start/s.width
		part, grid := dst[:min(len(dst), s.width-column)], s.grid(channel, row/s.height)
		down, across := s.between(row%s.height, s.height), s.columns[column:][:len(part)]
		first, last := across[0].first, across[len(part)-1].second
		s.line = append(s.line[:0], grid[down.first][first:last+1]...)
		for i, below := range grid[down.second][first : last+1] {
			s.line[i] = blend(s.line[i], below, down.share)
		}
		line := s.line
		for i := range part {
			at := &across[i]
			part[i] = blend(line[at.first-first], line[at.second-first], at.share)
		}
		start, dst = start+len(part), dst[len(part):]
	}
}

// between holds the two cells whose centres lie around a pixel, and the second one's share in it.
type between struct {
	first, second int
	share         float64
}

// between places one pixel of a row or a column of the given length.
func (s Scale) between(pixel, length int) between {
	place := (float64(pixel)+0.5)/float64(s.Cell) - 0.5
	if place < 0 {
		return between{}
	}
	first := int(place)
	return between{first, min(first+1, cellsOver(length, s.Cell)-1), place - float64(first)}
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
	means := samples.NewMatrix(cellsOver(s.height, s.Cell), cellsOver(s.width, s.Cell))
	// Each column is summed over a row of cells first, which takes whole rows of pixels at a time.
	line, sums, missing := make([]float64, s.width), make([]float64, s.width), make([]float64, s.width)
	for i, row := range means {
		clear(sums)
		clear(missing)
		top, bottom := i*s.Cell, min((i+1)*s.Cell, s.height)
		for y := top; y < bottom; y++ {
			s.Reader.Read(channel, (plane*s.height+y)*s.width, line)
			zeroMissing(line, missing)
			kernel.AddScaled(sums, line, 1)
		}
		for j := range row {
			left, right := j*s.Cell, min((j+1)*s.Cell, s.width)
			row[j] = kernel.Sum(sums[left:right]) / (float64((right-left)*(bottom-top)) - kernel.Sum(missing[left:right]))
		}
	}
	return means
}

// zeroMissing replaces each missing value by zero, and adds one to its count.
func zeroMissing(values, counts []float64) {
	if kernel.Finite(values) {
		return
	}
	for x, v := range values {
		if !(math.Abs(v) <= math.MaxFloat64) {
			values[x] = 0
			counts[x]++
		}
	}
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
