package model

import (
	"math"
	"slices"

	"unblend/algo/align"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// Align is the correction that moves the channels of an image onto one grid.
const Align CorrectionKind = "align"

// Motion says how the channels of an image may lie on each other.
type Motion string

// The motions.
const (
	Shift      Motion = "shift"
	Homography Motion = "homography"
	// NoMotion turns off the alignment that a kind of data gets by default, and nothing else.
	NoMotion Motion = "none"
)

var alignCorrector = corrector{
	settings: []string{"channels", "motion", "flatbed", "transforms"},
	check:    checkAlign,
	measure:  measureAlign,
	apply: func(c Correction, _ Model, d samples.Data) (samples.Reader, error) {
		return align.Warp(d, c.Transforms, false), nil
	},
	reach: alignReach,
	restore: func(c Correction, _ Model, part restored) (samples.Reader, error) {
		return align.Warp(part.Data, backTo(align.Identity, c.Transforms), false), nil
	},
}

const (
	// farthestShift is how many pixels away a channel is looked for.
	farthestShift = 32
	// leastMove is the move, in pixels, below which resampling would blur more than it mends.
	leastMove = 0.05
)

func checkAlign(c Correction, code fault.Code, channels int) error {
	if c.Motion != "" && c.Motion != Shift && c.Motion != Homography && c.Motion != NoMotion {
		return fault.New(code, "The motion of the correction 'align' cannot be %q. Use 'shift', 'homography' or 'none'.", c.Motion)
	}
	if c.Transforms != nil && len(c.Transforms) != channels {
		return fault.New(code, "The correction '%s' has %d transforms and needs %d, one a channel.", c.Kind, len(c.Transforms), channels)
	}
	for channel, t := range c.Transforms {
		if !(t.After(t.Inverse()).Farthest(2, 2) < leastMove) {
			return fault.New(code, "The transform of channel %d must be the 9 entries of a 3 × 3 matrix that can be inverted.", channel+1)
		}
	}
	return nil
}

func measureAlign(c Correction, m Model, d samples.Data) (Correction, error) {
	if !d.Image {
		return c, fault.New(fault.ModelMismatch,
			"The channels are to be aligned, but this input is not a picture. Give it with its height and width.")
	}
	if c.Transforms != nil {
		return c, nil
	}
	// The first channel that stays is the one that the others are brought to.
	channels := m.Used()
	fixed := channels[max(slices.IndexFunc(channels, func(channel int) bool { return !c.changes(channel) }), 0)]
	channels = slices.DeleteFunc(channels, func(channel int) bool { return channel == fixed || !c.changes(channel) })
	channels = slices.Insert(channels, 0, fixed)
	switch {
	case c.Motion == NoMotion:
		c.Transforms = slices.Repeat([]align.Transform{align.Identity}, len(m.Mixing))
	case c.Kind == AlignLeaks:
		c.Transforms = align.Shifts(d, channels, farthestLeak, leastLeakShift)
	case c.Motion == Homography:
		c.Transforms = align.Homographies(d, channels, leastMove, c.Flatbed)
	default:
		c.Transforms = align.Shifts(d, channels, farthestShift, leastMove)
	}
	return c, nil
}

func alignReach(c Correction) int {
	// Beyond mostRows, no plane is higher than the margin.
	const mostRows = 1 << 24
	var up, down float64
	for _, t := range c.Transforms {
		if !t.IsShift() || math.Abs(t[5]) > mostRows {
			return WholePlane
		}
		up, down = max(up, -t[5]), max(down, t[5])
	}
	return int(up+down) + 1 + align.CubicReach
}

// backTo returns, for each channel, the transform from its grid to the one that to leads to.
func backTo(to align.Transform, transforms []align.Transform) (back []align.Transform) {
	for _, t := range transforms {
		back = append(back, between(t, to))
	}
	return back
}

// between returns the transform from the grid that from leads to, to the one that to leads to.
func between(from, to align.Transform) align.Transform {
	if from == to {
		return align.Identity
	}
	return to.After(from.Inverse())
}
