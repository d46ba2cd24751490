// Package align measures how the channels of an image lie on each other, and resamples them onto one grid.
//
// Channels differ in brightness and in content, so they are matched on band-passed detail, tile by tile and from
// coarse to fine. The top of a parabola through the correlations gives a tile's displacement to a fraction of a pixel.
// A shift comes from the sum of the tiles' correlations, and a homography from a robust fit to their displacements,
// which Newton's method then takes to the top of that sum.
// Resampling is by cubic convolution (Keys 1981).
package align
