// Package cone finds the mixing of nonnegative sources in measured data: x = offset + mixing·sources + noise.
//
// The samples fill a cone. Its apex is the offset, its edges are the mixing columns, and on each of its faces one
// source is zero. Single samples are too noisy to mark an edge, so Fit places the faces, where samples are plenty:
//
//  1. A survey of a few patches measures the noise, finds the flawed pixels' marks, and chooses how many neighbours
//     to average into a bin.
//  2. One read of the data gathers a bounded sample of bins, favouring the bright and the unusual.
//  3. The faces are fitted by a likelihood in which each source is often absent and the noise blurs every face.
//  4. What the faces leave open is settled by the sources' fine detail, or by the signs of the mixing.
//
// Data is channels × samples, and a mixing matrix is channels × sources. A source of a cone's own coordinates is
// called an amount, and a row of the unmixing matrix a face.
package cone
