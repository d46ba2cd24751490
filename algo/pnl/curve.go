package pnl

import (
	"math"
	"slices"

	"unblend/algo/fault"
)

// MaxKnots is the most knots that a curve may have.
const MaxKnots = 4096

// Curve is a rising function that straightens one channel. It is linear between and beyond its knots.
type Curve struct {
	// Knots are values of the channel, rising.
	Knots []float64 `json:"knots"`
	// Values are what the curve gives at the knots. They never fall.
	Values []float64 `json:"values"`
}

// Identity returns the curve that changes nothing.
func Identity() Curve { return Curve{Knots: []float64{0, 1}, Values: []float64{0, 1}} }

// Check reports whether the curve, which may come from a file, can be applied.
func (c Curve) Check() error {
	if len(c.Knots) < 2 || len(c.Knots) > MaxKnots || len(c.Knots) != len(c.Values) {
		return fault.New(fault.BadModel, "A curve has %d knots and %d values. It needs 2 to %d knots, and a value for each.",
			len(c.Knots), len(c.Values), MaxKnots)
	}
	for j := range len(c.Knots) - 1 {
		run, rise := c.Knots[j+1]-c.Knots[j], c.Values[j+1]-c.Values[j]
		if !(run > 0 && rise >= 0 && run+rise/run <= math.MaxFloat64) {
			return fault.New(fault.BadModel, "A curve does not rise at a finite slope from its knot %d to the next.", j+1)
		}
	}
	return nil
}

// Apply passes values through the curve, in place. Missing values stay missing.
func (c Curve) Apply(values []float64) {
	var segments [1024]int32
	slopes := make([]float64, len(c.Knots)-1)
	for j := range slopes {
		slopes[j] = (c.Values[j+1] - c.Values[j]) / (c.Knots[j+1] - c.Knots[j])
	}
	index := newKnotIndex(c.Knots)
	knots, levels := c.Knots[:len(slopes)], c.Values[:len(slopes)]
	for run := range slices.Chunk(values, len(segments)) {
		index.locate(segments[:], run)
		for t, j := range segments[:len(run)] {
			run[t] = levels[j] + (run[t]-knots[j])*slopes[j]
		}
	}
}

// Inverse returns the curve that undoes c. Where c is level, it gives the start of that stretch.
func (c Curve) Inverse() (inverse Curve) {
	for j, value := range c.Values {
		if j == 0 || value > c.Values[j-1] {
			inverse.Knots, inverse.Values = append(inverse.Knots, value), append(inverse.Values, c.Knots[j])
		}
	}
	if len(inverse.Knots) == 1 {
		return Curve{Knots: []float64{0, 1}, Values: []float64{c.Knots[0], c.Knots[0]}}
	}
	return inverse
}

// OfScaled returns the curve that takes x to c(gain·x), for a positive gain.
func (c Curve) OfScaled(gain float64) Curve {
	c.Knots = slices.Clone(c.Knots)
	for i := range c.Knots {
		c.Knots[i] /= gain
	}
	return c
}

// The knots are evenly spaced in normal score. So about these shares of them lie below the lower quartile, and below the lowest 0.5%.
const quartileKnot, tailKnot = 2.0 / 5, 1.0 / 6

// knotPair returns the place of the knot that has the given share of the knots below it, and of its mirror image.
func (c Curve) knotPair(share float64) (low, high int) {
	last := len(c.Knots) - 1
	low = int(share * float64(last))
	return low, last - low
}

// inOwnUnits scales and shifts the curve so that it leaves two knots near the channel's quartiles where they are.
func (c Curve) inOwnUnits() Curve {
	low, high := c.knotPair(quartileKnot)
	scale := (c.Knots[high] - c.Knots[low]) / (c.Values[high] - c.Values[low])
	values := make([]float64, len(c.Values))
	for j, v := range c.Values {
		values[j] = c.Knots[low] + scale*(v-c.Values[low])
	}
	return Curve{c.Knots, values}
}

// indexCells is the number of equal cells that a knotIndex has.
const indexCells = 1024

// knotIndex finds the segment that holds a value, mostly without a search.
type knotIndex struct {
	knots      []float64
	low, scale float64
	// The values of cell i lie in the segments from first[i] to first[i+1].
	first [indexCells + 1]int32
}

func newKnotIndex(knots []float64) *knotIndex {
	// The cells leave out the outer knots, which an outlier may have put anywhere.
	outer := len(knots) / 8
	x := &knotIndex{knots: knots, low: knots[outer], scale: indexCells / (knots[len(knots)-1-outer] - knots[outer])}
	cell := 1
	for j, knot := range knots[1 : len(knots)-1] {
		for last := x.cell(knot); cell <= last; cell++ {
			x.first[cell] = int32(j)
		}
	}
	for ; cell <= indexCells; cell++ {
		x.first[cell] = int32(len(knots) - 2)
	}
	return x
}

func (x *knotIndex) cell(v float64) int {
	place := (v - x.low) * x.scale
	if place >= indexCells {
		return indexCells - 1
	}
	if place > 0 {
		return int(place)
	}
	return 0
}

// locate sets segments[t] to the j with knots[j] ≤ values[t] < knots[j+1], or to the nearest segment.
func (x *knotIndex) locate(segments []int32, values []float64) {
	segments = segments[:len(values)]
	for t, v := range values {
		cell := x.cell(v)
		low, high := x.first[cell], x.first[cell+1]
		for low < high {
			middle := (low + high + 1) >> 1
			if x.knots[middle] <= v {
				low = middle
			} else {
				high = middle - 1
			}
		}
		segments[t] = low
	}
}
