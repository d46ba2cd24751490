package ica

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// sharingTrends returns sources, laid out in lines of the given width, that are independent in their fine detail
// but share slow waves, each by its own amounts.
func sharingTrends(n, count, width int, rng *rand.Rand) samples.Matrix {
	sources := synth.Fill(n, count, synth.Laplace(rng))
	for range n + 1 {
		across, down, wave := 0.01+0.05*rng.Float64(), 0.01+0.05*rng.Float64(), make([]float64, count)
		for t := range wave {
			wave[t] = math.Sin(across*float64(t%width) + down*float64(t/width))
		}
		for _, row := range sources {
			kernel.AddScaled(row, wave, 2+4*rng.Float64())
		}
	}
	return sources
}

func TestWPSDICASeparatesSourcesIndependentInOneBand(t *testing.T) {
	for _, shape := range [][2]int{{1, 20_000}, {256, 256}} {
		for seed := range uint64(3) {
			rng, n := synth.Rand(seed), 2+int(seed)
			sources := sharingTrends(n, shape[0]*shape[1], shape[1], rng)
			x := mixed(sources, rng)
			r, band, err := WPSDICA(x, shape[0], shape[1], n, rng)
			if err != nil {
				t.Fatal(err)
			}
			plain, _ := FastICA(x, n, rng)
			got, without := errorOf(r.Basis, x, sources), errorOf(plain.Basis, x, sources)
			t.Logf("%v, %d sources: %.1f dB in the band %s, and FastICA %.1f dB", shape, n, got, band, without)
			if got > -25 || without < -10 || !strings.Contains(band, "H") {
				t.Error("want −25 dB from a band of detail, where FastICA fails")
			}
		}
	}
}

func TestWPSDICASeparatesFingerprintsUnderAnyMatrix(t *testing.T) {
	sources, shape := testkit.GreyPictures(t, "fingerprints/source-*.png")
	for seed := range uint64(4) {
		x := mixed(sources, synth.Rand(seed))
		if r, _, err := WPSDICA(x, shape[0], shape[1], 3, synth.Rand(0)); err != nil || errorOf(r.Basis, x, sources) > -25 {
			t.Errorf("seed %d: %.1f dB (%v)", seed, errorOf(r.Basis, x, sources), err)
		}
	}
}

func TestPacketFiltersAreDaubechies(t *testing.T) {
	for shift := 0; shift < len(daubechies4); shift += 2 {
		want := float64(1 - min(shift, 1))
		if got := floats.Dot(daubechies4[shift:], daubechies4[:len(daubechies4)-shift]); math.Abs(got-want) > 1e-12 {
			t.Errorf("shift %d: the product is %g", shift, got)
		}
	}
	cubic := samples.NewMatrix(1, 40)
	for i := range cubic[0] {
		cubic[0][i] = math.Pow(float64(i)/10-1, 3)
	}
	if detail := convolve(samples.NewMatrix(1, 40), cubic, mirrorFilter(), 2); floats.Norm(detail[0], 2) > 1e-10 {
		t.Errorf("a cubic has the detail %.2g", detail[0])
	}
}

func TestTFSeparatesSpeech(t *testing.T) {
	for seed := range 9 {
		rng, n := synth.Rand(uint64(seed)), 2+seed%3
		sources := testkit.Speech(t, seed)[:n]
		x := mixed(sources, rng)
		b, found, err := TF(x, n, rng)
		got := errorOf(b, x, sources)
		if t.Logf("%d voices: %.1f dB", n, got); err != nil || found != n || got > -25 {
			t.Errorf("seed %d: %d clusters (%v)", seed, found, err)
		}
	}
}

// Sums of many tones are nearly Gaussian, so ICA has little to go on.
func TestTFSeparatesChords(t *testing.T) {
	for seed := range uint64(6) {
		rng, n := synth.Rand(seed), 2+int(seed)
		sources := samples.NewMatrix(n, 16_384)
		for _, row := range sources {
			for range 8 {
				pitch, phase := 3*rng.Float64(), 7*rng.Float64()
				for i := range row {
					row[i] += math.Sin(pitch*float64(i) + phase)
				}
			}
		}
		x := mixed(sources, rng)
		if b, found, err := TF(x, n, rng); err != nil || found < n-1 || errorOf(b, x, sources) > -25 {
			t.Errorf("%d sources: %d clusters, %.1f dB (%v)", n, found, errorOf(b, x, sources), err)
		}
	}
}

func TestTFFindsNoClustersInWhiteNoise(t *testing.T) {
	for n := 2; n <= 5; n++ {
		rng := synth.Rand(uint64(n))
		if _, found, err := TF(synth.Fill(n, 20_000, rng.NormFloat64), n, rng); err != nil || found > 0 {
			t.Errorf("%d channels: %d clusters (%v)", n, found, err)
		}
	}
}

// naiveClusters merges the nearest two groups by their mean distance, again and again.
func naiveClusters(points samples.Matrix, reach float64) (groups [][]int) {
	for t := range points[0] {
		groups = append(groups, []int{t})
	}
	for {
		least, first, second := reach, 0, 0
		for j, b := range groups {
			for i, a := range groups[:j] {
				distance := 0.0
				for _, s := range a {
					for _, t := range b {
						distance += (1 - math.Abs(floats.Dot(points.Column(s), points.Column(t)))) / float64(len(a)*len(b))
					}
				}
				if distance < least {
					least, first, second = distance, i, j
				}
			}
		}
		if second == 0 {
			return groups
		}
		groups[first] = append(groups[first], groups[second]...)
		groups = slices.Delete(groups, second, second+1)
	}
}

func TestClusteringIsAverageLinkage(t *testing.T) {
	ordered := func(groups [][]int) [][]int {
		for _, group := range groups {
			slices.Sort(group)
		}
		slices.SortFunc(groups, slices.Compare)
		return groups
	}
	for seed := range uint64(10) {
		points := make(samples.Matrix, 3)
		for _, v := range synth.Fill(40, 3, synth.Rand(seed).NormFloat64) {
			points = points.Append(floats.ScaleTo(v, 1/floats.Norm(v, 2), v))
		}
		if got, want := ordered(clusterLines(points, 0.2)), ordered(naiveClusters(points, 0.2)); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}
