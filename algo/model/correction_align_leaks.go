package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/align"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// AlignLeaks is the correction that allows for shifts between the channels of an image, and moves no source.
const AlignLeaks CorrectionKind = "align-leaks"

var leaksCorrector = corrector{
	stage:    mixingStage,
	settings: []string{"transforms"},
	linear:   true,
	check:    checkAlign,
	measure:  measureAlign,
	apply:    applyAlignLeaks,
	reach:    alignReach,
	restore: func(c Correction, m Model, part restored) (samples.Reader, error) {
		return align.Warp(part.Data, backTo(c.Transforms[m.ownChannel(part.source)], c.Transforms), true), nil
	},
}

const (
	// farthestLeak is how many pixels a microscope's filters or cameras may displace a channel.
	farthestLeak = 8
	// leastLeakShift is the shift, in pixels, from which a leak is measured or removed wrongly.
	leastLeakShift = 0.75
	// negligibleShare of a source's largest weight is rounding, and not worth resampling a channel for.
	negligibleShare = 1e-9
)

// ownChannel returns the channel in which a source is strongest.
func (m Model) ownChannel(source int) int {
	column := samples.Matrix(m.Mixing).Column(source)
	return floats.MaxIdx(floats.MulTo(column, column, column))
}

// LeaksAcross reports whether any source shows in a channel that lies on another grid than its own.
func (m Model) LeaksAcross(transforms []align.Transform) bool {
	// A leak below leastLeak is within the error of its measurement, and leaves no visible ghost.
	const leastLeak = 0.02
	for c, row := range m.Mixing {
		for j, leak := range row {
			own := m.ownChannel(j)
			if math.Abs(leak) > leastLeak*math.Abs(m.Mixing[own][j]) && transforms[c] != transforms[own] {
				return true
			}
		}
	}
	return false
}

// applyAlignLeaks unmixes each source from the channels as they lie on its own channel's grid. It returns the channels
// that plain unmixing turns into those sources: d, plus the mixture of what the shifts change in them.
func applyAlignLeaks(c Correction, m Model, d samples.Data) (samples.Reader, error) {
	m.Amounts = Unconstrained
	s, err := m.solver()
	if err != nil {
		return nil, err
	}
	onGrid := make([]samples.Reader, len(s.unmixing))
	for j := range onGrid {
		var transforms []align.Transform
		for _, t := range c.Transforms {
			transforms = append(transforms, between(c.Transforms[m.ownChannel(j)], t))
		}
		onGrid[j] = align.Warp(d, transforms, true)
	}
	return samples.Blockwise(d.Samples, func(start int, block samples.Matrix) {
		changes, moved := samples.NewMatrix(len(onGrid), len(block[0])), make([]float64, len(block[0]))
		for j, weights := range s.unmixing {
			own, least := c.Transforms[m.ownChannel(j)], negligibleShare*floats.Norm(weights, math.Inf(1))
			for i, channel := range s.used {
				if c.Transforms[channel] == own || math.Abs(weights[i]) <= least {
					continue
				}
				onGrid[j].Read(channel, start, moved)
				for t, v := range moved {
					// Beside a missing pixel the leak is taken as it lies, so that no further pixel is lost.
					if !math.IsNaN(v) {
						changes[j][t] += weights[i] * (v - block[channel][t])
					}
				}
			}
		}
		for i, channel := range s.used {
			for j, change := range changes {
				kernel.AddScaled(block[channel], change, s.mixing[i][j])
			}
		}
	}), nil
}
