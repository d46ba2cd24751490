package depend

import (
	"math/rand/v2"
	"slices"

	"unblend/algo/depend/estimator"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

const (
	// alwaysHeld is the number of values up to which reading them once is quicker than reading them on every pass.
	alwaysHeld = 1 << 16
	// fewSamples is the number below which chance alone gives values as large as a strong dependence does.
	fewSamples = 30
)

// input is the checked data of one call of Measure or Test.
type input struct {
	estimator.Standardised
	// reader has all the samples, as they were given, laid out in shape.
	reader   samples.Reader
	shape    []int
	rng      *rand.Rand
	warnings []Warning
}

func newInput(r samples.Reader, shape []int, seed uint32) (*input, error) {
	if err := checkDims(r, shape); err != nil {
		return nil, err
	}
	variables, all := r.Dims()
	if variables*all <= alwaysHeld {
		r = samples.ReadAll(r)
	}
	in := &input{reader: r, rng: newRand(seed), warnings: []Warning{}}
	in.shape = slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 })
	if len(in.shape) == 0 {
		in.shape = []int{all}
	}
	in.Standardise(r)
	if in.Count < MinSamples {
		return nil, fault.New(fault.TooFewSamples,
			"Only %d samples are neither masked, NaN nor infinite. Measuring dependence takes at least %d.", in.Count, MinSamples)
	}
	for k := range variables {
		if in.IsConstant(k) {
			return nil, fault.New(fault.BadInput, "Channel %d is constant, so it cannot depend on anything. Leave it out.", k+1)
		}
	}
	if in.Count < all {
		in.warn("missing-samples", "%d of the %d samples are masked, NaN or infinite, and were left out.", all-in.Count, all)
	}
	if in.Count < max(fewSamples, 2*variables) {
		in.warn("few-samples", "%d samples of %d variables are too few to trust the result. Use more samples.", in.Count, variables)
	}
	return in, nil
}

// newRand returns this package's stream of a seed. The second word is "depend" in ASCII.
func newRand(seed uint32) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0x646570656e64)) }

func checkDims(r samples.Reader, shape []int) error {
	if r == nil {
		return fault.New(fault.BadInput, "There are no samples.")
	}
	variables, count := r.Dims()
	size := 1.0
	for _, length := range shape {
		size *= float64(max(length, 0))
	}
	matrix, _ := r.(samples.Matrix)
	switch {
	case variables < 2:
		return fault.New(fault.BadInput, "Dependence is between two or more channels, and the input has %d.", variables)
	case variables > MaxVariables:
		return fault.New(fault.TooLarge,
			"The input has %d channels, and the limit is %d. If rows and columns are swapped, transpose it.", variables, MaxVariables)
	case slices.ContainsFunc(matrix, func(row []float64) bool { return len(row) != count }):
		return fault.New(fault.BadInput, "The channels differ in length. All must have the same.")
	case len(shape) > 0 && size != float64(count):
		return fault.New(fault.BadInput, "The shape %v does not fit channels of %d samples.", shape, count)
	case count < MinSamples:
		return fault.New(fault.TooFewSamples, "There are %d samples. Measuring dependence takes at least %d.", count, MinSamples)
	}
	return nil
}
