package depend_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/depend"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

var mutualInformation = depend.Options{Measure: depend.MutualInformation}

// relabelled returns a variable of equally likely levels, and a one-to-one map of it.
// The share errors of the second one's samples is drawn afresh.
func relabelled(levels, count int, errors float64, rng *rand.Rand) samples.Matrix {
	y, labels := samples.NewMatrix(2, count), rng.Perm(levels)
	for i := range count {
		level := rng.IntN(levels)
		y[0][i], y[1][i] = float64(level), float64(labels[level])
		if rng.Float64() < errors {
			y[1][i] = float64(rng.IntN(levels))
		}
	}
	return y
}

// relabelledInformation is the capacity of that symmetric channel.
func relabelledInformation(levels int, errors float64) float64 {
	n := float64(levels)
	wrong := errors / n
	right := 1 - errors + wrong
	return math.Log(n) + right*math.Log(right) + (n-1)*wrong*math.Log(max(wrong, 1e-300))
}

func jittered(row []float64, deviation float64, rng *rand.Rand) {
	for i := range row {
		row[i] += deviation * rng.NormFloat64()
	}
}

func TestInformationOfLevels(t *testing.T) {
	for _, c := range []struct {
		levels, count     int
		errors, tolerance float64
	}{
		{16, 200, 0, 0.05}, {16, 5000, 0, 0.005}, {2, 5000, 0, 0.005}, {256, 20_000, 0, 0.01}, {1000, 300_000, 0, 0.01},
		{16, 50_000, 0.2, 0.02}, {16, 1000, 0.2, 0.12}, {64, 10_000, 0.5, 0.06}, {16, 5000, 1, 0.01}, {256, 5000, 1, 0.02},
	} {
		got := measureOf(t, relabelled(c.levels, c.count, c.errors, synth.Rand(1)), nil, mutualInformation)
		if want := relabelledInformation(c.levels, c.errors); !near(got.Value, want, c.tolerance) || (c.errors == 0 && len(got.Warnings) > 0) {
			t.Errorf("%+v: got %+v, want %g", c, got, want)
		}
	}
}

func TestInformationOfLevelsIgnoresTheirValues(t *testing.T) {
	testkit.Check(t, func(r *rapid.T) {
		rng := synth.Rand(rapid.Uint64().Draw(r, "seed"))
		y := relabelled(rapid.IntRange(2, 12).Draw(r, "levels"), 3000, rapid.SampledFrom([]float64{0, 0.5, 1}).Draw(r, "errors"), rng)
		want := measureOf(t, y, nil, mutualInformation).Value
		for i, v := range y[1] {
			y[1][i] = math.Exp(20 * math.Sin(v))
		}
		if got := measureOf(t, y, nil, mutualInformation).Value; !near(got, want, 1e-9) {
			r.Fatalf("got %g, want %g", got, want)
		}
	})
}

func TestInformationOfLevelsAmongOtherVariables(t *testing.T) {
	const count = 20_000
	rng, sixteen := synth.Rand(1), math.Log(16)
	noisy, clusters, parity := relabelled(16, count, 0, rng), relabelled(16, count, 0, rng), relabelled(2, count, 1, rng)
	jittered(noisy[1], 0.02, rng)
	jittered(clusters[0], 0.02, rng)
	jittered(clusters[1], 0.02, rng)
	parity = append(parity, make([]float64, count))
	for i := range count {
		parity[2][i] = math.Abs(parity[0][i] - parity[1][i])
	}
	var manyPairs samples.Matrix
	for range 5 {
		manyPairs = append(manyPairs, relabelled(16, count, 0, rng)...)
	}
	for name, c := range map[string]struct {
		y    samples.Matrix
		want float64
	}{
		"one is continuous": {noisy, sixteen},
		"both are clusters": {clusters, sixteen},
		"parity":            {parity, math.Ln2},
		"five pairs":        {manyPairs, 5 * sixteen},
		"beside noise":      {slices.Concat(relabelled(16, count, 0, rng), normal.sample(4, count, 0, rng)), sixteen},
	} {
		if got := measureOf(t, c.y, nil, mutualInformation); !near(got.Value, c.want, 0.01*c.want) {
			t.Errorf("%s: got %+v, want %g", name, got, c.want)
		}
	}
}

// Rounding or clipping a variable can only lose information, so that of the normal variables is an upper bound.
func TestCountingInventsNoInformation(t *testing.T) {
	counted := 0
	for _, l := range laws[5:7] {
		for _, size := range [][2]int{{2, 1000}, {2, 5000}, {2, 50_000}, {3, 5000}, {6, 5000}} {
			others := float64(size[0] - 1)
			bound := -(others*math.Log(1-0.3) + math.Log(1+others*0.3)) / 2
			got := measureOf(t, l.sample(size[0], size[1], 0.3, synth.Rand(1)), nil, mutualInformation)
			if got.Bandwidth > 0 {
				continue
			}
			counted++
			if got.Value > bound+0.04 {
				t.Errorf("%s %v: got %+v, above %g", l.name, size, got, bound)
			}
		}
	}
	if counted < 3 {
		t.Errorf("only %d of the cases were counted", counted)
	}
}
