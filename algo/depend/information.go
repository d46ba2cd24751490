package depend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/depend/estimator"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// jointSamples is the size of the subsample over whose pairs the joint density of whitened data is summed.
	jointSamples = 1 << 12
	// plainSamples is the same for a bandwidth that the caller gave, where that sum is the whole answer. It takes seconds.
	plainSamples = 1 << 14
	// exactSamples is the number up to which summing over all pairs is quicker than a grid.
	exactSamples = 256
	// pilotSamples is the size of the subsample from which the bandwidth and the estimator are chosen.
	pilotSamples = 1 << 13
	// leastEigenvalue is the variance below which a direction of the standardised data counts as absent.
	leastEigenvalue = 1e-6
	// leastWidth bounds how far correlations narrow the default bandwidth, which keeps the grid affordable.
	leastWidth = 0.05
	// jointBias is the bias, in nats, that the kernel of the whitened joint density is made wide enough to have.
	jointBias = 0.025
	// notableBias is the bias, in nats, that is worth a warning.
	notableBias = 0.05
)

// information returns the mutual information: counted if the channels are discrete, and otherwise from kernel densities.
func (in *input) information(o Options) (Dependence, error) {
	if o.Bandwidth != 0 {
		return in.plainInformation(o, o.Bandwidth), nil
	}
	if counted, ok := in.discreteInformation(o); ok {
		return counted, nil
	}
	in.compressTails()
	subsample := in.Subsample(pilotSamples, in.rng)
	eigenvalues, axes, err := linalg.Principal(linalg.Moments(subsample.Z))
	if err != nil {
		return Dependence{}, err
	}
	// The bandwidth follows Scott's rule, for data of the volume that correlations and heavy tails leave.
	variables, scales := float64(len(eigenvalues)), robustScales(subsample.Z)
	logWidth := 0.0
	for k := range eigenvalues {
		eigenvalues[k] = max(eigenvalues[k], leastEigenvalue)
		logWidth += (math.Log(eigenvalues[k])/2 + math.Log(scales[k])) / variables
	}
	bandwidth := max(MinBandwidth, math.Pow(float64(in.Count), -1/(variables+4))*max(math.Exp(logWidth), leastWidth))

	var result Dependence
	fitsGrid := len(eigenvalues) <= estimator.MaxGridVariables
	if fitsGrid {
		result = in.plainInformation(o, bandwidth)
	} else {
		result = in.whitenedInformation(o, eigenvalues, axes)
	}
	binned, isBinned := in.binnedInformation(o, subsample, result.Value)
	if isBinned {
		result = binned
	}
	switch {
	case slices.Min(eigenvalues) == leastEigenvalue:
		in.warn("unresolved", "A channel is a linear function of the others. Unless it is discrete, the information is infinite, "+
			"and the value is only a lower bound.")
	case isBinned:
		in.warn("unresolved", "The data have finer structure than a kernel resolves, so the information was counted in bins. "+
			"The value is a lower bound, which more samples would improve.")
	case fitsGrid && min(slices.Min(scales), math.Sqrt(slices.Min(eigenvalues))) < bandwidth:
		in.warn("unresolved", "The data are packed more tightly than the bandwidth resolves, so the value is too low. Use more samples.")
	}
	return result, nil
}

// plainInformation returns Î as the paper defines it.
func (in *input) plainInformation(o Options, bandwidth float64) Dependence {
	result := Dependence{Bandwidth: bandwidth, Samples: in.Count}
	if o.Exact || in.Count <= exactSamples {
		result.Value = estimator.ExactInformation(in.InMemory(in.rng), bandwidth, o.OnProgress)
		return result
	}
	if value, ok := estimator.InformationOnGrid(&in.Standardised, bandwidth); ok {
		result.Value = value
		return result
	}
	x := in.Subsample(plainSamples, in.rng)
	if x.Count < in.Count {
		in.warn("subsampled", "No grid can hold %d variables at this bandwidth, so %d random samples were used. "+
			"The option 'exact' uses all.", len(in.Units), x.Count)
	}
	result.Value, result.Samples = estimator.InformationByPairs(x, bandwidth, nil), x.Count
	return result
}

// whitenedInformation is for more variables than a joint density resolves. By equation (2), I(Y) = C + I(W), where W is
// Y whitened and C needs only marginal entropies. What is left in W is measured with a kernel wide enough to have little bias.
// eigenvalues and axes are the principal components of the standardised data.
func (in *input) whitenedInformation(o Options, eigenvalues []float64, axes *mat.Dense) Dependence {
	y := in.InMemory(in.rng)
	variables, count := len(eigenvalues), float64(y.Count)
	// The symmetric whitening moves independent variables least.
	scaled, value := samples.ReadAll(samples.Matrix(linalg.Rows(axes))), 0.0
	for k, row := range scaled {
		kernel.Affine(row, row, 1/math.Sqrt(eigenvalues[k]), 0)
		value -= math.Log(eigenvalues[k]) / 2
	}
	white := linalg.Mul(linalg.Dense(linalg.Mul(axes.T(), scaled)), y.Z)

	w := new(estimator.Standardised)
	// This is Scott's rule for one variable.
	entropy := Entropy{Bandwidth: math.Pow(count, -1./5)}
	if w.Set(white) && slices.Min(eigenvalues) > leastEigenvalue {
		for k := range white {
			value += entropy.Evaluate(y.Z[k], nil) - entropy.Evaluate(white[k], nil)
		}
	} else {
		w = y
	}
	if !o.Exact {
		w = w.WithSamples(samples.Subsample(w.Z, jointSamples, in.rng))
	}
	// For normal variables, a sample's own kernel adds about (1 + 1/h²)ᴷ/2N to Î. This solves that for h.
	bandwidth := 1 / math.Sqrt(math.Pow(max(2, 2*jointBias*float64(w.Count)), 1/float64(variables))-1)
	// Each of the K(K − 1)/2 sample correlations adds 1/2N.
	if bias := float64(variables*(variables-1)) / (4 * count); bias > notableBias {
		in.warn("biased", "With %d samples of %d variables, chance alone adds about %.2g nats. Use more samples or fewer channels.",
			y.Count, variables, bias)
	}
	return Dependence{Value: value + estimator.InformationByPairs(w, bandwidth, o.OnProgress), Bandwidth: bandwidth, Samples: y.Count}
}
