// Package cone fits the facets of the cone that mixtures of nonnegative sources fill.
//
// The cone's apex is the offset, its edges are the mixing columns, and on each facet one source is zero. Single
// samples are too noisy to mark an edge, so the fit places the facets, where samples are plenty. A facet is a row of
// the unmixing matrix W, and its product with a sample is that source's amount.
//
// Each bin xₜ is divided by its length, which removes uneven light. Each source is taken to be zero with probability
// πⱼ and exponential otherwise (a spike-and-slab prior), and to be seen through Gaussian noise of variance σ²ⱼₜ, which
// follows from the survey's noise and from how much the spectra vary. The fit minimises
//
//	−log|det W| − Σₜ uₜ Σⱼ log p(wⱼ·xₜ; πⱼ, σ²ⱼₜ) + λ Σₖ ‖min(aₖ, 0)‖² / ‖aₖ‖²
//
// over W and π, with weights uₜ that add up to 1. The last term is there only where the columns aₖ must be
// nonnegative. It is the likelihood of independent factor analysis (Attias 1999) under a prior for sparse nonnegative
// sources. As π and the noise go to zero, it becomes the minimum-volume criterion of Craig (1994).
//
// A facet is supported if samples that it was not fitted on show a point mass there. One that is not is only an inner
// bound: the true facet may lie farther out, up to where a column would turn negative. That is the band of feasible
// solutions (Tauler 2001). In a lambda stack, FitSmoothest takes from that band the spectra that minimise
//
//	(‖Δ³a‖₁ + 3‖min(a, 0)‖₁ + 0.3 Σⱼ αⱼ‖Δ³aⱼ‖₁) / max a,   a = aₖ − Σⱼ αⱼaⱼ,   αⱼ ≥ 0
//
// where Δ³ takes third differences. That is the penalty of trend filtering (Tibshirani 2014).
package cone
