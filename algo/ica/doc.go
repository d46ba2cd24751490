// Package ica finds the mixing matrix of linear mixtures of independent sources: x = mixing · sources.
//
// Data is channels × samples, and a mixing matrix is channels × sources, in any order and at any scale.
// FastICA needs the sources independent, WPSDICA needs that in one band of frequencies only, and TF needs
// each source to be alone at some points of time and frequency.
package ica
