// Package leaks measures the bleed-through between the channels of a fluorescence image in which each dye has a
// channel of its own.
//
// It works on band-passed detail, which no offset or smooth background touches. In each small patch p where dye j has
// detail, it regresses channel c on that dye, with the photon noise taken off, which gives a slope and its variance:
//
//	bₚ = leak + δₚ + εₚ,   εₚ ~ N(0, vₚ)
//
// A leak is the same in every patch and at every scale. δₚ is co-localisation, which is not: it varies from cell to
// cell, and grows with the scale. A leak is accepted on either of two kinds of evidence, and is otherwise zero.
//
//   - The dye is somewhere alone. Then δₚ is exactly zero in some patches, and their slopes make a point mass. The leak
//     maximises the likelihood ratio of a spike and slab to the slab alone, Σₚ log(1 − π + π·spike(bₚ)/slab(bₚ)).
//   - The dyes' fine detail is unrelated. Then the slopes agree. The leak is their mean under a random-effects model
//     (DerSimonian and Laird 1986), if they come from several cells, and it exceeds their scatter and their growth with the scale.
//
// Co-localisation only adds to a slope, so either way the leak must be at the lower edge of what the image shows. If a
// leak stays open, the leaks of package cone are taken, provided that each half of the image gives the same ones.
//
// Telling sources apart by how their variances change from patch to patch follows Pham and Cardoso (2001).
package leaks
