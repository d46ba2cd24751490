package depend

import "unblend/algo/fault"

// The limits on an input and on the options. They are checked before any work is done.
const (
	MaxVariables    = 256
	MinSamples      = 5
	MaxExactSamples = 200_000
	MinBandwidth    = 0.001
	MaxBandwidth    = 100
	MaxPermutations = 100_000
)

// MeasureName says what [Measure] measures.
//
//ts:name DependenceMeasure
type MeasureName string

// The measures. The empty name means QuadraticDependence.
const (
	QuadraticDependence MeasureName = "quadratic"
	MutualInformation   MeasureName = "mutual-information"
)

// Options are the settings of [Measure]. The zero value gives the defaults.
//
//ts:name DependenceOptions
type Options struct {
	// Measure is 'quadratic' by default.
	Measure MeasureName `json:"measure,omitempty"`
	// Kernel is 'gaussian' by default. Mutual information has no other.
	Kernel Kernel `json:"kernel,omitempty"`
	// Bandwidth is in standard deviations. By default it is 1 for a few channels and wider for many;
	// for mutual information it is chosen from the data.
	Bandwidth float64 `json:"bandwidth,omitempty"`
	// Exact sums over all pairs of samples, in time that grows with the square of their number.
	Exact bool `json:"exact,omitempty"`
	// Seed decides which samples and pairs are drawn, where any are.
	Seed uint32 `json:"seed,omitempty"`

	// Series is as in TestOptions.
	Series bool `json:"-"`
	// OnProgress, unless nil, hears what share of an exact sum is done.
	OnProgress func(fraction float64) `json:"-"`
}

// TestMethod says where a p-value comes from.
//
//ts:name IndependenceMethod
type TestMethod string

// The methods. The empty name means Automatic.
const (
	// Automatic is Shift if neighbouring samples are correlated, else Law if there are enough samples, else Permutation.
	Automatic TestMethod = "auto"
	// Law is the paper's γχ² approximation of the null distribution, section 2.2.3. It takes the samples as independent draws.
	Law TestMethod = "law"
	// Permutation shuffles the variables against each other. It takes the samples as independent draws.
	Permutation TestMethod = "permutation"
	// Shift slides the variables against each other, which keeps neighbours together.
	Shift TestMethod = "shift"
)

// TestOptions are the settings of [Test]. The zero value gives the defaults.
//
//ts:name IndependenceOptions
type TestOptions struct {
	// Kernel is 'gaussian' by default.
	Kernel Kernel `json:"kernel,omitempty"`
	// Bandwidth is in standard deviations. By default several are tried, and the p-value allows for that.
	Bandwidth float64 `json:"bandwidth,omitempty"`
	// Method is 'auto' by default.
	Method TestMethod `json:"method,omitempty"`
	// Permutations is the number of permutations or shifts: by default 999, or 199 where they are slow. It rules out 'law'.
	Permutations int `json:"permutations,omitempty"`
	// Seed decides the permutations, and which samples are drawn, where any are.
	Seed uint32 `json:"seed,omitempty"`

	// Series says that the samples follow each other in time or space, so that they are never taken for a sorted table.
	Series bool `json:"-"`
	// OnProgress, unless nil, hears what share of the permutations is done.
	OnProgress func(fraction float64) `json:"-"`
}

func (o Options) check() error {
	switch {
	case o.Measure != "" && o.Measure != QuadraticDependence && o.Measure != MutualInformation:
		return fault.New(fault.BadOption, "There is no measure '%s'. Use 'quadratic' or 'mutual-information'.", o.Measure)
	case o.Measure == MutualInformation && o.Kernel == Cauchy:
		return fault.New(fault.BadOption,
			"Mutual information needs a density, and the Cauchy kernel is not one. Leave out the option 'kernel'.")
	}
	return checkKernel(o.Kernel, o.Bandwidth)
}

func (o TestOptions) check() error {
	switch {
	case o.Method != "" && o.Method != Automatic && o.Method != Law && o.Method != Permutation && o.Method != Shift:
		return fault.New(fault.BadOption, "There is no test method '%s'. Use 'auto', 'law', 'permutation' or 'shift'.", o.Method)
	case o.Permutations < 0 || o.Permutations > MaxPermutations:
		return fault.New(fault.BadOption, "The option 'permutations' is %d. It must be from 1 to %d.", o.Permutations, MaxPermutations)
	case o.Permutations > 0 && o.Method == Law:
		return fault.New(fault.BadOption, "The method 'law' makes no permutations. Leave out one of the two options.")
	}
	return checkKernel(o.Kernel, o.Bandwidth)
}

func checkKernel(k Kernel, bandwidth float64) error {
	if k != "" && k != Gaussian && k != Cauchy {
		return fault.New(fault.BadOption, "There is no kernel '%s'. Use 'gaussian' or 'cauchy'.", k)
	}
	if bandwidth != 0 && !(bandwidth >= MinBandwidth && bandwidth <= MaxBandwidth) {
		return fault.New(fault.BadOption, "The option 'bandwidth' is %g. It is in standard deviations, and must be from %g to %d.",
			bandwidth, MinBandwidth, MaxBandwidth)
	}
	return nil
}
