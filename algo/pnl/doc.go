// Package pnl separates post-nonlinear mixtures, after Achard, Jutten and Pham, "Mutual information and quadratic
// dependence for post nonlinear blind source separation".
//
// The channels are Xᵢ = fᵢ(Σₖ Aᵢₖ·Sₖ), for independent sources S and unknown rising curves f. The package finds curves g
// and a matrix B that make Y = B·Z independent, where Zᵢ = gᵢ(Xᵢ). Data is channels × samples. Where there are
// more channels than sources, the most unlike ones are separated, and the others' curves are fitted to the outputs.
//
// The fit minimises their criterion (1), the mutual information of Y less that of Z, which no rising curve changes:
//
//	C = Σₖ H(Yₖ) − Σₖ H(Zₖ) − log|det B|.
//
// It searches from several starts on a subsample (search.go), refines the best minima on all the samples (refine.go), and keeps
// the curves only if the data need them (curves_needed.go).
//
// A curve is a polyline whose knots are quantiles of its channel. The logarithm of its slope is a cubic spline in the
// channel's normal scores, plus a multiple of the log slope that would make the channel Gaussian. So every curve rises,
// zero coefficients give a straight line, and a curve can turn quickly where a sensor crowds its readings together.
package pnl
