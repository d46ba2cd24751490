package align

import (
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// picture is a rectangle in one channel. Its first pixel is sample start, and its rows are stride samples apart.
type picture struct {
	samples       samples.Reader
	channel       int
	start, stride int
	width, height int
}

// planeOf returns one plane of one channel of the image d.
func planeOf(d samples.Data, channel, plane int) picture {
	return picture{d.Samples, channel, plane * d.Width() * d.Height(), d.Width(), d.Width(), d.Height()}
}

// read fills dst with the pixels of row y from column x on. Beyond the picture, the nearest pixel is repeated.
func (p picture) read(x, y int, dst []float64) {
	row := p.start + min(max(y, 0), p.height-1)*p.stride
	from := min(max(-x, 0), len(dst)-1)
	to := max(min(p.width-x, len(dst)), from+1)
	p.samples.Read(p.channel, row+min(max(x+from, 0), p.width-1), dst[from:to])
	for i := range from {
		dst[i] = dst[from]
	}
	for i := to; i < len(dst); i++ {
		dst[i] = dst[to-1]
	}
}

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

// within returns the tile moved, and if need be shrunk, to lie margin pixels inside p both as it is and after a shift of x and y.
func (at tile) within(p picture, x, y, margin int) tile {
	left, top := margin+max(-x, 0), margin+max(-y, 0)
	right, bottom := p.width-margin-max(x, 0), p.height-margin-max(y, 0)
	side := max(min(at.side, right-left, bottom-top), 1)
	return tile{max(min(at.left, right-side), left), max(min(at.top, bottom-side), top), side}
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
