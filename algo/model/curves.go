package model

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/pnl"
	"unblend/algo/samples"
)

// Transfer is the known curve between the light that mixes linearly and the values stored.
type Transfer string

// The transfers.
const (
	Linear     Transfer = "linear"
	SRGB       Transfer = "srgb"
	Absorbance Transfer = "absorbance"
)

// CurveKind tags Curves: a Transfer, or Splines.
type CurveKind string

// The kinds of curve.
const (
	LinearCurves     = CurveKind(Linear)
	SRGBCurves       = CurveKind(SRGB)
	AbsorbanceCurves = CurveKind(Absorbance)
	SplineCurves     = CurveKind("splines")
)

// Curves take stored values to ones that mix linearly.
//
// 'srgb' gives linear light, with 1 for white. 'absorbance' gives −log₁₀(value / white).
type Curves struct {
	Kind CurveKind `json:"kind" union:"linear srgb absorbance splines"`
	// White has one entry a channel.
	White []float64 `json:"white,omitempty" for:"srgb absorbance"`
	// Splines has one learnt curve a channel.
	Splines []pnl.Curve `json:"splines,omitempty" for:"splines"`
}

// leastTransmitted is the share of white that darker values are raised to, so that black has a finite absorbance.
// It is half a count of an 8-bit picture.
const leastTransmitted = 1. / 512

func (c Curves) check(channels int) error {
	switch c.Kind {
	case LinearCurves:
		return nil
	case SRGBCurves, AbsorbanceCurves:
		return CheckWhite(fault.BadModel, c.White, channels)
	case SplineCurves:
		if len(c.Splines) != channels {
			return fault.New(fault.BadModel, "The model has %d curves for %d channels.", len(c.Splines), channels)
		}
		for _, spline := range c.Splines {
			if err := spline.Check(); err != nil {
				return err
			}
		}
		return nil
	}
	return fault.New(fault.BadModel, "The model's curves are of the unknown kind %q.", c.Kind)
}

// CheckWhite refuses a white point that is not one positive number a channel, with an error of the given code.
func CheckWhite(code fault.Code, white []float64, channels int) error {
	if err := CheckPerChannel(code, "The white point", white, channels); err != nil {
		return err
	}
	if slices.Min(white) <= 0 {
		return fault.New(code, "The white point must be positive in every channel.")
	}
	return nil
}

// samplesPerLevel is how many samples for each integer level make a table of the curve worth computing.
const samplesPerLevel = 4

// Straighten returns the samples of d passed through the curves.
func (c Curves) Straighten(d samples.Data) samples.Reader {
	var curve func(channel int, values []float64)
	switch c.Kind {
	case SRGBCurves:
		curve = func(channel int, values []float64) { decodeSRGB(values, c.White[channel]) }
	case AbsorbanceCurves:
		curve = func(channel int, values []float64) { absorbance(values, c.White[channel]) }
	case SplineCurves:
		curve = func(channel int, values []float64) { c.Splines[channel].Apply(values) }
	default:
		return d.Samples
	}
	channels, count := d.Samples.Dims()
	if d.FullScale == 0 || float64(count) <= samplesPerLevel*d.FullScale {
		return samples.Map(d.Samples, curve)
	}
	tables := tablesOf(curve, channels, int(d.FullScale)+1)
	if levels, ok := d.Samples.(samples.LevelReader); ok {
		return &tabulated{Reader: d.Samples, levels: levels, tables: tables}
	}
	// Masks and corrections give values that are no levels.
	return samples.Map(d.Samples, func(channel int, values []float64) {
		done := lookUp(values, tables[channel])
		if done < len(values) {
			curve(channel, values[done:])
		}
	})
}

// tablesOf returns each channel's curve at the integers below levels. Each row has the capacity of a kernel.LevelTable.
func tablesOf(curve func(channel int, values []float64), channels, levels int) samples.Matrix {
	tables, backing := make(samples.Matrix, channels), make([]float64, channels*levels+len(kernel.LevelTable{}))
	for channel := range tables {
		table := backing[channel*levels:][:levels]
		for level := range table {
			table[level] = float64(level)
		}
		curve(channel, table)
		tables[channel] = table
	}
	return tables
}

// tabulated reads unsigned integers through a table for each channel.
type tabulated struct {
	samples.Reader
	levels samples.LevelReader
	tables samples.Matrix
	buffer []uint16
}

func (t *tabulated) Read(channel, start int, dst []float64) {
	if len(t.buffer) < len(dst) {
		t.buffer = make([]uint16, len(dst))
	}
	levels := t.buffer[:len(dst)]
	t.levels.ReadLevels(channel, start, levels)
	kernel.LookUp(dst, (*kernel.LevelTable)(t.tables[channel][:len(kernel.LevelTable{})]), levels)
}

// lookUp replaces values by their entries in table. It stops at the first number that has none, and returns its place.
func lookUp(values, table []float64) int {
	for t, v := range values {
		level := int(v)
		if uint(level) < uint(len(table)) && float64(level) == v {
			values[t] = table[level]
		} else if !math.IsNaN(v) {
			return t
		}
	}
	return len(values)
}

// decodeSRGB applies the inverse of the sRGB curve, with the constants of IEC 61966-2-1.
func decodeSRGB(values []float64, white float64) {
	var room [512]float64
	for run := range slices.Chunk(values, len(room)) {
		power := room[:len(run)]
		kernel.Affine(power, run, 1/(1.055*white), 0.055/1.055)
		kernel.Log(power, power)
		kernel.Affine(power, power, 2.4, 0)
		kernel.Exp(power, power)
		for t, v := range run {
			if v > 0.04045*white {
				run[t] = power[t]
			} else {
				run[t] = v / (12.92 * white)
			}
		}
	}
}

func absorbance(values []float64, white float64) {
	for t, v := range values {
		if v < leastTransmitted*white && !math.IsInf(v, -1) {
			values[t] = leastTransmitted * white
		}
	}
	kernel.Affine(values, values, 1/white, 0)
	kernel.Log(values, values)
	kernel.Affine(values, values, -math.Log10E, 0)
}

// bend takes one channel's values that mix linearly back to stored ones, in place.
func (c Curves) bend(channel int, values []float64) {
	switch c.Kind {
	case SRGBCurves:
		encodeSRGB(values, c.White[channel])
	case AbsorbanceCurves:
		kernel.Affine(values, values, -math.Ln10, 0)
		kernel.Exp(values, values)
		kernel.Affine(values, values, c.White[channel], 0)
	case SplineCurves:
		c.Splines[channel].Inverse().Apply(values)
	}
}

// encodeSRGB undoes decodeSRGB.
func encodeSRGB(values []float64, white float64) {
	power := make([]float64, len(values))
	kernel.Log(power, values)
	kernel.Affine(power, power, 1/2.4, 0)
	kernel.Exp(power, power)
	for t, v := range values {
		if v > 0.04045/12.92 {
			values[t] = white * (1.055*power[t] - 0.055)
		} else {
			values[t] = white * 12.92 * v
		}
	}
}
