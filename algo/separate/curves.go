package separate

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/pnl"
	"unblend/algo/samples"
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

// darkest is the least transmitted share that absorbance believes: half a count of an 8-bit picture.
const darkest = 1. / 512

func (c Curves) check(channels int) error {
	switch c.Kind {
	case LinearCurves:
		return nil
	case SRGBCurves, AbsorbanceCurves:
		return checkWhite(fault.BadModel, c.White, channels)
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

func checkWhite(code fault.Code, white []float64, channels int) error {
	if err := checkPerChannel(code, "The white point", white, channels); err != nil {
		return err
	}
	if slices.Min(white) <= 0 {
		return fault.New(code, "The white point must be positive in every channel.")
	}
	return nil
}

// straighten returns the samples of d passed through the curves.
func (c Curves) straighten(d Data) samples.Reader {
	switch c.Kind {
	case SRGBCurves:
		return samples.Map(d.Samples, func(channel int, values []float64) { decodeSRGB(values, c.White[channel]) })
	case AbsorbanceCurves:
		return samples.Map(d.Samples, func(channel int, values []float64) { absorbance(values, c.White[channel]) })
	case SplineCurves:
		return samples.Map(d.Samples, func(channel int, values []float64) { c.Splines[channel].Apply(values) })
	default:
		return d.Samples
	}
}

func decodeSRGB(values []float64, white float64) {
	for t, v := range values {
		if v /= white; v > 0.04045 {
			values[t] = math.Pow((v+0.055)/1.055, 2.4)
		} else {
			values[t] = v / 12.92
		}
	}
}

func absorbance(values []float64, white float64) {
	for t, v := range values {
		values[t] = max(v/white, darkest)
	}
	kernel.Log(values, values)
	kernel.Affine(values, values, -math.Log10E, 0)
}
