// Package depend measures how far variables are from independent, after Achard, Jutten and Pham,
// "Mutual information and quadratic dependence for post nonlinear blind source separation".
//
// [Measure] and [Test] check their input and suit any data. [Quadratic], [Information], [Entropy] and [Reduced]
// are the same measures with their gradients, for use inside an optimiser, and [Strongest] and [TestPairs]
// are quick looks at its outputs.
//
// Data is K variables × N samples. Bandwidths are in standard deviations, and z is the standardised data.
// With 𝒦 the kernel and h the bandwidth:
//
//	Gₖ(i,j) = 𝒦((zₖ(i) − zₖ(j))/h)    mₖ(i) = meanⱼ Gₖ(i,j)    aₖ = mean mₖ
//	Q̂ = ½ [meanᵢⱼ ΠGₖ + Πaₖ − 2 meanᵢ Πmₖ(i)]
//	Ĥ = −mean log p̂, with p̂ a Gaussian kernel density    Î = ΣĤ(Yₖ) − Ĥ(Y)
//
// Up to three variables, the samples are spread over a grid and the kernels act on its nodes, in time linear in N.
// Otherwise the kernel is summed over pairs of samples: all of them, or as many as the accuracy needs.
// Inside the package every kernel is divided by 𝒦(0), and results are scaled back on the way out.
package depend
