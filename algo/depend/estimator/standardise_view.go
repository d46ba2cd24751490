package estimator

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// MaxHeld is the most values that are held in memory at once, which is 64 MB. Work that needs more uses a subsample.
const MaxHeld = 1 << 23

// safeMagnitude is a size whose square, and whose reciprocal's square, can be summed with no overflow or underflow.
const safeMagnitude = 1e100

// Standardise finds the means and deviations of r, and makes x a standardised view of it.
// It reads r once, or twice if the squares of its values would overflow or vanish.
func (x *Standardised) Standardise(r samples.Reader) {
	variables, _ := r.Dims()
	x.source, x.Units = r, slices.Repeat([]Units{{prescale: 1}}, variables)
	x.findUnits()
	extreme := false
	for k := range x.Units {
		prescale := prescaleFor(x.Low[k], x.High[k])
		if prescale < 1/safeMagnitude || prescale > safeMagnitude {
			x.Units[k].prescale, extreme = prescale, true
		}
	}
	if extreme {
		x.findUnits()
	}
	for k, u := range x.Units {
		x.Low[k], x.High[k] = u.standard(x.Low[k]), u.standard(x.High[k])
	}
}

// findUnits counts the source's samples, and finds their means, deviations and raw bounds.
func (x *Standardised) findUnits() {
	variables := len(x.Units)
	x.Low, x.High = slices.Repeat([]float64{math.Inf(1)}, variables), slices.Repeat([]float64{math.Inf(-1)}, variables)
	sums, squares := make([]float64, variables), make([]float64, variables)
	x.Count = 0
	for _, block := range samples.Blocks(x.source) {
		block = samples.Present(block)
		if len(block[0]) == 0 {
			continue
		}
		for k, row := range block {
			low, high := kernel.Range(row)
			x.Low[k], x.High[k] = min(x.Low[k], low), max(x.High[k], high)
			u := &x.Units[k]
			if x.Count == 0 {
				// Summing about a value of the data keeps a small spread on a large offset exact.
				u.mean = row[0] * u.prescale
			}
			kernel.Affine(row, row, u.prescale, -u.mean)
			sums[k], squares[k] = sums[k]+kernel.Sum(row), squares[k]+kernel.Dot(row, row)
		}
		x.Count += len(block[0])
	}
	for k := range x.Units {
		offset := sums[k] / float64(x.Count)
		x.Units[k].mean += offset
		x.Units[k].deviation = math.Sqrt(squares[k]/float64(x.Count) - offset*offset)
	}
}

// IsConstant reports whether variable k of x has only one value.
func (x *Standardised) IsConstant(k int) bool {
	return !(x.Low[k] < x.High[k] && x.Units[k].deviation > 0)
}

// Subsample returns up to limit random samples of a view x, in memory and in their order.
func (x *Standardised) Subsample(limit int, rng *rand.Rand) *Standardised {
	z := samples.Subsample(x.source, limit, rng)
	for k, row := range z {
		x.Units[k].Convert(row, row)
	}
	return x.WithSamples(z)
}

// InMemory returns all the samples of a view x, or a subsample if they are more than MaxHeld values.
func (x *Standardised) InMemory(rng *rand.Rand) *Standardised {
	return x.Subsample(MaxHeld/len(x.Units), rng)
}
