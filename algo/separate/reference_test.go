package separate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"unblend/algo/fault"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

var dye = []float64{0.3, 1, 0.12, 0}

// control returns photon counts of dye over an offset, up to a ceiling, and where the dye is bright.
func control(amount func(t int) float64, offset, ceiling float64) (separate.Data, []uint8) {
	rng := synth.Rand(1)
	x, bright := samples.NewMatrix(len(dye), 40_000), make([]uint8, 40_000)
	for t := range bright {
		for c, share := range dye {
			x[c][t] = min(offset+distuv.Poisson{Lambda: share*amount(t) + 0.1, Src: rng}.Rand(), ceiling)
		}
		if amount(t) > 30 {
			bright[t] = 1
		}
	}
	return separate.Data{Samples: x, Shape: []int{200, 200}, Image: true}, bright
}

func spots(peak float64) func(int) float64 {
	return func(t int) float64 { return peak * max(0, math.Sin(float64(t%200)/9)*math.Sin(float64(t/200)/7)) }
}

func TestReferenceFindsTheDye(t *testing.T) {
	plain := func(d separate.Data, _ []uint8) separate.Data { return d }
	marked := func(d separate.Data, bright []uint8) separate.Data {
		d.Within = bright
		return d
	}
	none := math.Inf(1)
	for name, d := range map[string]separate.Data{
		"a dim control":            plain(control(spots(5), 0, none)),
		"a control over an offset": plain(control(spots(60), 100, none)),
		"a saturated control":      plain(control(spots(400), 0, 255)),
		"an even solution":         plain(control(func(int) float64 { return 80 }, 0, none)),
		"a region over an offset":  marked(control(spots(60), 100, none)),
		"a band of no-data values": {Samples: samples.Matrix{{3, 6}, {10, 20}, {1.2, 2.4}, {-3.4e38, -3.4e38}}},
		"a spectrum of one sample": {Samples: samples.Matrix{{3}, {10}, {1.2}, {0}}},
	} {
		known, err := separate.Reference(d, separate.ReferenceOptions{})
		if err != nil || !floats.EqualApprox(known.Column, dye, 0.015) || floats.Min(known.Column) < 0 {
			t.Errorf("%s: %.3f, want %v (%v)", name, known.Column, dye, err)
		}
	}
}

func TestReferenceTakesWhiteFromOutsideTheRegion(t *testing.T) {
	stain, x, within := []float64{0.9, 1, 0.4}, samples.NewMatrix(3, 1000), make([]uint8, 1000)
	for t := range within {
		within[t] = uint8(t / 500)
		for c, white := range []float64{240, 235, 220} {
			x[c][t] = white * math.Pow(10, -stain[c]*float64(within[t])*float64(t)/1000)
		}
	}
	known, err := separate.Reference(separate.Data{Samples: x, Within: within}, separate.ReferenceOptions{Transfer: separate.Absorbance})
	if err != nil || !floats.EqualApprox(known.Column, stain, 1e-9) {
		t.Errorf("%.3f, want %v (%v)", known.Column, stain, err)
	}
}

func TestReferenceRefusesWhatShowsNoSource(t *testing.T) {
	d, _ := control(spots(60), 0, math.Inf(1))
	d.Within = make([]uint8, 40_000)
	if _, err := separate.Reference(d, separate.ReferenceOptions{}); fault.CodeOf(err) != fault.TooFewSamples {
		t.Errorf("an empty region: %v", err)
	}
	if _, err := separate.Reference(separate.Data{Samples: samples.NewMatrix(3, 50)}, separate.ReferenceOptions{}); fault.CodeOf(err) != fault.BadInput {
		t.Errorf("all zeros: %v", err)
	}
}
