// Package pnl separates post-nonlinear mixtures: a linear mixture whose channels are then each bent by an
// unknown monotone curve.
package pnl

import (
	"slices"

	"unblend/algo/fault"
)

// Curve is a monotone function that straightens one channel. It is linear between and beyond its knots.
type Curve struct {
	// Knots are values of the channel, rising.
	Knots []float64 `json:"knots"`
	// Values are what the curve gives at the knots.
	Values []float64 `json:"values"`
}

// Check reports whether the curve, which may come from a file, can be applied.
func (c Curve) Check() error {
	if len(c.Knots) < 2 || len(c.Knots) != len(c.Values) || !slices.IsSorted(c.Knots) {
		return fault.New(fault.BadModel, "A curve needs at least two rising knots, and a value for each.")
	}
	return nil
}

// Apply passes values through the curve, in place. Missing values stay missing.
func (c Curve) Apply(values []float64) {
	for t, v := range values {
		i, _ := slices.BinarySearch(c.Knots, v)
		i = min(max(i, 1), len(c.Knots)-1)
		values[t] = c.Values[i-1] + (v-c.Knots[i-1])*(c.Values[i]-c.Values[i-1])/(c.Knots[i]-c.Knots[i-1])
	}
}

// Identity returns the curve that changes nothing.
func Identity() Curve { return Curve{Knots: []float64{0, 1}, Values: []float64{0, 1}} }

// OfScaled returns the curve that takes x to c(gain·x), for a positive gain.
func (c Curve) OfScaled(gain float64) Curve {
	c.Knots = slices.Clone(c.Knots)
	for i := range c.Knots {
		c.Knots[i] /= gain
	}
	return c
}
