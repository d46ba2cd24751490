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

	"unblend/algo/internal/linalg"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// autoregressions returns one source of unit variance for each pole, driven by draws.
func autoregressions(count int, draw func() float64, poles ...float64) samples.Matrix {
	sources := synth.Fill(len(poles), count, draw)
	for i, row := range sources {
		for t := 1; t < count; t++ {
			row[t] += poles[i] * row[t-1]
		}
	}
	return standardised(sources)
}

// withDrift returns a copy of x with a baseline and a slow wave, of the given height, in each channel.
func withDrift(x samples.Matrix, height float64, rng *rand.Rand) samples.Matrix {
	x = samples.ReadAll(x)
	for _, row := range x {
		baseline, cycles, phase := 1000*rng.NormFloat64(), 0.3+2*rng.Float64(), 2*math.Pi*rng.Float64()
		for t := range row {
			row[t] += baseline + height*math.Sin(phase+2*math.Pi*cycles*float64(t)/float64(len(row)))
		}
	}
	return x
}

func separateSignals(t interface{ Fatal(...any) }, x samples.Matrix) Separation {
	s, err := Signals(x, Settings{}, samples.Rand(1))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAdaptiveLikelihoodGradient(t *testing.T) {
	rng := synth.Rand(1)
	y := autoregressions(6001, synth.Laplace(rng), 0.9, 0, -0.5)
	for _, order := range []int{0, predictionOrder} {
		l := newLikelihood(y, linalg.Identity(3), order)
		l.fitModels()
		f := withFixedScales(objective(l.unmixing, l.measure))
		at, gradient := linalg.Identity(3).RawMatrix().Data, make([]float64, 9)
		floats.AddScaled(at, 0.1, synth.Fill(1, 9, rng.NormFloat64)[0])
		// The samples are float32, so the differences take a long step and are good to about four digits.
		want := fd.Gradient(nil, func(w []float64) float64 { return f(w, gradient) }, at, &fd.Settings{Formula: fd.Central, Step: 2e-3})
		want[0], want[4], want[8] = 0, 0, 0
		f(at, gradient)
		if !floats.EqualApprox(gradient, want, 3e-4) {
			t.Errorf("order %d: got %.5f, want %.5f", order, gradient, want)
		}
	}
}

func TestDensityFindsKnownScores(t *testing.T) {
	rng := synth.Rand(1)
	logistic := func() float64 { return -math.Log(1/rng.Float64() - 1) }
	for name, c := range map[string]struct {
		draw  func() float64
		score func(float64) float64
	}{
		"Gaussian": {rng.NormFloat64, func(y float64) float64 { return y }},
		"logistic": {logistic, func(y float64) float64 { return math.Tanh(y / 2) }},
		"Cauchy":   {func() float64 { return rng.NormFloat64() / rng.NormFloat64() }, func(y float64) float64 { return 2 * y / (1 + y*y) }},
	} {
		y, scores := narrowed(synth.Fill(1, 50_000, c.draw))[0], make([]float32, 50_000)
		var d density
		d.fit(y)
		d.score(scores, y)
		var miss, power float64
		for i, v := range y {
			want := c.score(float64(v))
			miss += math.Pow(float64(scores[i])-want, 2)
			power += want * want
		}
		if miss > 0.05*power {
			t.Errorf("%s: the score is %.1f%% out", name, 100*miss/power)
		}
	}
}

func TestErrorFilterFindsAnAutoregression(t *testing.T) {
	y := narrowed(autoregressions(50_000, synth.Rand(1).NormFloat64, 0.6))[0]
	// With white noise of the floor's power added, the best predictor of the first order is the pole over 1 + floor.
	if got, want := errorFilter(autocovariances(y, 1)), []float64{-0.6 / (1 + predictionFloor), 1}; !floats.EqualApprox(got, want, 0.01) {
		t.Errorf("got %.3f, want %.3f", got, want)
	}
}

func TestSignalsSeparatesAndCountsAnyDistributions(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(t, "seed"))
		n := rapid.IntRange(2, 5).Draw(t, "sources")
		sources := anySources(n, 4000, rng)
		clean := mixed(sources, rng)
		x := withDrift(clean, rapid.SampledFrom([]float64{0, 5}).Draw(t, "drift"), rng)
		if rapid.Bool().Draw(t, "missing") {
			x[0][rng.IntN(len(x[0]))] = math.NaN()
		}
		s := separateSignals(t, x)
		if got := errorOf(s.Basis, clean, sources); got > -22 || s.Count.Sources != n || s.Gaussians > 0 {
			t.Fatalf("%.1f dB, %d sources, %d Gaussian", got, s.Count.Sources, s.Gaussians)
		}
		if !mat.EqualApprox(product(s.Unmixing, s.Mixing), linalg.Identity(n), 1e-6) {
			t.Fatal("the unmixing is not the mixing's left inverse")
		}
	})
}

func TestGaussianSourcesSeparateByTheirSpectra(t *testing.T) {
	for seed := range uint64(6) {
		rng := synth.Rand(seed)
		sources := autoregressions(20_000, rng.NormFloat64, 0.9, 0.4, -0.5)
		clean := mixed(sources, rng)
		s := separateSignals(t, withDrift(clean, float64(seed%2*5), rng))
		if got := errorOf(s.Basis, clean, sources); got > -30 || s.Objective != InformationRate || s.Gaussians > 0 || !s.Converged {
			t.Errorf("seed %d: %.1f dB by objective %d, %d Gaussian, converged %v", seed, got, s.Objective, s.Gaussians, s.Converged)
		}
		r, alike, err := SOBI(clean, 3, rng)
		if got := errorOf(r.Basis, clean, sources); err != nil || got > -28 || alike > 0 || !r.Converged {
			t.Errorf("seed %d, SOBI: %.1f dB, %d alike (%v)", seed, got, alike, err)
		}
	}
}

func TestEqualGaussianSourcesAreReported(t *testing.T) {
	for seed := range uint64(6) {
		rng := synth.Rand(seed)
		sources := append(autoregressions(10_000, rng.NormFloat64, 0.5, 0.5), synth.Fill(1, 10_000, synth.Laplace(rng))...)
		x := mixed(sources, rng)
		if s := separateSignals(t, x); s.Gaussians != 2 {
			t.Errorf("seed %d: %d Gaussian", seed, s.Gaussians)
		}
		if _, alike, _ := SOBI(x, 3, rng); alike != 2 {
			t.Errorf("seed %d, SOBI: %d alike", seed, alike)
		}
	}
}

// Prediction errors of smooth sources are mostly the sensors' noise, and a drift filter removes slow sources.
func TestSignalsSeparatesNoisyWavesOfAnySpeed(t *testing.T) {
	for _, speed := range []float64{0.002, 0.02, 0.2} {
		rng, sources := synth.Rand(1), samples.NewMatrix(2, 8000)
		for i := range sources[0] {
			sources[0][i], sources[1][i] = math.Sin(speed*float64(i)), math.Sin(1+2.37*speed*float64(i))
		}
		clean := synth.Mix(mat.NewDense(2, 2, []float64{1, 0.6, 0.4, 1}), sources)
		x := samples.ReadAll(clean)
		synth.AddNoise(x, 25, rng)
		if got := errorOf(separateSignals(t, x).Basis, clean, sources); got > -22 {
			t.Errorf("speed %g: %.1f dB", speed, got)
		}
	}
}

func TestSignalsIgnoresGlitchesAndKeepsRareSources(t *testing.T) {
	for seed := range uint64(8) {
		rng := synth.Rand(seed)
		sources := autoregressions(10_000, synth.Laplace(rng), 0.9, 0.5, 0)
		clean := mixed(sources, rng)
		x := samples.ReadAll(clean)
		for range 1 + seed {
			x[rng.IntN(3)][rng.IntN(10_000)] = 500
		}
		if got := errorOf(separateSignals(t, x).Basis, clean, sources); got > -25 {
			t.Errorf("glitches, seed %d: %.1f dB", seed, got)
		}

		sources[2] = synth.Fill(1, 10_000, func() float64 { return rng.NormFloat64() * (1 + 500*math.Floor(rng.Float64()+0.003)) })[0]
		x = mixed(sources, rng)
		if got := errorOf(separateSignals(t, x).Basis, x, sources); got > -25 {
			t.Errorf("a rare source, seed %d: %.1f dB", seed, got)
		}
	}
}

func TestCountLeavesOutOnlyNoise(t *testing.T) {
	for seed := range uint64(8) {
		rng := synth.Rand(seed)
		noisy := synth.Mix(synth.GaussianMixing(9, 3, rng), autoregressions(6000, synth.Laplace(rng), 0.9, 0.5, 0))
		rounded := samples.ReadAll(noisy)
		for _, row := range rounded {
			for i, v := range row {
				row[i] = math.Round(2048 + 100*v)
			}
		}
		synth.AddNoise(noisy, 25, rng)
		weakGaussian := append(synth.Fill(3, 6000, synth.Laplace(rng)), synth.Fill(1, 6000, func() float64 { return rng.NormFloat64() / 1000 })...)
		// Two weak sources, equally strong, whose kurtoses cancel.
		pair := standardised(slices.Concat(synth.Fill(1, 6000, synth.Uniform(rng)), synth.Fill(1, 6000, func() float64 { return math.Log(rng.ExpFloat64() / rng.ExpFloat64()) })))
		cancelling := append(synth.Fill(2, 6000, func() float64 { return 10 * rng.ExpFloat64() }), pair...)
		for name, c := range map[string]struct {
			x    samples.Matrix
			want int
		}{
			"noise":               {noisy, 3},
			"noise and drift":     {withDrift(noisy, 5, rng), 3},
			"rounding":            {rounded, 3},
			"one weak Gaussian":   {mixed(weakGaussian, rng), 4},
			"cancelling kurtoses": {cancelling, 4},
			"many sources":        {mixed(synth.Fill(20, 6000, synth.Uniform(rng)), rng), 20},
		} {
			if got, err := CountSignals(c.x, rng); err != nil || got.Sources != c.want {
				t.Errorf("seed %d, %s: %d, want %d (%v)", seed, name, got.Sources, c.want, err)
			}
		}
	}
}

// In these mixtures the two weakest components are about equally strong, and by themselves look Gaussian.
func TestCountKeepsSourcesThatBentSensorsMakeLookLikeNoise(t *testing.T) {
	for _, seed := range []int{22, 246} {
		rng := synth.Rand(uint64(seed))
		sources := synth.Fill(4, 20_000, synth.Laplace(rng))
		x := synth.Bend(synth.Mix(synth.CrosstalkMixing(4, rng), sources), seed)
		if got, err := CountSignals(x, rng); err != nil || got.Sources != 4 {
			t.Errorf("seed %d: %d sources (%v)", seed, got.Sources, err)
		}
	}
}

// The runs that are held in memory give about −43 dB.
func TestSignalsHasTheAccuracyOfALongRecording(t *testing.T) {
	for _, drift := range []float64{0, 20} {
		rng := synth.Rand(2)
		sources := autoregressions(300_000, synth.Laplace(rng), 0.3, 0.2, 0.1, 0, 0, -0.1)
		clean := mixed(sources, rng)
		x := withDrift(clean, drift, rng)
		x[1][123_456] = 1e12
		if got := errorOf(separateSignals(t, x).Basis, clean, sources); got > -47 {
			t.Errorf("drift %g: %.1f dB", drift, got)
		}
	}
}

func TestSignalsFindsASourceThatSoundsOnceInALongRecording(t *testing.T) {
	for seed := range uint64(4) {
		rng := synth.Rand(seed)
		sources := append(synth.Fill(2, 300_000, synth.Laplace(rng)), make([]float64, 300_000))
		copy(sources[2][rng.IntN(290_000):], synth.Fill(1, 1500, rng.NormFloat64)[0])
		clean := synth.Mix(synth.GaussianMixing(6, 3, rng), sources)
		x := samples.ReadAll(clean)
		synth.AddNoise(x, 40, rng)
		if s := separateSignals(t, x); s.Count.Sources != 3 || errorOf(s.Basis, clean, sources) > -20 {
			t.Errorf("seed %d: %d sources, %.1f dB", seed, s.Count.Sources, errorOf(s.Basis, clean, sources))
		}
	}
}

// The step over all the samples has to allow for the edges of uniform sources.
func TestSignalsSharpensUniformSourcesOverALongRecording(t *testing.T) {
	rng := synth.Rand(1)
	sources, mixing := synth.Fill(8, 400_000, synth.Uniform(rng)), synth.GaussianMixing(8, 8, rng)
	x := synth.Mix(mixing, sources)
	var done []float64
	s, err := Signals(x, Settings{Progress: func(share float64) { done = append(done, share) }}, rng)
	if got := errorOf(s.Basis, x, sources); err != nil || got > -52 {
		t.Errorf("%.1f dB (%v)", got, err)
	}
	if len(done) < 2 || !slices.IsSorted(done) {
		t.Errorf("the progress was %v", done)
	}
}
