package depend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// jointLimit is the most samples over whose pairs a joint density is summed, unless that is to be exact.
	jointLimit = 1 << 12
	// leastPower is the variance below which a direction of the standardised data counts as absent.
	leastPower = 1e-6
)

func (in *input) information(o Options) (Dependence, error) {
	if o.Bandwidth != 0 {
		return in.plainInformation(o, o.Bandwidth), nil
	}
	in.compressTails()
	drawn := in.draw(2 * jointLimit)
	powers, axes, err := linalg.Principal(linalg.Moments(drawn.z))
	if err != nil {
		return Dependence{}, err
	}
	variables, bulks := float64(len(powers)), drawn.bulks()
	// Scott's rule, for a cloud of the volume that correlations and heavy tails leave.
	logWidth := 0.0
	for k := range powers {
		powers[k] = max(powers[k], leastPower)
		logWidth += (math.Log(powers[k])/2 + math.Log(bulks[k])) / variables
	}
	bandwidth := max(MinBandwidth, math.Pow(float64(in.count), -1/(variables+4))*max(math.Exp(logWidth), 0.05))
	if slices.Min(powers) == leastPower {
		in.warn("unresolved", "A channel is a linear function of the others, so the information is infinite. The value is only a lower bound.")
	} else if len(powers) <= maxGridVariables && min(slices.Min(bulks), math.Sqrt(slices.Min(powers))) < bandwidth {
		in.warn("unresolved", "The data are packed more tightly than the bandwidth resolves, so the value is too low. Use more samples.")
	}
	if len(powers) <= maxGridVariables {
		return in.plainInformation(o, bandwidth), nil
	}
	return in.whitenedInformation(o, powers, axes), nil
}

// plainInformation returns Î as the paper defines it.
func (in *input) plainInformation(o Options, bandwidth float64) Dependence {
	result := Dependence{Bandwidth: bandwidth, Samples: in.count}
	byPairs := pairInformation{ring: ring{onProgress: passes(o.OnProgress, len(in.units)+1)}}
	count := float64(in.count)
	if o.Exact || in.count <= 256 {
		result.Value = byPairs.exact(in.hold(), bandwidth)
		return result
	}
	var onGrid gridInformation
	if onGrid.fit(&in.standardised, bandwidth) && onGrid.filterWork(onGrid.taps) < count*count*pairWork(len(in.units)) {
		result.Value = onGrid.value(&in.standardised, nil)
		return result
	}
	x := in.draw(4 * jointLimit)
	if x.count < in.count {
		in.warn("subsampled", "No grid can hold %d variables at this bandwidth, so %d random samples were used. "+
			"The option 'exact' uses all.", len(in.units), x.count)
	}
	byPairs.onProgress = nil
	result.Value, result.Samples = byPairs.value(x, bandwidth, nil), x.count
	return result
}

// whitenedInformation is for more variables than a joint density resolves. By equation (2), I(Y) = C + I(W), where W is
// Y whitened and C needs only marginal entropies. What is left in W is measured with a kernel wide enough to have little bias.
// powers and axes are the principal components of the standardised data.
func (in *input) whitenedInformation(o Options, powers []float64, axes *mat.Dense) Dependence {
	y := in.hold()
	variables, count := len(powers), float64(y.count)
	// The symmetric whitening moves independent variables least.
	scaled, value := samples.ReadAll(samples.Matrix(linalg.Rows(axes))), 0.0
	for k, row := range scaled {
		kernel.Affine(row, row, 1/math.Sqrt(powers[k]), 0)
		value -= math.Log(powers[k]) / 2
	}
	white := linalg.Mul(linalg.Dense(linalg.Mul(axes.T(), scaled)), y.z)

	var w standardised
	entropy := Entropy{Bandwidth: math.Pow(count, -0.2)}
	if w.set(white) && slices.Min(powers) > leastPower {
		for k := range white {
			value += entropy.Evaluate(y.z[k], nil) - entropy.Evaluate(white[k], nil)
		}
	} else {
		w = *y
	}
	if !o.Exact {
		w = *w.holding(samples.Subsample(w.z, jointLimit, in.rng))
	}
	// For normal variables, a sample's own kernel adds about (1 + 1/h²)ᴷ/2N to Î.
	const bias = 0.025
	bandwidth := 1 / math.Sqrt(math.Pow(max(2, 2*bias*float64(w.count)), 1/float64(variables))-1)
	rest := pairInformation{ring: ring{onProgress: o.OnProgress}}
	if chance := float64(variables*(variables-1)) / (4 * count); chance > 0.05 {
		in.warn("biased", "With %d samples of %d variables, chance alone adds about %.2g nats. Use more samples or fewer channels.",
			y.count, variables, chance)
	}
	return Dependence{Value: value + rest.value(&w, bandwidth, nil), Bandwidth: bandwidth, Samples: y.count}
}
