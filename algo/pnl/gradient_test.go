package pnl

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/linalg"
	"unblend/algo/synth"
)

func TestGradientsOfEveryCriterion(t *testing.T) {
	rng := synth.Rand(1)
	x := synth.Bend(synth.Mix(synth.CrosstalkMixing(3, rng), synth.Fill(3, 401, synth.Laplace(rng))), 0)
	l, _ := (&fitter{rng: rng}).objectives(x)
	s, err := l.start(gaussianStart, linalg.Identity(3), rng)
	if err != nil {
		t.Fatal(err)
	}
	c, err := l.reparametrise(s)
	if err != nil {
		t.Fatal(err)
	}
	under := func(d density) measure { return l.reducedWith(slices.Repeat([]density{d}, 3), 0) }
	for name, m := range map[string]measure{
		"kernel": under(kernelDensity{0.3}), "bounded": under(boundedDensity{kernelDensity{0.2}}),
		"power": under(generalisedGaussian{0.1, false}), "skewed": under(generalisedGaussian{0.1, true}),
		"information": information(), "quadratic": quadratic(),
	} {
		objective, at, got := l.inCoordinates(m, c), synth.Fill(1, c.len(), synth.Rand(2).NormFloat64)[0], make([]float64, c.len())
		floats.Scale(0.03, at)
		want := fd.Gradient(nil, func(at []float64) float64 { return objective(at, got) }, at, &fd.Settings{Formula: fd.Central, Step: 1e-6})
		if objective(at, got); !(floats.Distance(got, want, 2) < 1e-4*floats.Norm(want, 2)) {
			t.Errorf("%s: got %.5f, want %.5f", name, got, want)
		}
	}
}

func TestDensitiesGiveKnownEntropies(t *testing.T) {
	rng := synth.Rand(1)
	for _, c := range []struct {
		name    string
		draw    func() float64
		entropy float64
		power   bool
	}{
		{"Laplace", synth.Laplace(rng), 1 + math.Ln2, true},
		{"uniform", synth.Uniform(rng), math.Ln2, true},
		{"exponential", rng.ExpFloat64, 1, true},
		{"two modes", func() float64 { return 12*float64(rng.IntN(2)) + rng.NormFloat64() }, math.Log(2*math.Pi*math.E)/2 + math.Ln2, false},
	} {
		y, room, shape := synth.Fill(1, 5000, c.draw)[0], newScratch(5000), gaussianShape
		var d density
		// Each choice takes a few more steps in the shape.
		for range 8 {
			d, _ = chooseDensity(room, y, shape[:], fine)
		}
		_, power := d.(generalisedGaussian)
		if got, _ := d.fit(room, y, shape[:]); math.Abs(got-c.entropy) > 0.05 || power != c.power {
			t.Errorf("%s: %.3f by %#v, want %.3f", c.name, got, d, c.entropy)
		}
	}
}
