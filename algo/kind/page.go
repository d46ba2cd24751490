package kind

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// detailGap is how many rows apart the values are whose difference is a page's detail. Such differences leave out
	// the paper's shading, and are the same in a mirror.
	detailGap = 3
	// mirrorRows is the most pairs of rows that are compared.
	mirrorRows = 256
	// leastMirrorGain is the share of the front's detail by which mirroring must improve the match. Unrelated
	// pictures differ by less than 0.01.
	leastMirrorGain = 0.02
)

// MatchInMirror reports whether d is two pictures that have more detail in common once one is mirrored, as the two
// sides of a page have when ink shows through.
func MatchInMirror(d samples.Data) bool {
	channels, count := d.Samples.Dims()
	if !d.Image || channels != 2 {
		return false
	}
	width := d.Width()
	rows := count/width - detailGap
	detail, below := samples.NewMatrix(2, width), samples.NewMatrix(2, width)
	var straight, mirrored, power float64
	for i := range min(rows, mirrorRows) {
		row := i * rows / min(rows, mirrorRows)
		samples.ReadBlock(d.Samples, row*width, detail)
		samples.ReadBlock(d.Samples, (row+detailGap)*width, below)
		for side, values := range detail {
			kernel.AddScaled(values, below[side], -1)
			for t, v := range values {
				if math.IsNaN(v) || math.IsInf(v, 0) {
					values[t] = 0
				}
			}
		}
		front, back := detail[0], detail[1]
		power += kernel.Dot(front, front)
		straight += kernel.Dot(front, back)
		slices.Reverse(back)
		mirrored += kernel.Dot(front, back)
	}
	return mirrored > straight+leastMirrorGain*power
}
