package kernel

import (
	"math"

	"unblend/algo/internal/vec"
)

// AddWidened adds x to dst.
func AddWidened(dst []float64, x []float32) {
	xs := vec.Fours(x)
	ds := vec.Quads(dst)[:len(xs)]
	for i := range xs {
		p, d := &xs[i], &ds[i]
		d[0][0], d[0][1] = d[0][0]+float64(p[0]), d[0][1]+float64(p[1])
		d[1][0], d[1][1] = d[1][0]+float64(p[2]), d[1][1]+float64(p[3])
	}
	for i := len(x) &^ 3; i < len(x); i++ {
		dst[i] += float64(x[i])
	}
}

// LevelTable has an entry for every uint16, so that indexing it needs no bounds check.
type LevelTable = [math.MaxUint16 + 1]float64

// LookUp sets dst[i] = table[levels[i]].
func LookUp(dst []float64, table *LevelTable, levels []uint16) {
	ds := vec.Tiles(dst)
	ls := vec.LevelTiles(levels)[:len(ds)]
	for i := range ds {
		p, d := &ls[i], &ds[i]
		d[0][0], d[0][1] = table[p[0]], table[p[1]]
		d[1][0], d[1][1] = table[p[2]], table[p[3]]
		d[2][0], d[2][1] = table[p[4]], table[p[5]]
		d[3][0], d[3][1] = table[p[6]], table[p[7]]
	}
	for i := len(ds) * vec.TileLen; i < len(dst); i++ {
		dst[i] = table[levels[i]]
	}
}

// Between32 reports whether low < x[i] < high for every i, where low < 0 < high. NaN is not between them.
func Between32(x []float32, low, high float32) bool {
	// As signed integers, the bits of positive floats rise with their size, NaN last, and those of negative ones are
	// below zero. Flipping the sign bit turns that round.
	xs, sign := vec.Tiles32(x), vec.SplatInt32(math.MinInt32)
	var above, below vec.I32
	for i := range xs {
		p := &xs[i]
		a, b := vec.Bits32(vec.Load32(&p[0])), vec.Bits32(vec.Load32(&p[1]))
		c, d := vec.Bits32(vec.Load32(&p[2])), vec.Bits32(vec.Load32(&p[3]))
		above = above.Max(a.Max(b).Max(c.Max(d)))
		below = below.Max(a.Xor(sign).Max(b.Xor(sign)).Max(c.Xor(sign).Max(d.Xor(sign))))
	}
	var extremes [2][4]float32
	vec.FromBits32(above).StoreArray(&extremes[0])
	vec.FromBits32(below.Xor(sign)).StoreArray(&extremes[1])
	for _, values := range [...][]float32{extremes[0][:], extremes[1][:], x[len(xs)*vec.Tile32Len:]} {
		for _, v := range values {
			if !(low < v && v < high) {
				return false
			}
		}
	}
	return true
}
