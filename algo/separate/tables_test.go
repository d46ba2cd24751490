package separate_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"unblend/algo/internal/linalg"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

// peaks returns a profile with a Gaussian peak for each centre, width and height.
func peaks(length int, each ...[3]float64) []float64 {
	profile := make([]float64, length)
	for t := range profile {
		for _, p := range each {
			profile[t] += p[2] * math.Exp(-math.Pow((float64(t)-p[0])/p[1], 2)/2)
		}
	}
	return profile
}

// noisyTable returns the bands × spectra table of some pure spectra in the given amounts.
func noisyTable(pure, amounts samples.Matrix, noise float64, seed uint64) samples.Matrix {
	x, rng := linalg.Product(pure.Transposed(), amounts), synth.Rand(seed)
	for _, row := range x {
		for t := range row {
			row[t] += noise * rng.NormFloat64()
		}
	}
	return x
}

// worstAngle returns how far, in degrees, the worst true profile lies from the nearest found one.
func worstAngle(truth, found samples.Matrix) (worst float64) {
	for _, profile := range truth {
		nearest := 180.0
		for _, other := range found {
			nearest = min(nearest, linalg.Degrees(profile, other))
		}
		worst = max(worst, nearest)
	}
	return worst
}

func mustSeparate(t *testing.T, d separate.Data, o separate.Options) (samples.Matrix, separate.Fitted) {
	t.Helper()
	sources, fitted, err := separate.Separate(d, o)
	if err != nil {
		t.Fatal(err)
	}
	return sources, fitted
}

func TestUnimodalityGivesElutionProfilesOnePeakEitherWayRound(t *testing.T) {
	// The spectra overlap everywhere, and the middle compound is never alone.
	pure := samples.Matrix{
		peaks(60, [3]float64{10, 14, 1}, [3]float64{45, 15, 0.3}),
		peaks(60, [3]float64{28, 12, 1}, [3]float64{0, 20, 0.3}),
		peaks(60, [3]float64{48, 13, 1}, [3]float64{15, 15, 0.4}),
	}
	elution := samples.Matrix{peaks(120, [3]float64{42, 9, 1}), peaks(120, [3]float64{58, 8, 0.7}), peaks(120, [3]float64{75, 10, 0.9})}
	for seed := range uint64(3) {
		x := noisyTable(pure, elution, 0.003, seed)
		for _, method := range []separate.MethodName{"auto", "mcr-als"} {
			o := separate.Options{Kind: kind.Spectra, Sources: 3, Method: method}
			free, _ := mustSeparate(t, separate.Data{Samples: x}, o)
			o.Unimodal = model.AlongSamples
			sources, fitted := mustSeparate(t, separate.Data{Samples: x}, o)
			o.Unimodal = model.AlongChannels
			_, turned := mustSeparate(t, separate.Data{Samples: x.Transposed()}, o)
			profiles := samples.Matrix(turned.Model.Mixing).Transposed()
			if !slices.ContainsFunc(free, hasSeveralPeaks) || slices.ContainsFunc(profiles, hasSeveralPeaks) {
				t.Errorf("%s: the constraint should leave one peak where noise made several", method)
			}
			// Without the constraint, ALS is about 5° off.
			before, after := worstAngle(elution, free), max(worstAngle(elution, sources), worstAngle(elution, profiles))
			if after > 3.5 || !fitted.Report.Converged || *fitted.Report.LackOfFit > 1 {
				t.Errorf("%s: the profiles were %.2f° off, and are %.2f°, with a lack of fit of %.2f%%: %v",
					method, before, after, *fitted.Report.LackOfFit, fitted.Report.Warnings)
			}
		}
	}
}

func TestUnimodalityAllowsAPeakInEachRun(t *testing.T) {
	pure := samples.Matrix{peaks(60, [3]float64{15, 12, 1}), peaks(60, [3]float64{40, 12, 1})}
	var runs []separate.Data
	for i, length := range []int{70, 50, 90} {
		elution := samples.Matrix{peaks(length, [3]float64{18, 5, 1}), peaks(length, [3]float64{30, 5, 0.5 + float64(i)/2})}
		runs = append(runs, separate.Data{Samples: noisyTable(pure, elution, 0.001, uint64(i))})
	}
	fitted, err := separate.FitAll(runs, separate.Options{Kind: kind.Spectra, Sources: 2, Unimodal: model.AlongSamples}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if off := worstAngle(pure, samples.Matrix(fitted.Model.Mixing).Transposed()); off > 1 {
		t.Errorf("the spectra are %.2f° off", off)
	}
}

func hasSeveralPeaks(profile []float64) bool {
	peak := floats.MaxIdx(profile)
	after := slices.Clone(profile[peak:])
	slices.Reverse(after)
	return !slices.IsSorted(profile[:peak]) || !slices.IsSorted(after)
}

func TestTheLackOfFitIsThatOfTheResiduals(t *testing.T) {
	pure := samples.Matrix{peaks(50, [3]float64{15, 5, 1}), peaks(50, [3]float64{30, 6, 1})}
	x := noisyTable(pure, synth.Fill(2, 80, synth.Rand(1).ExpFloat64), 0.02, 2)
	sources, fitted := mustSeparate(t, separate.Data{Samples: x}, separate.Options{Kind: kind.Spectra, Sources: 2})
	var missed, all float64
	for c, row := range linalg.Product(fitted.Model.Mixing, sources) {
		floats.AddConst(fitted.Model.Offset[c], row)
		missed, all = math.Hypot(missed, floats.Distance(row, x[c], 2)), math.Hypot(all, floats.Norm(x[c], 2))
	}
	if got := fitted.Report.LackOfFit; got == nil || math.Abs(*got-100*missed/all) > 1e-9 {
		t.Errorf("the lack of fit is %v, and should be %g", got, 100*missed/all)
	}
}

var sharpSpectra = samples.Matrix{
	peaks(200, [3]float64{30, 1, 1}, [3]float64{90, 4, 0.6}, [3]float64{150, 3, 0.5}),
	peaks(200, [3]float64{55, 3, 0.7}, [3]float64{120, 1.2, 1}, [3]float64{175, 5, 0.4}),
}

func corrected(t *testing.T, m separate.Model, x samples.Matrix) samples.Matrix {
	t.Helper()
	d, err := m.Prepare(separate.Data{Samples: x})
	if err != nil {
		t.Fatal(err)
	}
	return samples.ReadAll(d.Samples)
}

// bothWays calls check with the model of the table x (bands × spectra), and x as it corrects it, for each way round.
func bothWays(t *testing.T, x samples.Matrix, o separate.Options, check func(amounts, x samples.Matrix)) {
	t.Helper()
	o.Kind, o.Corrections[0].Along = kind.Spectra, model.AlongChannels
	sources, fitted := mustSeparate(t, separate.Data{Samples: x}, o)
	check(sources, corrected(t, fitted.Model, x))
	o.Corrections[0].Along = model.AlongSamples
	_, fitted = mustSeparate(t, separate.Data{Samples: x.Transposed()}, o)
	check(samples.Matrix(fitted.Model.Mixing).Transposed(), corrected(t, fitted.Model, x.Transposed()).Transposed())
}

func TestSpikesGoAndABroadSourceStays(t *testing.T) {
	const noise = 0.005
	rng := synth.Rand(3)
	pure := samples.Matrix{sharpSpectra[0], sharpSpectra[1], peaks(200, [3]float64{110, 70, 1})}
	amounts := synth.Fill(3, 90, func() float64 { return max(0, rng.Float64()-0.3) })
	clean := noisyTable(pure, amounts, noise, 4)
	x := samples.ReadAll(clean)
	for spectrum := 0; spectrum < 90; spectrum += 6 {
		x[rng.IntN(200)][spectrum] += 0.5 + 10*rng.Float64()
	}
	bothWays(t, x, separate.Options{Corrections: []model.Correction{{Kind: model.Spikes}}}, func(found, x samples.Matrix) {
		for band, row := range x {
			if gap := floats.Distance(row, clean[band], math.Inf(1)); gap > 5*noise {
				t.Errorf("band %d is %g off", band, gap)
			}
		}
		if angle := worstAngle(amounts, found); len(found) != 3 || angle > 3 {
			t.Errorf("%d sources, whose amounts are %.1f° off", len(found), angle)
		}
	})
}

func TestScatterCorrectionUndoesEachSpectrumsLevelAndScale(t *testing.T) {
	rng := synth.Rand(5)
	shares := synth.Fill(2, 60, func() float64 { return min(max(1.4*rng.Float64()-0.2, 0), 1) })
	for s, share := range shares[0] {
		shares[1][s] = 1 - share
	}
	x := noisyTable(sharpSpectra, shares, 0.002, 6)
	for s := range x[0] {
		level, scale := rng.Float64(), 0.5+rng.Float64()
		for _, row := range x {
			row[s] = level + scale*row[s]
		}
	}
	mean := make([]float64, len(x))
	for band, row := range x {
		mean[band] = stat.Mean(row, nil)
	}
	bothWays(t, x, separate.Options{Corrections: []model.Correction{{Kind: model.Scatter}}}, func(found, got samples.Matrix) {
		for s := range x[0] {
			level, scale := stat.LinearRegression(mean, x.Column(s), nil, false)
			for band, row := range x {
				if math.Abs(got[band][s]-(row[s]-level)/scale) > 1e-9 {
					t.Fatalf("band %d of spectrum %d is %g", band, s, got[band][s])
				}
			}
		}
		if angle := worstAngle(shares, found); len(found) != 2 || angle > 3 {
			t.Errorf("%d sources, whose amounts are %.1f° off", len(found), angle)
		}
	})
}
