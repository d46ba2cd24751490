// Package depend measures how far variables are from independent, and tests whether chance could explain it, after
// Achard, Jutten and Pham, "Mutual information and quadratic dependence for post nonlinear blind source separation".
//
// [Measure] and [Test] check their input, suit any data, and allow for autocorrelation in series and images.
// [Quadratic], [Information], [Entropy] and [Reduced] are the same measures with their gradients, for use inside
// an optimiser. [Strongest] and [TestPairs] are quick tests of its outputs.
//
// Data is K variables × N samples, and bandwidths are in standard deviations. Package [estimator] defines and
// computes the quadratic dependence Q̂ and the mutual information Î. Package independence turns Q̂ into a p-value.
package depend

import "unblend/algo/depend/estimator"

// The measures with their gradients.
type (
	// Quadratic is the quadratic dependence Q̂.
	Quadratic = estimator.Quadratic
	// Information is the mutual information Î.
	Information = estimator.Information
	// Entropy is the entropy Ĥ of one variable.
	Entropy = estimator.Entropy
	// Reduced is the reduced criterion Ĉ.
	Reduced = estimator.Reduced
)

// Kernel is the kernel of Q̂.
type Kernel = estimator.Kernel

// The kernels. The empty name means Gaussian.
const (
	Gaussian = estimator.Gaussian
	Cauchy   = estimator.Cauchy
)
