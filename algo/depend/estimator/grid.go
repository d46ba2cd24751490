package estimator

import (
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// MaxGridVariables is the most variables that a grid takes, and maxNodes is the most nodes that it has.
	MaxGridVariables = 3
	maxNodes         = MaxHeld
	// smallGrid is a number of nodes that is filtered too quickly for a search for empty cells to pay.
	smallGrid = 4096
	// Searching this many samples for the cells that they fill costs about as much as filtering one node.
	samplesPerNode = 8
)

// A grid bins the samples of up to three variables: each is spread over the nearest nodes by cubic B-splines.
// Arrays on it have the first axis slowest.
type grid struct {
	axes []axis
	// mass is the share of the samples at each node, and marginals its sums along all axes but one.
	mass      []float64
	marginals [MaxGridVariables][]float64

	stencils []stencils
	scratch  []float64
	band     [bandRows][]float64
	in, out  [][]float64
}

// lay sets up the axes for x. It reports whether the grid is small enough to use.
func (g *grid) lay(x *Standardised, spacing float64, margin int) bool {
	variables := len(x.Low)
	if variables > MaxGridVariables {
		return false
	}
	g.axes, g.stencils = resized(g.axes, variables), resized(g.stencils, variables+1)
	for k := range g.axes {
		if (x.High[k]-x.Low[k])/spacing > maxLattice {
			return false
		}
		g.axes[k].span(x.Low[k], x.High[k], spacing)
	}
	lattice := 1.0
	for k := range g.axes {
		lattice *= float64(len(g.axes[k].node))
	}
	sparse := lattice > float64(smallGrid+x.Count/samplesPerNode)
	if sparse {
		x.each(func(z samples.Matrix) {
			for k, row := range z {
				g.axes[k].mark(row)
			}
		})
	}
	nodes := 1.0
	for k := range g.axes {
		g.axes[k].number(sparse, margin)
		nodes *= float64(g.axes[k].len())
	}
	return nodes <= maxNodes
}

func (g *grid) nodes() int {
	nodes := 1
	for k := range g.axes {
		nodes *= g.axes[k].len()
	}
	return nodes
}

// fill spreads x over the grid that was laid for it.
func (g *grid) fill(x *Standardised) {
	g.mass = zeroed(g.mass, g.nodes())
	x.each(func(z samples.Matrix) { g.spread(g.mass, z, nil) })
	kernel.Affine(g.mass, g.mass, 1/float64(x.Count), 0)
	for k := range g.axes {
		g.marginals[k] = g.sumOnto(g.marginals[k], g.mass, k)
	}
}

// spread adds the samples z to the array nodes, each with its weight, or with 1 if weights is nil.
func (g *grid) spread(nodes []float64, z [][]float64, weights []float64) {
	last := &g.stencils[len(z)-1]
	for from := 0; from < len(z[0]); from += run {
		n := g.locate(z, from, noAxis)
		if weights != nil {
			last.scale(last, n, func(i int) float64 { return weights[from+i] })
		}
		if len(z) == 1 {
			kernel.SpreadLine(nodes, last.first[:n], last.weights[:])
			continue
		}
		g.eachPlane(n, func(rows *stencils) {
			kernel.SpreadPlane(nodes, g.width(), rows.first[:n], last.first[:], rows.weights[:], last.weights[:])
		})
	}
}

// noAxis asks for a spline's value, where an axis would ask for its derivative.
const noAxis = -1

// read adds to dst the spline with the coefficients nodes at the samples z: its derivative along an axis, or its value.
func (g *grid) read(dst, nodes []float64, z [][]float64, along int) {
	last := &g.stencils[len(z)-1]
	for from := 0; from < len(z[0]); from += run {
		n := g.locate(z, from, along)
		if len(z) == 1 {
			kernel.GatherLine(dst[from:], nodes, last.first[:n], last.weights[:])
			continue
		}
		g.eachPlane(n, func(rows *stencils) {
			kernel.GatherPlane(dst[from:], nodes, g.width(), rows.first[:n], last.first[:], rows.weights[:], last.weights[:])
		})
	}
}

// slopes sets dst to the spline's gradient at the samples z.
func (g *grid) slopes(dst [][]float64, nodes []float64, z [][]float64) {
	for k, row := range dst {
		clear(row)
		g.read(row, nodes, z, k)
	}
}

// locate finds the stencils of the run of z that starts at from, and returns its length.
func (g *grid) locate(z [][]float64, from, differentiate int) int {
	to := min(from+run, len(z[0]))
	for k := range g.axes {
		basis := kernel.BSpline
		if k == differentiate {
			for p, coefficients := range kernel.BSplineSlope {
				basis[p] = scaled(coefficients, g.axes[k].scale)
			}
		}
		g.axes[k].locate(&g.stencils[k], z[k][from:to], &basis)
	}
	return to - from
}

func (g *grid) width() int { return g.axes[len(g.axes)-1].len() }

// eachPlane treats the grid as one plane, whose columns are the last axis, and yields the stencils along its rows.
// With three axes a sample touches four sets of rows.
func (g *grid) eachPlane(n int, yield func(rows *stencils)) {
	if len(g.axes) == 2 {
		yield(&g.stencils[0])
		return
	}
	outer, inner, rows := &g.stencils[0], &g.stencils[1], &g.stencils[3]
	height := int32(g.axes[1].len())
	for layer := range int32(stencilLen) {
		for i := range n {
			rows.first[i] = (outer.first[i]+layer)*height + inner.first[i]
		}
		rows.scale(inner, n, func(i int) float64 { return outer.weights[i][layer>>1&1][layer&1] })
		yield(rows)
	}
}
