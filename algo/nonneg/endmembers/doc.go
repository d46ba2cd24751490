// Package endmembers holds the estimators of hyperspectral unmixing and of chemometrics that look for the sources
// among the samples.
//
//   - NFINDR (Winter 1999) takes the n samples whose simplex has the greatest volume, |det [1; x₁ … xₙ]|. Each
//     endmember then becomes the mean of the samples that are nearly as pure in it as the purest: the material's typical
//     spectrum, and not its most extreme one.
//   - VCA (Nascimento and Bioucas-Dias 2005) scales the samples onto a plane, and takes in turn the one that projects
//     farthest on a random direction orthogonal to those already taken.
//   - ALS is multivariate curve resolution by alternating least squares (Tauler 1995). It minimises ‖X − A·S‖² over
//     A ≥ 0 and S ≥ 0, from the purest samples.
package endmembers
