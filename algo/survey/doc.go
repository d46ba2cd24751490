// Package survey measures what every estimator needs to know about the data, once.
//
// A few patches of neighbouring samples give each channel's noise, its saturation level, and the limit for a spike.
// They also decide how many neighbours are averaged into a bin, and the offset. One read of all the data then keeps
// a bounded sample of bins, each with a probability in proportion to its leverage, so that a dark background takes
// almost none and a rare source keeps all of its own. The number of sources is counted on those bins.
//
// Signals take either sign and have no dark background. Their spikes are shrunk instead of left out ([ShrinkSpikes]), and their
// sources are the principal components above a floor of white Gaussian noise ([SignalsAboveFloor]).
//
// Data is channels × samples. A channel's gain is the inverse of its noise, so gained channels have equal noise.
package survey
