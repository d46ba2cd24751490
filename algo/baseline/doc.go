// Package baseline takes smooth baselines and cosmic spikes out of a set of spectra.
//
// Each measured spectrum x is taken to be
//
//	x = spectra · amounts + polynomial + spikes + noise
//
// with a polynomial of its own. The amounts come from what no polynomial can follow, which is the peaks. Fitting both
// together is the extended multiplicative signal correction of Martens and Stark (1991). Unlike a baseline that is
// drawn under each spectrum alone, it is linear, so mixtures stay mixtures and overlapping peaks keep their feet.
//
// A set of measured spectra is bands × spectra. Pure spectra and polynomials are rows.
package baseline
