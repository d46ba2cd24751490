package nonneg_test

import (
	"math"
	"slices"
	"testing"

	"unblend/algo/kind"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

// alikeDyes mixes six dyes in no order, of which the last is nearly the mean of the first two.
func alikeDyes(sources samples.Matrix, seed uint64) scene {
	rng := synth.Rand(seed)
	columns := synth.Fill(6, 6, func() float64 { return 0.1 + 0.4*rng.Float64() })
	for j, column := range columns[:5] {
		column[j] = 1
	}
	for c := range columns[5] {
		columns[5][c] = (columns[0][c] + columns[1][c]) / 2
	}
	columns[5][5] += 0.1
	return mix(columns.Transposed(), sources, 0).noisy(50, rng)
}

func TestCountsADyeThatIsNearlyAMixtureOfOthers(t *testing.T) {
	for seed := range uint64(3) {
		s := alikeDyes(sparse(6, 12000, 0.6, synth.Rand(seed)), seed)
		r := s.fitWith(t, separate.Options{Kind: kind.Fluorescence})
		if len(r.Columns) != 6 || !(crosstalk(s, r) < -24) {
			t.Errorf("seed %d: %d dyes, with a crosstalk of %.1f dB", seed, len(r.Columns), crosstalk(s, r))
		}
	}
}

func TestSaysWhenItLeavesOutAFaintPatternOfATable(t *testing.T) {
	rng := synth.Rand(1)
	sources := synth.Fill(6, 12000, func() float64 { return math.Exp(0.7 * rng.NormFloat64()) })
	r := alikeDyes(sources, 1).fitWith(t, separate.Options{Kind: kind.Fluorescence})
	if len(r.Columns) != 5 || r.warning("left-out") == "" {
		t.Errorf("%d dyes, with the warnings %v", len(r.Columns), r.Report.Warnings)
	}
}

func TestInkThatOutweighsASparseTissueIsNoStain(t *testing.T) {
	stains := samples.Matrix{{0.65, 0.7, 0.29}, {0.27, 0.57, 0.78}}
	for name, ink := range map[string][]float64{"green": {0.9, 0.25, 0.55}, "turquoise": {1, 0.2, 0.3}} {
		rng := synth.Rand(3)
		s := mix(stains.Transposed(), dyes(2, 256, 120, 0.7, rng), 256)
		for c, row := range s.mixed {
			for at, amount := range row {
				absorbance := amount / 800
				if band := at%256 - at/256; band > 20 && band < 40 {
					absorbance += ink[c]
				}
				row[at] = math.Round(240*math.Pow(10, -absorbance) + 1.5*rng.NormFloat64())
			}
		}
		r := s.fitWith(t, separate.Options{Kind: kind.Stains, Sources: 2})
		if meanAngle(s, r) > 3 {
			t.Errorf("%s ink: got %.2f", name, r.Columns)
		}
	}
}

// stripes returns unrelated pictures of wavy ridges, whose edges are everywhere.
func stripes(n, side int, seed uint64) (pictures samples.Matrix) {
	rng := synth.Rand(seed)
	for j := range n {
		picture := field(side, 30, rng)
		across, down := math.Sincos(float64(j))
		for at, warp := range picture {
			picture[at] = 130 + 100*math.Sin(0.5*(across*float64(at%side)+down*float64(at/side))+4*warp)
		}
		pictures = append(pictures, picture)
	}
	return pictures
}

func TestSeparatesNoisyPicturesOfStripes(t *testing.T) {
	for seed := range uint64(3) {
		s := mix(samples.Matrix{{6, 3, 1}, {2, 5, 3}, {3, 1, 6}}, stripes(3, 256, seed), 256).noisy(30, synth.Rand(seed))
		r := s.fitWith(t, separate.Options{Kind: kind.Pictures})
		if !(crosstalk(s, r) < -30) {
			t.Errorf("seed %d: %s leaves a crosstalk of %.1f dB", seed, r.Report.Method, crosstalk(s, r))
		}
	}
}

func TestTwoEquallyFaintPicturesAreNoFloorOfNoise(t *testing.T) {
	rng := synth.Rand(1)
	pictures := samples.Matrix{field(200, 6, rng), field(200, 6, rng), field(200, 6, rng), field(200, 6, rng)}
	for _, picture := range pictures {
		for at, v := range picture {
			picture[at] = 100 + 80*math.Tanh(3*v)
		}
	}
	mixing := samples.Matrix{{1, 0.2, 0.7, 0.5}, {0.2, 1, 0.7, 0.7}, {1, 0.2, 0.5, 0.7}, {0.2, 1, 0.5, 0.5}}
	r := mix(mixing, pictures, 200).noisy(45, rng).fitWith(t, separate.Options{Kind: kind.Pictures})
	if len(r.Columns) != 4 {
		t.Errorf("counted %d, from %.3f", len(r.Columns), r.Report.Count.Strengths)
	}
}

func TestOneDarkPixelDoesNotMakeRoundedPicturesExact(t *testing.T) {
	rng := synth.Rand(1)
	sources := synth.Fill(2, 40000, func() float64 { return float64(rng.IntN(2) * rng.IntN(25)) })
	s := mix(samples.Matrix{{3, 1}, {2, 7}}, sources, 0)
	// Rounding puts one dark sample on the second channel's floor.
	s.mixed = s.mixed.Append([]float64{1, 0})
	r := s.fitWith(t, separate.Options{Kind: kind.Pictures})
	if _, degrees := s.paired(r); r.Report.Method == "pp" || slices.Max(degrees) > 2 {
		t.Errorf("%s gave %.2f", r.Report.Method, r.Columns)
	}
}
