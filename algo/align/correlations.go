package align

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
)

// correlations holds one value for each displacement of up to radius pixels each way, row by row.
type correlations struct {
	radius int
	values []float64
}

func newCorrelations(radius int) correlations {
	return correlations{radius, make([]float64, (2*radius+1)*(2*radius+1))}
}

func (c correlations) at(x, y int) float64 { return c.values[(y+c.radius)*(2*c.radius+1)+x+c.radius] }

func (c correlations) displacement(i int) (x, y int) {
	return i%(2*c.radius+1) - c.radius, i/(2*c.radius+1) - c.radius
}

// filtered returns centre times each correlation, plus around times the mean of the 3 × 3 about it. They are the
// correlations of sharper or smoother detail. Their radius is one less.
func (c correlations) filtered(centre, around float64) correlations {
	out := newCorrelations(c.radius - 1)
	for i := range out.values {
		x, y := out.displacement(i)
		out.values[i] = centre * c.at(x, y)
		for k := range 9 {
			out.values[i] += around / 9 * c.at(x+k%3-1, y+k/3-1)
		}
	}
	return out
}

// match is the displacement at which two pictures are most alike, and their correlation there. That is 0 if none was found.
type match struct{ x, y, correlation float64 }

// best returns the highest correlation, unless that lies at the rim and so may be beyond it.
func (c correlations) best() match {
	i := floats.MaxIdx(c.values)
	x, y := c.displacement(i)
	if max(x, -x, y, -y) == c.radius || !(c.values[i] > 0) {
		return match{}
	}
	top := func(step int) float64 {
		before, at, after := c.values[i-step], c.values[i], c.values[i+step]
		return (after - before) / (2 * (2*at - before - after))
	}
	return match{float64(x) + top(1), float64(y) + top(2*c.radius+1), c.values[i]}
}

// agreed returns the displacement of all the tiles together, if two halves of them give it within tolerance pixels.
// Unrelated pictures also match best somewhere, but not twice in the same place.
func agreed(tiles []correlations, tolerance float64) match {
	halves := [2]correlations{newCorrelations(tiles[0].radius), newCorrelations(tiles[0].radius)}
	for i, c := range tiles {
		kernel.AddScaled(halves[i%2].values, c.values, 1/float64(len(tiles)))
	}
	a, b := halves[0].best(), halves[1].best()
	if min(a.correlation, b.correlation) == 0 || math.Hypot(a.x-b.x, a.y-b.y) > tolerance {
		return match{}
	}
	kernel.AddScaled(halves[0].values, halves[1].values, 1)
	return halves[0].best()
}

// standsOut reports whether the tiles correlate more at the match than elsewhere, by Student's t over the tiles.
func standsOut(tiles []correlations, found match) bool {
	// Chance seldom reaches this at any of the few dozen displacements, with both halves agreeing too.
	const leastT = 3.5
	heights := make([]float64, len(tiles))
	for i, c := range tiles {
		heights[i] = c.at(int(math.Round(found.x)), int(math.Round(found.y))) - kernel.Mean(c.values)
	}
	return kernel.Mean(heights) > leastT*math.Sqrt(kernel.Variance(heights)/float64(len(tiles)-1))
}

// sharpestPeak returns the match of the finest detail that shows one. A copy of one channel in another is a narrow peak,
// on a slope from their coarser structures. Sharpening takes that slope off, and smoothing helps against noise.
func sharpestPeak(tiles []correlations) match {
	for _, filter := range []struct{ centre, around, tolerance float64 }{{1, -1, 0.3}, {1, 0, 0.6}, {0, 1, 1}} {
		filtered := make([]correlations, len(tiles))
		for i, c := range tiles {
			filtered[i] = c.filtered(filter.centre, filter.around)
		}
		if found := agreed(filtered, filter.tolerance); found.correlation > 0 && standsOut(filtered, found) {
			return found
		}
	}
	return match{}
}
