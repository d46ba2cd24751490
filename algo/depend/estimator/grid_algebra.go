package estimator

import "unblend/algo/internal/kernel"

// eachLine yields the lines of the array nodes along the last axis, with their indices on the other axes.
func (g *grid) eachLine(nodes []float64, yield func(line []float64, index [2]int)) {
	width, height := g.width(), 1
	if len(g.axes) == 3 {
		height = g.axes[1].len()
	}
	for n := range len(nodes) / width {
		yield(nodes[n*width:(n+1)*width], [2]int{n / height, n % height})
	}
}

// sumOnto returns, in dst's memory, the sums of nodes along every axis but k.
func (g *grid) sumOnto(dst, nodes []float64, k int) []float64 {
	dst = zeroed(dst, g.axes[k].len())
	g.eachLine(nodes, func(line []float64, index [2]int) {
		if k == len(g.axes)-1 {
			kernel.AddScaled(dst, line, 1)
		} else {
			dst[index[k]] += kernel.Sum(line)
		}
	})
	return dst
}

// averageOnto is sumOnto with each of the other axes weighted by its marginal.
func (g *grid) averageOnto(dst, nodes []float64, k int) []float64 {
	dst = zeroed(dst, g.axes[k].len())
	last := len(g.axes) - 1
	g.eachLine(nodes, func(line []float64, index [2]int) {
		if k == last {
			kernel.AddScaled(dst, line, g.weightOf(index, k))
		} else {
			dst[index[k]] += kernel.Dot(line, g.marginals[last]) * g.weightOf(index, k)
		}
	})
	return dst
}

// weightOf multiplies the marginals at a line's indices, leaving out the axis skip.
func (g *grid) weightOf(index [2]int, skip int) float64 {
	weight := 1.0
	for k := range len(g.axes) - 1 {
		if k != skip {
			weight *= g.marginals[k][index[k]]
		}
	}
	return weight
}

// subtractProduct subtracts from nodes the outer product of the marginals.
func (g *grid) subtractProduct(nodes []float64) {
	last := len(g.axes) - 1
	g.eachLine(nodes, func(line []float64, index [2]int) {
		kernel.AddScaled(line, g.marginals[last], -g.weightOf(index, last))
	})
}

// subtractAlong subtracts from nodes a function of axis k alone.
func (g *grid) subtractAlong(nodes, values []float64, k int) {
	g.eachLine(nodes, func(line []float64, index [2]int) {
		if k == len(g.axes)-1 {
			kernel.AddScaled(line, values, -1)
		} else {
			kernel.Affine(line, line, 1, -values[index[k]])
		}
	})
}

// filter returns, in dst's memory, the array src filtered by t along every axis. dst may be src.
func (g *grid) filter(dst, src []float64, t taps) []float64 {
	if len(dst) != len(src) {
		dst = resized(dst, len(src))
	}
	if len(g.axes) == 1 {
		g.axes[0].filter(dst, src, t)
		return dst
	}
	g.scratch = resized(g.scratch, len(src))
	for k := range g.axes {
		// Each turn brings the next axis to the front, where its slices are contiguous.
		g.filterFront(g.scratch, src, &g.axes[k], t)
		transpose(dst, g.scratch, g.axes[k].len())
		src = dst
	}
	return dst
}

// filterWork is about the number of multiplications in one call of filter.
func (g *grid) filterWork(t taps) float64 {
	// Moving a node to its place for the next axis costs about as much as this many multiplications.
	const transposeWork = 16
	perNode := 0
	for k := range g.axes {
		perNode += min(len(t), g.axes[k].len()) + transposeWork
	}
	return float64(g.nodes()) * float64(perNode)
}

// bandRows is the number of rows of a filter's banded matrix that are multiplied at a time.
const bandRows = 4

// filterFront filters src along its slowest axis, a, by multiplying it by a banded matrix.
func (g *grid) filterFront(dst, src []float64, a *axis, t taps) {
	g.in, g.out = rowsOf(g.in, src, a.len()), rowsOf(g.out, dst, a.len())
	for from := 0; from < a.len(); from += bandRows {
		to := min(from+bandRows, a.len())
		first, end := a.within(from, to, t.radius())
		for r, centre := range a.place[from:to] {
			weights := zeroed(g.band[r], end-first)
			for n, place := range a.place[first:end] {
				if i := uint(int(place-centre) + t.radius()); i < uint(len(t)) {
					weights[n] = t[i]
				}
			}
			g.band[r] = weights
		}
		kernel.Mul(g.out[from:to], g.band[:to-from], g.in[first:end])
	}
}

// rowsOf views x as so many rows, in dst's memory.
func rowsOf(dst [][]float64, x []float64, rows int) [][]float64 {
	dst = resized(dst, rows)
	width := len(x) / rows
	for r := range dst {
		dst[r] = x[r*width : (r+1)*width]
	}
	return dst
}

// transpose sets dst to the transpose of src, which has so many rows.
func transpose(dst, src []float64, rows int) {
	// A strip of this many columns stays in the processor's cache.
	const strip = 64
	width := len(src) / rows
	for from := 0; from < width; from += strip {
		for r := range rows {
			at := from*rows + r
			for _, v := range src[r*width+from : r*width+min(from+strip, width)] {
				dst[at] = v
				at += rows
			}
		}
	}
}
