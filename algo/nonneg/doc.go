// Package nonneg finds the mixing matrix of nonnegative sources, which need not be independent.
//
// The samples of x = mixing·sources fill a cone whose edges are the mixing matrix's columns, and each method
// looks for that cone. Mixtures are channels × samples. A mixing matrix is channels × sources, may have negative
// entries, and comes in no particular order or scale. Missing samples are passed over.
//
// Equation numbers are those of Yang, Xiang, Rong and Xie, "A Projection Pursuit Based Method for Blind
// Separation of Nonnegative Sources" (2013).
package nonneg
