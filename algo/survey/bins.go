package survey

import (
	"cmp"
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Bins is a weighted sample of means of neighbouring samples, in the data's order, with its noise.
type Bins struct {
	// Values (channels × count) are about the offset, and times the gains.
	Values samples.Matrix
	// Weights are the inverse inclusion probabilities: how many bins of the data each one stands for.
	Weights []float64
	// A bin's variance in channel c is Constant[c] + Photon[c]·value.
	Constant, Photon []float64
	// NoiseMeasured says that alike neighbours have told the noise from the sources.
	NoiseMeasured bool
	// Despiked says that spikes were looked for, and left out.
	Despiked bool

	// principal is nil, or keeps the axes of Values once they have been found.
	principal *principalAxes
}

type principalAxes struct {
	powers []float64
	axes   samples.Matrix
}

// LeadingAxes returns up to wanted principal axes of the bins about zero, as rows, with their eigenvalues.
// The caller must not change them.
func (b Bins) LeadingAxes(wanted int) (powers []float64, axes samples.Matrix, err error) {
	kept := cmp.Or(b.principal, &principalAxes{})
	wanted = min(wanted, len(b.Values))
	if len(kept.powers) < wanted {
		kept.powers, kept.axes, err = linalg.LeadingAxes(b.Values, wanted)
		if err != nil {
			return nil, nil, err
		}
	}
	return kept.powers[:wanted:wanted], kept.axes[:wanted:wanted], nil
}

// Len returns the number of bins.
func (b Bins) Len() int { return len(b.Weights) }

// Where returns the bins that keep accepts.
func (b Bins) Where(keep func(t int) bool) Bins {
	b.Values, b.Weights = b.Values.Where(keep), samples.Matrix{b.Weights}.Where(keep)[0]
	b.principal = nil
	return b
}

// Without returns the bins less their part in the span of the orthonormal rows of basis.
func (b Bins) Without(basis samples.Matrix) Bins {
	if len(basis) > 0 {
		b.Values, b.principal = samples.ReadAll(b.Values), nil
		linalg.ProjectOut(b.Values, basis)
	}
	return b
}

// Variances returns each channel's mean noise variance over the bins.
func (b Bins) Variances() []float64 {
	variances := slices.Clone(b.Constant)
	for c, row := range b.Values {
		variances[c] += b.Photon[c] * max(kernel.Sum(row)/float64(len(row)), 0)
	}
	return variances
}

// NoisePower returns the most power that noise alone gives a unit axis among so many that hold no source: the upper
// edge of the Marchenko–Pastur distribution.
func (b Bins) NoisePower(axis []float64, noiseAxes int) float64 {
	along := kernel.Dot(axis, linalg.ScaleColumns(samples.Matrix{axis}, b.Variances())[0])
	edge := 1 + math.Sqrt(float64(noiseAxes)/float64(b.Len()))
	return along * edge * edge
}

// Transposed returns the table the other way round: each bin is a channel, and each channel a sample.
func (b Bins) Transposed() Bins {
	variances := b.Variances()
	variance := kernel.Sum(variances) / float64(len(variances))
	return Bins{
		Values: b.Values.Transposed(), Weights: linalg.Ones(len(b.Values)),
		Constant: slices.Repeat([]float64{variance}, b.Len()), Photon: make([]float64, b.Len()), NoiseMeasured: b.NoiseMeasured, Despiked: b.Despiked,
	}
}

// mostNegativePower is the share of the power that may lie below zero, beyond the noise, in nonnegative data.
const mostNegativePower = 1e-3

// Nonnegative reports whether no channel falls below its offset by more than noise.
func (b Bins) Nonnegative() bool {
	const deviations = 3
	var negative, all float64
	for c, row := range b.Values {
		all += kernel.Dot(row, row)
		for _, t := range kernel.AppendBelow(nil, row, -deviations*math.Sqrt(b.Constant[c])) {
			negative += row[t] * row[t]
		}
	}
	return negative <= mostNegativePower*all
}

// mostPatchBins bounds the bins that patchBins returns. With many channels it returns fewer.
const mostPatchBins = 4096

// patchBins returns some bins of the patches, about origin. They are of the given level if there are enough of those.
func (s *Survey) patchBins(level int, origin []float64) Bins {
	const fewest = 128
	size := 1 << level
	values := measureBins(s.patches, min(max(4*levelValues/s.channels, 4*fewest), mostPatchBins), size, func(bin []float64) float64 {
		return kernel.Sum(bin) / float64(size)
	})
	if level > 0 && len(values[0]) < fewest {
		return s.patchBins(level-1, origin)
	}
	s.toGained(values, origin)
	return s.withNoise(values, linalg.Ones(len(values[0])), level, origin)
}

// toGained subtracts origin from x and applies the gains, in place.
func (s *Survey) toGained(x samples.Matrix, origin []float64) {
	for c, row := range x {
		kernel.Affine(row, row, s.Gains[c], -origin[c]*s.Gains[c])
	}
}

// withNoise returns gained bins of one level, about origin, with their noise.
func (s *Survey) withNoise(values samples.Matrix, weights []float64, level int, origin []float64) Bins {
	// The noise's line is followed down to the origin, but not below this share of its value at the darkest samples.
	const leastConstant = 0.1
	b := Bins{Values: values, Weights: weights, NoiseMeasured: s.Ordered, Despiked: s.spikeLimits != nil}
	perSample := math.Ldexp(1, -level)
	for c, n := range s.noises {
		halfPhoton := n.photon * n.photon * perSample / 2
		atOrigin := max(n.constant+n.photon*(origin[c]-n.dark), leastConstant*n.constant, halfPhoton)
		b.Constant = append(b.Constant, atOrigin*s.Gains[c]*s.Gains[c]*perSample)
		b.Photon = append(b.Photon, n.photon*s.Gains[c]*perSample)
	}
	return b
}
