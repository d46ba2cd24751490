package depend

import "fmt"

// Dependence is what [Measure] finds.
type Dependence struct {
	// Value is Q̂, or Î in nats.
	Value float64 `json:"value"`
	// Interval is the 95% confidence interval of the quadratic dependence. Mutual information has none.
	Interval *[2]float64 `json:"interval,omitempty"`
	// StandardError is that of Q̂.
	StandardError float64 `json:"standardError,omitempty"`
	// Bandwidth is the one that was used, in standard deviations. It is 0 where mutual information was counted.
	Bandwidth float64 `json:"bandwidth"`
	// Samples is the number that were used.
	Samples int `json:"samples"`
	// Warnings are things that the user should know before using the result.
	Warnings []Warning `json:"warnings"`
}

// Verdict is what [Test] finds.
//
//ts:name IndependenceVerdict
type Verdict struct {
	// Statistic is Q̂ times the number of samples.
	Statistic float64 `json:"statistic"`
	// PValue is the chance that independent variables would look at least as dependent.
	PValue float64 `json:"pValue"`
	// Threshold is the statistic above which the test rejects independence at the 5% level.
	Threshold float64 `json:"threshold"`
	// Power is the chance that new data, as dependent as these, would exceed the threshold.
	Power float64 `json:"power"`
	// Method is where the p-value came from; never 'auto'.
	Method TestMethod `json:"method"`
	// Permutations is the number of permutations or shifts, if any were made.
	Permutations int `json:"permutations,omitempty"`
	// Bandwidth is that of the statistic, in standard deviations.
	Bandwidth float64 `json:"bandwidth"`
	// Samples is the number in the statistic.
	Samples int `json:"samples"`
	// Pairwise says that the statistic is summed over the pairs of variables.
	Pairwise bool `json:"pairwise"`
	// Warnings are things that the user should know before using the result.
	Warnings []Warning `json:"warnings"`
}

// Warning is a doubt about a result.
//
//ts:name DependenceWarning
type Warning struct {
	// Code is stable, and meant for programs.
	Code string `json:"code"`
	// Message names the cause and what to do.
	Message string `json:"message"`
}

func (in *input) warn(code, format string, args ...any) {
	in.warnings = append(in.warnings, Warning{code, fmt.Sprintf(format, args...)})
}
