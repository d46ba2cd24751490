// Package purepixel finds the mixing matrix of nonnegative sources from pure samples: those in which only one
// source is present. It holds projection pursuit, and FIPPI and CAMNS, with which its paper compares it.
//
// The samples of x = mixing·sources fill a cone whose edges are the mixing matrix's columns. Pure samples lie on
// those edges, so the sources need not be independent.
//
// Mixtures are channels × samples. A mixing matrix is channels × sources, may have negative
// entries, and comes in no particular order or scale. Missing samples are passed over.
//
// Equation numbers are those of Yang, Xiang, Rong and Xie, "A Projection Pursuit Based Method for Blind
// Separation of Nonnegative Sources" (2013).
package purepixel
