package ica

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// laws returns draws that differ from a Gaussian in different ways.
func laws(rng *rand.Rand) []func() float64 {
	return []func() float64{
		synth.Uniform(rng), synth.Laplace(rng), rng.ExpFloat64,
		func() float64 { return float64(rng.IntN(2)) },
		// Two unequal modes, with about the kurtosis of a Gaussian.
		func() float64 { return 3*math.Floor(rng.Float64()+0.22) + rng.NormFloat64()/2 },
	}
}

// anySources returns n sources, each of one of the laws.
func anySources(n, count int, rng *rand.Rand) (sources samples.Matrix) {
	all := laws(rng)
	for range n {
		sources = append(sources, synth.Fill(1, count, all[rng.IntN(len(all))])...)
	}
	return sources
}

func mixed(sources samples.Matrix, rng *rand.Rand) samples.Matrix {
	return synth.Mix(synth.GaussianMixing(len(sources), len(sources), rng), sources)
}

// errorOf returns the centred M-SSE of what b makes of x.
func errorOf(b Basis, x, sources samples.Matrix) float64 {
	score, err := metric.CentredMSSE(sources, b.Components(x))
	if err != nil {
		return math.Inf(1)
	}
	return score.MSSE
}

func TestLikelihoodGradient(t *testing.T) {
	rng := synth.Rand(1)
	var y samples.Matrix
	for _, law := range laws(rng) {
		y = append(y, synth.Fill(1, 301, law)...)
	}
	n := len(standardised(y))
	objective := fitScores(y).objective(Basis{Unmixing: linalg.Identity(n), Mean: make([]float64, n)}, y)
	at, gradient := linalg.Identity(n).RawMatrix().Data, make([]float64, n*n)
	floats.AddScaled(at, 0.1, synth.Fill(1, n*n, rng.NormFloat64)[0])
	want := fd.Gradient(nil, func(w []float64) float64 { return objective(w, gradient) }, at, &fd.Settings{Formula: fd.Central})
	if objective(at, gradient); !floats.EqualApprox(gradient, want, 1e-5) {
		t.Errorf("got %.5f, want %.5f", gradient, want)
	}
}

func TestFastICASeparatesAnyLawsInAnyChannels(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n := rapid.IntRange(2, 5).Draw(t, "sources")
		sources := anySources(n, rapid.SampledFrom([]int{2000, 6000}).Draw(t, "count"), rng)
		x := synth.Mix(synth.GaussianMixing(n+rapid.IntRange(0, 3).Draw(t, "extra channels"), n, rng), sources)
		if rapid.Bool().Draw(t, "missing") {
			x[0][rng.IntN(len(x[0]))] = math.NaN()
		}
		r, err := FastICA(x, n, rng)
		if err != nil {
			t.Fatal(err)
		}
		if got := errorOf(r.Basis, x, sources); got > -20 || !r.Converged || r.Gaussians > 0 {
			t.Fatalf("%.1f dB, converged %v, %d Gaussian", got, r.Converged, r.Gaussians)
		}
		if !mat.EqualApprox(product(r.Unmixing, r.Mixing), linalg.Identity(n), 1e-6) {
			t.Fatal("the unmixing is not the mixing's left inverse")
		}
	})
}

// The fixed-point iteration alone fails on about one of these in ten.
func TestFastICASeparatesDistributionsWithNoKurtosis(t *testing.T) {
	for seed := range uint64(30) {
		rng := synth.Rand(seed)
		sources := synth.Fill(3, 4000, laws(rng)[4])
		x := mixed(sources, rng)
		if r, err := FastICA(x, 3, rng); err != nil || errorOf(r.Basis, x, sources) > -30 {
			t.Errorf("seed %d: %.1f dB (%v)", seed, errorOf(r.Basis, x, sources), err)
		}
	}
}

// The subsample of 4,096 samples alone gives about −35 dB.
func TestFastICAHasTheAccuracyOfAllTheSamples(t *testing.T) {
	rng := synth.Rand(2)
	sources := slices.Concat(synth.Fill(2, 300_000, synth.Laplace(rng)), synth.Fill(2, 300_000, synth.Uniform(rng)))
	x := mixed(sources, rng)
	if r, err := FastICA(x, 4, rng); err != nil || errorOf(r.Basis, x, sources) > -48 {
		t.Errorf("%.1f dB (%v)", errorOf(r.Basis, x, sources), err)
	}
}

func TestFastICASeparatesThirtySources(t *testing.T) {
	rng := synth.Rand(3)
	sources := anySources(30, 12_000, rng)
	x := mixed(sources, rng)
	if r, err := FastICA(x, 30, rng); err != nil || errorOf(r.Basis, x, sources) > -25 {
		t.Errorf("%.1f dB (%v)", errorOf(r.Basis, x, sources), err)
	}
}

func TestFastICAIgnoresGlitches(t *testing.T) {
	for seed := range uint64(10) {
		rng := synth.Rand(seed)
		sources := anySources(4, 10_000, rng)
		clean := mixed(sources, rng)
		x := samples.ReadAll(clean)
		for range 1 + seed {
			x[rng.IntN(4)][rng.IntN(10_000)] = 500
		}
		if r, err := FastICA(x, 4, rng); err != nil || errorOf(r.Basis, clean, sources) > -25 {
			t.Errorf("seed %d: %.1f dB (%v)", seed, errorOf(r.Basis, clean, sources), err)
		}
	}
}

func TestFastICAKeepsASourceThatIsAllSpikes(t *testing.T) {
	for seed := range uint64(10) {
		rng := synth.Rand(seed)
		spikes := synth.Fill(1, 8000, func() float64 { return rng.NormFloat64() * (1 + 500*math.Floor(rng.Float64()+0.005)) })
		sources := append(anySources(2, 8000, rng), spikes...)
		x := mixed(sources, rng)
		if r, err := FastICA(x, 3, rng); err != nil || errorOf(r.Basis, x, sources) > -25 {
			t.Errorf("seed %d: %.1f dB (%v)", seed, errorOf(r.Basis, x, sources), err)
		}
	}
}

func TestFastICACountsGaussianSources(t *testing.T) {
	for seed := range uint64(12) {
		rng := synth.Rand(seed)
		gaussians := int(seed % 4)
		sources := append(synth.Fill(2, 3000, synth.Laplace(rng)), synth.Fill(gaussians, 3000, rng.NormFloat64)...)
		if r, err := FastICA(mixed(sources, rng), len(sources), rng); err != nil || r.Gaussians != gaussians {
			t.Errorf("seed %d: %d, want %d (%v)", seed, r.Gaussians, gaussians, err)
		}
	}
}

func TestRedundancyOfAnAutoregression(t *testing.T) {
	x := synth.Fill(1, 50_000, synth.Rand(1).NormFloat64)
	if got := Redundancy(x); math.Abs(got-1) > 0.01 {
		t.Errorf("white noise: %g", got)
	}
	for i := 1; i < len(x[0]); i++ {
		x[0][i] += 0.8 * x[0][i-1]
	}
	if got, want := Redundancy(x), 1.64/0.36; math.Abs(got/want-1) > 0.05 {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestFastICARefusesWhatItCannotSeparate(t *testing.T) {
	rng := synth.Rand(1)
	if _, err := FastICA(synth.Fill(3, 3, rng.Float64), 3, rng); fault.CodeOf(err) != fault.TooFewSamples {
		t.Errorf("three samples: %v", err)
	}
	flat := synth.Mix(synth.GaussianMixing(3, 2, rng), anySources(2, 100, rng))
	if _, err := FastICA(flat, 3, rng); fault.CodeOf(err) != fault.RankDeficient {
		t.Errorf("two dimensions: %v", err)
	}
}
