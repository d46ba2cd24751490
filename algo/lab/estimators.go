package lab

import (
	"cmp"
	"math"

	"unblend/algo/depend"
	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
)

// Sensitivity is one point of Figure 1 of the dependence paper.
type Sensitivity struct {
	// HalfWidth is that of the 95% interval of Q̂, with the kernel scaled as in the paper: 𝒦(·/h)/h.
	HalfWidth float64 `json:"halfWidth"`
	// Power is the paper's formula for the power of the test at the 5% level, with Q̂ in place of Q.
	Power float64 `json:"power"`
	// Rejected says that the test found these samples dependent.
	Rejected bool `json:"rejected"`
}

// Sensitivity measures and tests the two mixtures, which are uncorrelated but dependent (section 2.2.3).
func (p Pair) Sensitivity() (Sensitivity, error) {
	_, mixed, err := p.draw()
	if err != nil {
		return Sensitivity{}, err
	}
	measured, errMeasure := depend.Measure(mixed, nil, depend.Options{Kernel: p.Kernel, Bandwidth: p.Bandwidth})
	verdict, errTest := p.test(mixed)
	const normalQuantile = 1.96
	halfWidth := normalQuantile * measured.StandardError / (p.Bandwidth * p.Bandwidth)
	return Sensitivity{halfWidth, verdict.Power, verdict.PValue < level}, cmp.Or(errMeasure, errTest)
}

// Bias is how far two estimates lie above their true values, in nats.
//
//ts:name EstimatorBias
type Bias struct {
	// Information is for Î, and Reduced for Ĉ.
	Information float64 `json:"information"`
	Reduced     float64 `json:"reduced"`
}

// Bias measures Î and Ĉ where the rotation is undone, so that the outputs are independent (section 2.1).
//
// There I is 0. A mixture of two uniform sources has a trapezoid for its density, whose entropy exceeds a
// source's by log cos θ + ½ tan θ, and that gives C.
func (p Pair) Bias() (Bias, error) {
	sources, mixed, err := p.draw()
	if err != nil {
		return Bias{}, err
	}
	if p.Law != "" && p.Law != Uniform {
		return Bias{}, fault.New(fault.BadOption, "The true value of C is known only for uniform sources. Use those.")
	}
	undo := rotation(-p.Angle)
	cos, sin := undo[0][0], undo[0][1]
	information := (&depend.Information{Bandwidth: p.Bandwidth}).Evaluate(sources, nil)
	reduced := (&depend.Reduced{Bandwidth: p.Bandwidth}).Evaluate(linalg.Dense(undo), mixed, nil, nil)
	return Bias{information, reduced + 2*math.Log(cos) + sin/cos}, nil
}
