package pnl

import (
	"unblend/algo/depend"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Criterion is the measure of dependence that a fit minimises.
type Criterion string

// The criteria. The empty name means Reduced.
const (
	// Reduced is C = ΣH(Yₖ) − ΣH(Zₖ) − log|det B|, equation (1).
	Reduced Criterion = "reduced"
	// Information is the mutual information Î, summed over pairs of outputs.
	Information Criterion = "mutual-information"
	// Quadratic is the quadratic dependence Q̂, summed over pairs of outputs.
	Quadratic Criterion = "quadratic"
)

// measure is a criterion at one bandwidth.
type measure struct {
	// ofOutputs returns the part that is a function of Y and of the densities' shapes, and sets its derivatives.
	// It may spoil y.
	ofOutputs func(y, byY, shapes, byShapes [][]float64) float64
	// weight brings that part to the scale of nats, which the prior and the tolerances are in.
	weight float64
	// jacobian says that the log Jacobian of the whole map from X to Y is subtracted.
	jacobian bool
	// parametric says that every output has a generalised Gaussian density, and skewed that one of those is skewed.
	parametric, skewed bool
}

// direct returns the measure of a criterion that needs only Y, whose rows have about unit variance. It bounds them first,
// which leaves their dependence as it is. Otherwise a curve could fling out one sample, and so hide the rest inside one kernel.
func direct(evaluate func(y, byY [][]float64) float64, weight float64) measure {
	var slopes samples.Matrix
	return measure{weight: weight, ofOutputs: func(y, byY, _, _ [][]float64) float64 {
		if slopes == nil {
			slopes = samples.NewMatrix(len(y), len(y[0]))
		}
		linalg.Centre(y)
		for k, row := range y {
			kernel.InverseHypot(slopes[k], row, boundWidth)
			kernel.Product(row, row, slopes[k])
		}
		value := evaluate(y, byY)
		// The bounding function has the slope boundWidth²·slopes³.
		for k, row := range byY {
			for range 3 {
				kernel.Product(row, row, slopes[k])
			}
			kernel.Affine(row, row, boundWidth*boundWidth, 0)
		}
		linalg.Centre(byY)
		return value
	}}
}

// information is Î. Its bias cancels, so it can take a wide kernel, which keeps its grid small.
func information() measure {
	const bandwidth = 0.4
	return direct((&depend.Information{Bandwidth: bandwidth, Pairwise: true}).Evaluate, 1)
}

// quadratic is Q̂ with the Gaussian kernel. Near independence it is about a hundredth of the mutual information.
func quadratic() measure {
	const toNats = 100
	return direct((&depend.Quadratic{Bandwidth: testBandwidth, Pairwise: true}).Evaluate, toNats)
}

// reduced returns the reduced criterion, with the densities that suit the outputs of s.
//
// It takes H(Zₖ) as H(Xₖ) + E log gₖ′, which is exact. A kernel estimate of it would reward curves for
// crowding samples closer together than the kernel can see.
func (o *objective) reduced(s separator, bandwidth float64) measure {
	o.outputs(s)
	densities, optimism := make([]density, len(o.y)), 0.0
	for k, row := range o.y {
		var lower float64
		densities[k], lower = chooseDensity(o.room, row, s.shapes[k], bandwidth)
		optimism += lower
	}
	return o.reducedWith(densities, optimism)
}

// parametricReduced returns the reduced criterion with a generalised Gaussian density for every output of s.
func (o *objective) parametricReduced(s separator) measure {
	o.outputs(s)
	densities := make([]density, len(o.y))
	for k, row := range o.y {
		densities[k] = generalisedGaussianFor(o.room, row, fine)
	}
	return o.reducedWith(densities, 0)
}

// reducedWith returns the reduced criterion under the given densities, plus optimism.
func (o *objective) reducedWith(densities []density, optimism float64) measure {
	parametric, skewed := true, false
	for _, d := range densities {
		g, ok := d.(generalisedGaussian)
		parametric, skewed = parametric && ok, skewed || g.skewed
	}
	return measure{weight: 1, jacobian: true, parametric: parametric, skewed: skewed, ofOutputs: func(y, byY, shapes, byShapes [][]float64) float64 {
		sum := optimism
		for k, d := range densities {
			sum += d.entropy(o.room, y[k], byY[k], shapes[k], byShapes[k])
		}
		return sum
	}}
}
