package kernel

import "unblend/algo/internal/vec"

// WeightedSquares sets dst[t] = Σₖ weights[k]·x[k][t]².
func WeightedSquares(dst, weights []float64, x [][]float64) {
	clear(dst)
	for k := 0; k < len(x); k += 4 {
		var w [4]float64
		copy(w[:], weights[k:])
		panel := panelOf(x, k, 0, len(dst))
		addSquares(vec.Quads(dst), &panel, &w)
	}
	for t := len(dst) &^ 3; t < len(dst); t++ {
		for k, row := range x {
			dst[t] += row[t] * row[t] * weights[k]
		}
	}
}

func addSquares(dst []vec.Quad, x *panel, w *[4]float64) {
	x0, x1, x2, x3 := x[0][:len(dst)], x[1][:len(dst)], x[2][:len(dst)], x[3][:len(dst)]
	w0, w1, w2, w3 := vec.Splat(w[0]), vec.Splat(w[1]), vec.Splat(w[2]), vec.Splat(w[3])
	for i := range dst {
		a, b, c, d := vec.Load(&x0[i][0]), vec.Load(&x1[i][0]), vec.Load(&x2[i][0]), vec.Load(&x3[i][0])
		a.Mul(a).Mul(w0).Add(b.Mul(b).Mul(w1)).Add(c.Mul(c).Mul(w2)).Add(d.Mul(d).Mul(w3)).Add(vec.Load(&dst[i][0])).StoreArray(&dst[i][0])
		a, b, c, d = vec.Load(&x0[i][1]), vec.Load(&x1[i][1]), vec.Load(&x2[i][1]), vec.Load(&x3[i][1])
		a.Mul(a).Mul(w0).Add(b.Mul(b).Mul(w1)).Add(c.Mul(c).Mul(w2)).Add(d.Mul(d).Mul(w3)).Add(vec.Load(&dst[i][1])).StoreArray(&dst[i][1])
	}
}

// Exceeds reports whether any value of x is below low or above high. NaN is neither.
func Exceeds(x []float64, low, high float64) bool {
	tiles := vec.Tiles(x)
	l, h := vec.Splat(low), vec.Splat(high)
	var found vec.U64
	for i := range tiles {
		p := &tiles[i]
		a, b, c, d := vec.Load(&p[0]), vec.Load(&p[1]), vec.Load(&p[2]), vec.Load(&p[3])
		below := vec.Bits(a.Less(l)).Or(vec.Bits(b.Less(l))).Or(vec.Bits(c.Less(l)).Or(vec.Bits(d.Less(l))))
		above := vec.Bits(a.Greater(h)).Or(vec.Bits(b.Greater(h))).Or(vec.Bits(c.Greater(h)).Or(vec.Bits(d.Greater(h))))
		found = found.Or(below.Or(above))
	}
	for _, v := range x[len(tiles)*vec.TileLen:] {
		if v < low || v > high {
			return true
		}
	}
	// A lane of all ones is NaN.
	return vec.Total(found.BitsToFloat64()) != 0
}

// AppendBelow appends to places every t with x[t] < limit. It is fast where those are few.
func AppendBelow(places []int, x []float64, limit float64) []int {
	tiles := vec.Tiles(x)
	for i := nextBelow(tiles, 0, limit); ; i = nextBelow(tiles, i+1, limit) {
		from := i * vec.TileLen
		for t, v := range x[from:min(from+vec.TileLen, len(x))] {
			if v < limit {
				places = append(places, from+t)
			}
		}
		if i == len(tiles) {
			return places
		}
	}
}

// nextBelow returns the first tile from start on with a value below limit, or the number of tiles.
func nextBelow(tiles []vec.Tile, start int, limit float64) int {
	l := vec.Splat(limit)
	for i := uint(start); i < uint(len(tiles)); i++ {
		p := &tiles[i]
		first := vec.Bits(vec.Load(&p[0]).Less(l)).Or(vec.Bits(vec.Load(&p[1]).Less(l)))
		second := vec.Bits(vec.Load(&p[2]).Less(l)).Or(vec.Bits(vec.Load(&p[3]).Less(l)))
		// A lane of all ones is NaN.
		if vec.Total(first.Or(second).BitsToFloat64()) != 0 {
			return int(i)
		}
	}
	return len(tiles)
}
