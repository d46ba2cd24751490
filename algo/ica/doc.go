// Package ica finds the mixing matrix of linear mixtures of independent sources: x = mixing · sources.
//
// Data is channels × samples, and a mixing matrix is channels × sources, in any order and at any scale.
// Below, y = W·x are the outputs of an unmixing matrix W, and H is differential entropy.
//
// # Objectives
//
// The mutual information between the outputs at one instant is, up to a constant,
//
//	Σᵢ H(yᵢ) − log|det W|.
//
// It needs the sources to be non-Gaussian, all but one. The mutual information rate is
//
//	Σᵢ H(aᵢ ∗ yᵢ) − log|det W|,
//
// where the filter aᵢ leaves the error of predicting yᵢ from its own past (Pham 2002, "Mutual information approach to blind
// separation of stationary sources"). It needs any two sources to be non-Gaussian or to differ in their spectra.
//
// Each is a negative log-likelihood, with H(e) = −E log p(e) for a density p that is fitted to each output by penalised score
// matching (Cox 1985, "A penalty method for nonparametric estimation of the logarithmic derivative of a density function").
// Both are minimised as in Picard: by L-BFGS, preconditioned by the Hessian that independent sources would give, and with no
// constraint that the outputs be uncorrelated (Ablin, Cardoso and Gramfort 2018, "Faster independent component analysis by
// preconditioning with Hessian approximations").
//
// # Signals
//
// [Signals] is the whole path for a recording:
//
//  1. Shrink spikes, and if the recording drifts, make a copy without that (recording.go, drift.go).
//  2. Count the sources: all dimensions, but for a floor of noise (reduce.go, and package survey).
//  3. Fit up to three candidates on half of the samples: the information as recorded, the information without drift, and the
//     rate (candidates.go, likelihood.go).
//  4. Choose one by the dependence that it leaves in the other half, and by its sampling error (choice.go).
//  5. Fit that one on subsamples that double up to all the samples, and give each entry a standard error (ranges.go).
//  6. If the recording was too long to hold, finish by a Newton step over all of it (long.go).
//
// # Other methods
//
// [FastICA] fits simpler densities, which is quicker and less accurate, and takes the samples in any order. [SOBI] needs the
// sources' spectra to differ, [WPSDICA] needs them independent in one band of frequencies only, and [TF] needs each to be
// alone at some points of time and frequency.
package ica
