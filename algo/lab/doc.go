// Package lab computes single runs of the experiments in the two papers that Unblend implements.
//
// The pursuit paper is Yang, Xiang, Rong and Xie (2013), and the dependence paper is Achard, Jutten and Pham,
// "Mutual Information and Quadratic Dependence for Post Nonlinear Blind Source Separation".
// A Recipe and its Mixture serve the first, and a Pair and its Landscape the second.
//
// Which runs make up a table or a figure is defined in web/lib/lab. Every run is decided by its seed.
package lab
