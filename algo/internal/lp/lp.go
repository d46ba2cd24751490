// Package lp solves linear programs with few variables and many constraints.
//
// It is the dual simplex method. A pivot costs O(d²) plus one pass of a kernel over the constraints, and a
// program takes further constraints without starting again, which is what a growing working set needs.
// gonum's Simplex, which the tests compare with, factorises at every pivot and cannot be resumed.
package lp

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Tolerance is the violation of a constraint that counts as rounding. Scale normals to about unit length.
const Tolerance = 1e-11

const (
	// perturbation is the least starting price, as a share of the objective's length. It is too small to move the optimum.
	perturbation = 1e-10
	// leastPivot is the smallest pivot, as a share of the largest candidate, that does not magnify rounding too much.
	leastPivot = 1e-10
	// A solution takes a few pivots for each variable. These limits only stop cycling.
	basePivots, pivotsPerVariable = 1000, 200
)

// Program maximises objective·z over |z[i]| ≤ bound and the constraints that it has been given.
type Program struct {
	// Point is the optimum so far.
	Point []float64
	// edges[i] is how Point moves when the i-th active constraint is relaxed by one and the others hold.
	edges samples.Matrix
	// prices are the active constraints' Lagrange multipliers.
	prices []float64
	// active holds the d constraints that meet at Point.
	active []constraint
	bound  float64
}

// constraint is normal·z ≤ limit.
type constraint struct {
	normal []float64
	limit  float64
}

func (c constraint) excess(z []float64) float64 { return kernel.Dot(c.normal, z) - c.limit }

// New returns the program with no constraints but the box.
func New(objective []float64, bound float64) *Program {
	d := len(objective)
	p := &Program{Point: make([]float64, d), edges: samples.NewMatrix(d, d), prices: make([]float64, d), bound: bound}
	// Prices that are positive and unrelated keep the method from cycling.
	nudge := perturbation * math.Sqrt(kernel.Dot(objective, objective))
	for i, c := range objective {
		p.edges[i][i] = math.Copysign(1, c)
		p.Point[i] = math.Copysign(bound, c)
		p.prices[i] = max(math.Abs(c), nudge*math.Sqrt(float64(i+2)))
		p.active = append(p.active, constraint{slices.Clone(p.edges[i]), bound})
	}
	return p
}

// Solve moves Point to the optimum under normals[:,j]·z ≤ limits[j] for every j; normals is d × k.
// Each call must repeat the constraints of the one before, and may add more.
func (p *Program) Solve(normals samples.Matrix, limits []float64) error {
	excess := make([]float64, len(limits))
	for range basePivots + pivotsPerVariable*len(p.Point) {
		kernel.Mul([][]float64{excess}, [][]float64{p.Point}, normals)
		kernel.AddScaled(excess, limits, -1)
		_, worst := kernel.Range(excess)
		violated := p.sideBeyond()
		if worst > Tolerance {
			j := slices.Index(excess, worst)
			violated = constraint{normals.Column(j), limits[j]}
		}
		if violated.normal == nil {
			return nil
		}
		if !p.pivot(violated) {
			return fault.New(fault.NoSolution, "No unmixing makes every sample nonnegative. Use the method 'auto', which allows for noise.")
		}
	}
	return fault.New(fault.NoSolution, "The linear program did not converge, because the samples are too close to degenerate. Use the method 'auto'.")
}

// sideBeyond returns a side of the box that Point is beyond. Its normal is nil if there is none.
func (p *Program) sideBeyond() constraint {
	for i, z := range p.Point {
		if math.Abs(z) > p.bound*(1+Tolerance) {
			side := constraint{make([]float64, len(p.Point)), p.bound}
			side.normal[i] = math.Copysign(1, z)
			return side
		}
	}
	return constraint{}
}

// pivot makes a violated constraint active, in place of the one whose price reaches zero first.
func (p *Program) pivot(violated constraint) bool {
	shares := make([]float64, len(p.edges))
	for i, edge := range p.edges {
		shares[i] = kernel.Dot(edge, violated.normal)
	}
	low, high := kernel.Range(shares)
	leaving, price := -1, math.Inf(1)
	for i, share := range shares {
		if share > leastPivot*max(-low, high) && p.prices[i]/share < price {
			leaving, price = i, p.prices[i]/share
		}
	}
	if leaving < 0 {
		return false
	}
	edge := p.edges[leaving]
	kernel.Affine(edge, edge, 1/shares[leaving], 0)
	for i, share := range shares {
		if i != leaving {
			kernel.AddScaled(p.edges[i], edge, -share)
			p.prices[i] = max(p.prices[i]-price*share, 0)
		}
	}
	p.prices[leaving], p.active[leaving] = price, violated
	kernel.AddScaled(p.Point, edge, -violated.excess(p.Point))
	// Stepping back onto every active constraint keeps rounding from building up in Point.
	for i, c := range p.active {
		kernel.AddScaled(p.Point, p.edges[i], -c.excess(p.Point))
	}
	return true
}
