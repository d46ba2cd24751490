package depend_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"unblend/algo/depend"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// The formulas as they are written, and the data that the tests share.

func standardise(y samples.Matrix) (z samples.Matrix, sigmas []float64) {
	z = samples.ReadAll(y)
	for _, row := range z {
		var mean, variance float64
		for _, v := range row {
			mean += v / float64(len(row))
		}
		for _, v := range row {
			variance += (v - mean) * (v - mean) / float64(len(row))
		}
		for i := range row {
			row[i] = (row[i] - mean) / math.Sqrt(variance)
		}
		sigmas = append(sigmas, math.Sqrt(variance))
	}
	return z, sigmas
}

func naiveKernel(k depend.Kernel, x float64) float64 {
	if k == depend.Cauchy {
		below := (1 + x*x) * (1 + x*x)
		return (4 - 20*x*x) / (below * below)
	}
	return math.Exp(-x * x)
}

// naiveMeans returns meanⱼ ΠGₖ(i,j) and each mₖ(i).
func naiveMeans(y samples.Matrix, k depend.Kernel, h float64) (joint []float64, m samples.Matrix) {
	z, _ := standardise(y)
	count := len(z[0])
	joint, m = make([]float64, count), samples.NewMatrix(len(z), count)
	for i := range count {
		for j := range count {
			product := 1.0
			for v, row := range z {
				g := naiveKernel(k, (row[i]-row[j])/h)
				product *= g
				m[v][i] += g / float64(count)
			}
			joint[i] += product / float64(count)
		}
	}
	return joint, m
}

func meanOf(x []float64, f func(float64) float64) (mean float64) {
	for _, v := range x {
		mean += f(v) / float64(len(x))
	}
	return mean
}

func itself(v float64) float64 { return v }

func naiveQuadratic(y samples.Matrix, k depend.Kernel, h float64) float64 {
	joint, m := naiveMeans(y, k, h)
	productOfMeans := 1.0
	for _, row := range m {
		productOfMeans *= meanOf(row, itself)
	}
	for _, row := range m[1:] {
		for i, v := range row {
			m[0][i] *= v
		}
	}
	return (meanOf(joint, itself) + productOfMeans - 2*meanOf(m[0], itself)) / 2
}

// naiveEntropy is the joint entropy of the rows of y.
func naiveEntropy(y samples.Matrix, h float64) float64 {
	joint, _ := naiveMeans(y, depend.Gaussian, math.Sqrt2*h)
	entropy := -meanOf(joint, math.Log)
	_, sigmas := standardise(y)
	for _, sigma := range sigmas {
		entropy += math.Log(math.Sqrt(2*math.Pi) * h * sigma)
	}
	return entropy
}

func naiveInformation(y samples.Matrix, h float64) float64 {
	information := -naiveEntropy(y, h)
	for k := range y {
		information += naiveEntropy(y[k:k+1], h)
	}
	return information
}

var kernels = []depend.Kernel{depend.Gaussian, depend.Cauchy}

// A law draws values, and may then spoil their mixtures.
type law struct {
	name  string
	draw  func(*rand.Rand) float64
	spoil func(v float64, rng *rand.Rand) float64
}

func student(freedom int) func(*rand.Rand) float64 {
	return func(rng *rand.Rand) float64 {
		squares := 0.0
		for range freedom {
			v := rng.NormFloat64()
			squares += v * v
		}
		return rng.NormFloat64() / math.Sqrt(squares/float64(freedom))
	}
}

var (
	normal = law{name: "normal", draw: (*rand.Rand).NormFloat64}
	laws   = []law{
		normal,
		{name: "uniform", draw: (*rand.Rand).Float64},
		{name: "exponential", draw: (*rand.Rand).ExpFloat64},
		{name: "Student 3", draw: student(3)},
		{name: "Cauchy", draw: student(1)},
		{"integers", normal.draw, func(v float64, _ *rand.Rand) float64 { return math.Round(1.5 * v) }},
		{"mostly zero", normal.draw, func(v float64, _ *rand.Rand) float64 { return max(v-1, 0) }},
		{"outliers", normal.draw, func(v float64, rng *rand.Rand) float64 {
			if rng.IntN(500) == 0 {
				return 300 * v
			}
			return v
		}},
	}
)

// sample draws variables that share the part shared of their variance. At 0 they are independent.
func (l law) sample(variables, count int, shared float64, rng *rand.Rand) samples.Matrix {
	y := synth.Fill(variables, count, func() float64 { return math.Sqrt(1-shared) * l.draw(rng) })
	for i := 0; i < count && shared > 0; i++ {
		common := math.Sqrt(shared) * l.draw(rng)
		for _, row := range y {
			row[i] += common
		}
	}
	for _, row := range y {
		for i := 0; i < count && l.spoil != nil; i++ {
			row[i] = l.spoil(row[i], rng)
		}
	}
	return y
}

func measureOf(t testing.TB, y samples.Reader, shape []int, o depend.Options) depend.Dependence {
	t.Helper()
	result, err := depend.Measure(y, shape, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func verdictOf(t testing.TB, y samples.Reader, shape []int, o depend.TestOptions) depend.Verdict {
	t.Helper()
	verdict, err := depend.Test(y, shape, o)
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}
