// Package independence turns the statistic NQ̂ into a p-value for the hypothesis that variables are mutually independent.
//
// A test tries several statistics, which differ in bandwidth and in whether they take the variables jointly or in pairs.
// It reports the one that is least likely under independence, with a p-value that allows for that choice.
// The null distribution is the paper's approximation ([Asymptotic]), or comes from resampling ([Permutation], [Resampled]).
//
// Data must be standardised and in memory. Package depend checks it, and chooses among the three.
package independence
