package depend_test

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/depend"
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func codes(warnings []depend.Warning) (codes []string) {
	for _, w := range warnings {
		codes = append(codes, w.Code)
	}
	return codes
}

// An outcome is the size of a dependence, as any of the calls gives it.
type outcome struct {
	value    float64
	warnings []depend.Warning
}

func measuring(o depend.Options) func(samples.Matrix) (outcome, error) {
	return func(y samples.Matrix) (outcome, error) {
		result, err := depend.Measure(y, nil, o)
		return outcome{result.Value, result.Warnings}, err
	}
}

var calls = map[string]func(samples.Matrix) (outcome, error){
	"quadratic":   measuring(depend.Options{}),
	"exact":       measuring(depend.Options{Exact: true, Kernel: depend.Cauchy}),
	"information": measuring(depend.Options{Measure: depend.MutualInformation}),
	"test": func(y samples.Matrix) (outcome, error) {
		verdict, err := depend.Test(y, nil, depend.TestOptions{})
		return outcome{verdict.Statistic, verdict.Warnings}, err
	},
}

type change = func(y samples.Matrix) samples.Matrix

func affine(scale, shift float64) change {
	return func(y samples.Matrix) samples.Matrix {
		kernel.Affine(y[1], y[1], scale, shift)
		return y
	}
}

func fresh(variables, count int) change {
	return func(samples.Matrix) samples.Matrix { return normal.sample(variables, count, 0.5, synth.Rand(1)) }
}

// Each row expects an error, or the answer for the clean data, or at least as much dependence, and perhaps a warning.
var awkward = []struct {
	name    string
	change  change
	code    fault.Code
	same    bool
	warning string
}{
	{name: "NaN and infinity", same: true, warning: "missing-samples", change: func(y samples.Matrix) samples.Matrix {
		return y.Append([]float64{math.NaN(), 1e9}, []float64{1e9, math.Inf(1)}, []float64{math.Inf(-1), 0})
	}},
	{name: "huge", change: affine(1e307, 0), same: true},
	{name: "tiny", change: affine(1e-310, 0), same: true},
	{name: "large offset", change: affine(1, 1e10), same: true},
	{name: "duplicate", change: func(y samples.Matrix) samples.Matrix { return samples.Matrix{y[0], y[0]} }},
	{name: "constant", change: affine(0, 0.1), code: fault.BadInput},
	{name: "all zeros", change: func(samples.Matrix) samples.Matrix { return samples.NewMatrix(2, 100) }, code: fault.BadInput},
	{name: "all NaN", change: affine(math.NaN(), 0), code: fault.TooFewSamples},
	{name: "no channel", change: fresh(0, 0), code: fault.BadInput},
	{name: "one channel", change: fresh(1, 100), code: fault.BadInput},
	{name: "ragged", change: func(y samples.Matrix) samples.Matrix { return samples.Matrix{y[0], y[1][1:]} }, code: fault.BadInput},
	{name: "no sample", change: fresh(2, 0), code: fault.TooFewSamples},
	{name: "four samples", change: fresh(2, 4), code: fault.TooFewSamples},
	{name: "ten samples", change: fresh(2, 10), warning: "few-samples"},
	{name: "fewer samples than channels", change: fresh(40, 32), warning: "few-samples"},
	{name: "too many channels", change: fresh(depend.MaxVariables+1, 10), code: fault.TooLarge},
}

func TestAwkwardInputs(t *testing.T) {
	for name, call := range calls {
		clean, _ := call(fresh(2, 500)(nil))
		for _, c := range awkward {
			got, err := call(c.change(fresh(2, 500)(nil)))
			right := got.value > clean.value || c.warning != "" && got.value >= 0
			if c.same {
				right = near(got.value, clean.value, 1e-4*clean.value)
			}
			if fault.CodeOf(err) != c.code || (err == nil && !right) || (c.warning != "" && !slices.Contains(codes(got.warnings), c.warning)) {
				t.Errorf("%s of %s: got %+v and %v; clean data give %g", name, c.name, got, err, clean.value)
			}
		}
	}
}

func TestInfiniteInformationIsFlagged(t *testing.T) {
	for _, variables := range []int{2, 5} {
		y := normal.sample(variables, 1000, 0, synth.Rand(1))
		y[1] = y[0]
		got := measureOf(t, y, nil, depend.Options{Measure: depend.MutualInformation})
		if got.Value < 2 || !slices.Contains(codes(got.Warnings), "unresolved") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	y := normal.sample(2, 50, 0, synth.Rand(1))
	for _, o := range []depend.Options{
		{Measure: "pearson"}, {Kernel: "box"}, {Bandwidth: -1}, {Bandwidth: math.NaN()}, {Bandwidth: 1e-9}, {Bandwidth: 1e9},
		{Measure: depend.MutualInformation, Kernel: depend.Cauchy},
	} {
		if _, err := depend.Measure(y, nil, o); fault.CodeOf(err) != fault.BadOption {
			t.Errorf("%+v: got %v", o, err)
		}
	}
	for _, o := range []depend.TestOptions{
		{Method: "bootstrap"}, {Kernel: "box"}, {Permutations: -1}, {Permutations: depend.MaxPermutations + 1},
		{Method: depend.Law, Permutations: 99},
	} {
		if _, err := depend.Test(y, nil, o); fault.CodeOf(err) != fault.BadOption {
			t.Errorf("%+v: got %v", o, err)
		}
	}
	if _, err := depend.Test(y, []int{7, 7}, depend.TestOptions{}); fault.CodeOf(err) != fault.BadInput {
		t.Errorf("a wrong shape gave %v", err)
	}
	long := laws[1].sample(2, depend.MaxExactSamples+1, 0, synth.Rand(1))
	if _, err := depend.Measure(long, nil, depend.Options{Exact: true}); fault.CodeOf(err) != fault.TooLarge {
		t.Errorf("a long exact sum gave %v", err)
	}
}

func TestRandomInputsGiveNumbersOrCodedErrors(t *testing.T) {
	testkit.Check(t, func(r *rapid.T) {
		shape := []int{rapid.IntRange(1, 12).Draw(r, "height"), rapid.IntRange(1, 30).Draw(r, "width")}
		count, rng := shape[0]*shape[1], synth.Rand(rapid.Uint64().Draw(r, "seed"))
		y := rapid.SampledFrom(laws).Draw(r, "law").sample(rapid.IntRange(2, 5).Draw(r, "variables"), count, rng.Float64(), rng)
		for range rapid.IntRange(0, 6).Draw(r, "spoilt") {
			y[rng.IntN(len(y))][rng.IntN(count)] = rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), 1e300, -1e12, 0}).Draw(r, "value")
		}
		k := rapid.SampledFrom(kernels).Draw(r, "kernel")
		h := rapid.SampledFrom([]float64{0, depend.MinBandwidth, 0.2, depend.MaxBandwidth}).Draw(r, "bandwidth")
		o := depend.TestOptions{Kernel: k, Bandwidth: h}
		o.Method = rapid.SampledFrom([]depend.TestMethod{depend.Law, depend.Automatic, depend.Shift}).Draw(r, "method")
		if o.Method != depend.Law {
			o.Permutations = 3
		}
		q, qErr := depend.Measure(y, shape, depend.Options{Kernel: k, Bandwidth: h})
		information, informationErr := depend.Measure(y, shape, depend.Options{Measure: depend.MutualInformation, Bandwidth: h})
		v, vErr := depend.Test(y, shape, o)
		if err := cmp.Or(qErr, informationErr, vErr); err != nil {
			if code := fault.CodeOf(err); code != fault.BadInput && code != fault.TooFewSamples {
				r.Fatal(err)
			}
			return
		}
		// JSON has no NaN or infinity.
		if _, err := json.Marshal([]any{q, information, v}); err != nil || q.Interval[0] > q.Value || q.Value > q.Interval[1] ||
			v.PValue < 0 || v.PValue > 1 || v.Power < 0 || v.Power > 1 {
			r.Fatalf("got %+v, %+v and %+v", q, information, v)
		}
	})
}
