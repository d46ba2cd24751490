package lab

import (
	"cmp"
	"math"

	"unblend/algo/depend"
	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// Law is the distribution of a source, which has mean 0 and variance 1.
type Law string

// The laws.
const (
	Uniform  Law = "uniform"
	Laplace  Law = "laplace"
	Gaussian Law = "gaussian"
)

const (
	// level is the significance level of every independence test here.
	level = 0.05
	// With fewer samples the test means little, and with more a landscape takes minutes.
	minSamples, maxSamples = 50, 100_000
	// A larger rotation, in degrees, only swaps the mixtures of a smaller one.
	maxAngle = 45
	// Beyond these bandwidths the kernel sees only single samples, or only the correlation.
	minBandwidth, maxBandwidth = 0.05, 10
)

// Pair is the set-up of the dependence paper: two independent sources, a rotation that mixes them, and a kernel.
//
//ts:name RotatedPair
type Pair struct {
	// Law is 'uniform' by default.
	Law     Law `json:"law,omitempty"`
	Samples int `json:"samples"`
	// Angle is that of the rotation, in degrees.
	Angle float64 `json:"angle"`
	// Kernel is that of Q̂. Î and Ĉ always have a Gaussian one.
	Kernel    depend.Kernel `json:"kernel,omitempty"`
	Bandwidth float64       `json:"bandwidth"`
	Seed      uint32        `json:"seed,omitempty"`
}

// draw returns the sources and their mixtures.
func (p Pair) draw() (sources, mixed samples.Matrix, err error) {
	if err := cmp.Or(
		fault.OneOf("The law", p.Law, Uniform, Laplace, Gaussian),
		fault.OneOf("The kernel", p.Kernel, depend.Gaussian, depend.Cauchy),
		within("The number of samples", p.Samples, minSamples, maxSamples),
		within("The angle", p.Angle, 0, maxAngle),
		within("The bandwidth", p.Bandwidth, minBandwidth, maxBandwidth),
	); err != nil {
		return nil, nil, err
	}
	rng := synth.Rand(uint64(p.Seed))
	sources = synth.Fill(2, p.Samples, func() float64 {
		switch p.Law {
		case Laplace:
			return math.Copysign(math.Log(1-rng.Float64()), rng.Float64()-0.5) / math.Sqrt2
		case Gaussian:
			return rng.NormFloat64()
		default:
			return math.Sqrt(12) * (rng.Float64() - 0.5)
		}
	})
	mixed = samples.NewMatrix(2, p.Samples)
	kernel.Mul(mixed, rotation(p.Angle), sources)
	return sources, mixed, nil
}

// test is the paper's test of independence, with the pair's kernel and bandwidth.
func (p Pair) test(y samples.Matrix) (depend.Verdict, error) {
	return depend.Test(y, nil, depend.TestOptions{Kernel: p.Kernel, Bandwidth: p.Bandwidth, Method: depend.Law})
}

func rotation(degrees float64) [][]float64 {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return [][]float64{{cos, -sin}, {sin, cos}}
}
