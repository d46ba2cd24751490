package cone

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// FewestBands is the fewest channels that show the shape of an emission spectrum.
const FewestBands = 8

// FitSmoothest is Fit for a lambda stack. In the likeliest cone, a dye that is never free of another has a copy of that
// one's peak in its spectrum, and unmixing would delete their co-localisation. So it takes the smoothest spectra of the
// feasible band, and the ranges reach to the likeliest.
func FitSmoothest(p nonneg.Problem) (*nonneg.Estimate, error) {
	// The second round compares spectra that the first has cleaned.
	const rounds = 2
	f, err := newFit(p)
	if err != nil {
		return nil, err
	}
	e := f.estimate(p)
	smoothest, spectra := samples.ReadAll(e.Columns), p.Survey.Ungained(e.Columns)
	// A dye that is lost in the others' variation has no spectrum to go by.
	var distinct []int
	total := make([]float64, len(spectra[0]))
	for j, blur := range f.blurs {
		if blur <= narrowBlur {
			distinct = append(distinct, j)
			kernel.AddScaled(total, spectra[j], 1/slices.Max(spectra[j]))
		}
	}
	notches := notchesOf(total)
	for range rounds {
		for k := len(p.Known); k < len(f.facets); k++ {
			for _, j := range distinct {
				if j != k {
					amount := notches.copyOf(spectra[j], spectra[k])
					kernel.AddScaled(spectra[k], spectra[j], -amount)
					kernel.AddScaled(smoothest[k], smoothest[j], -amount)
				}
			}
		}
	}
	e.Columns, e.Variants = nonneg.Project(smoothest, len(p.Known)), append(e.Variants, e.Columns)
	return e, nil
}

// notches says of each band whether a laser's filter may cut into it. No spectrum is smooth there.
type notches []bool

func notchesOf(total []float64) notches {
	// A notch is below depth times the brightest of the width bands on either side.
	const depth, width = 0.75, 3
	found := make(notches, len(total))
	for c := 1; c < len(total)-1; c++ {
		before, after := total[max(c-width, 0):c], total[c+1:min(c+1+width, len(total))]
		found[c] = total[c] < depth*min(slices.Max(before), slices.Max(after))
	}
	return found
}

// copyOf returns the amount of other whose removal leaves spectrum the smoothest.
func (n notches) copyOf(other, spectrum []float64) (amount float64) {
	// A copy is up to highest of the peak. It must take away more than price times its own roughness.
	const steps, highest, price = 70, 0.7, 0.3
	peak := floats.MaxIdx(spectrum)
	step := highest * spectrum[peak] / slices.Max(other) / steps
	// Differences are taken over about a third of a peak's width. Over less, they would show mostly noise.
	stride := max(int(kernel.Sum(other)/slices.Max(other)/3), 1)
	trial, least, priceOfStep := slices.Clone(spectrum), math.Inf(1), price*step*n.roughness(other, stride)
	for i := 0.0; i < steps && trial[peak] > spectrum[peak]/2; i++ {
		cost := (n.roughness(trial, stride) + i*priceOfStep) / trial[peak]
		if cost < least {
			least, amount = cost, i*step
		}
		kernel.AddScaled(trial, other, -step)
	}
	return amount
}

// roughness adds up the sizes of the third differences away from the notches, and of the negative values.
func (n notches) roughness(s []float64, stride int) (sum float64) {
	// A value that stands out of a smooth curve adds 8 times its size, so a negative one costs a little less.
	const negativePrice = 3
	for c, v := range s {
		if v < 0 {
			sum -= negativePrice * v
		}
		if first := c - 3*stride; first >= 0 && !slices.Contains(n[first:c+1], true) {
			sum += math.Abs(v - 3*s[c-stride] + 3*s[c-2*stride] - s[first])
		}
	}
	return sum
}
