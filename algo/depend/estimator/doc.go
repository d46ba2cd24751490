// Package estimator computes the measures of dependence, with their gradients and their sampling distributions.
// It checks no input and gives no warning: package depend does.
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
//
// Every kernel is divided by 𝒦(0). Multiply a Q̂ by [Kernel.Peak] to undo that; only [Quadratic] does so itself.
// "Work" is a rough count of multiplications, by which the quicker of two algorithms is chosen.
// Section and equation numbers are those of Achard, Jutten and Pham.
package estimator
