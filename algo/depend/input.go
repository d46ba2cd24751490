package depend

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// maxHeld is the most values that are held in memory. Work that needs more is done on a random sample.
	maxHeld = 1 << 23
	// alwaysHeld is the number of values up to which reading them once is quicker than reading them on every pass.
	alwaysHeld = 1 << 16
	// fewSamples is the number below which no measure says much.
	fewSamples = 30
)

// input is the checked data of one call of Measure or Test.
type input struct {
	standardised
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
	in.survey(r)
	if in.count < MinSamples {
		return nil, fault.New(fault.TooFewSamples,
			"Only %d samples are neither masked, NaN nor infinite. Measuring dependence takes at least %d.", in.count, MinSamples)
	}
	for k, u := range in.units {
		if !(in.low[k] < in.high[k] && u.deviation > 0) {
			return nil, fault.New(fault.BadInput, "Channel %d is constant, so it cannot depend on anything. Leave it out.", k+1)
		}
	}
	if in.count < all {
		in.warn("missing-samples", "%d of the %d samples are masked, NaN or infinite, and were left out.", all-in.count, all)
	}
	if in.count < max(fewSamples, 2*variables) {
		in.warn("few-samples", "%d samples of %d variables are too few to trust the result. Use more samples.", in.count, variables)
	}
	return in, nil
}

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

// survey makes x stand for the samples of r, which it reads once, or twice if their squares are out of range.
func (x *standardised) survey(r samples.Reader) {
	variables, _ := r.Dims()
	x.source, x.units = r, slices.Repeat([]units{{prescale: 1}}, variables)
	x.findUnits()
	extreme := false
	for k := range x.units {
		if prescale := prescaleFor(x.low[k], x.high[k]); prescale < 1e-100 || prescale > 1e100 {
			x.units[k].prescale, extreme = prescale, true
		}
	}
	if extreme {
		x.findUnits()
	}
	for k, u := range x.units {
		x.low[k], x.high[k] = u.standard(x.low[k]), u.standard(x.high[k])
	}
}

// findUnits counts the source's samples, and finds their means, deviations and raw bounds.
func (x *standardised) findUnits() {
	variables := len(x.units)
	x.low, x.high = slices.Repeat([]float64{math.Inf(1)}, variables), slices.Repeat([]float64{math.Inf(-1)}, variables)
	sums, squares := make([]float64, variables), make([]float64, variables)
	x.count = 0
	for _, block := range samples.Blocks(x.source) {
		if block = samples.Present(block); len(block[0]) == 0 {
			continue
		}
		for k, row := range block {
			low, high := kernel.Range(row)
			x.low[k], x.high[k] = min(x.low[k], low), max(x.high[k], high)
			u := &x.units[k]
			if x.count == 0 {
				// Summing about a value of the data keeps a small spread on a large offset exact.
				u.mean = row[0] * u.prescale
			}
			kernel.Affine(row, row, u.prescale, -u.mean)
			sums[k], squares[k] = sums[k]+kernel.Sum(row), squares[k]+kernel.Dot(row, row)
		}
		x.count += len(block[0])
	}
	for k := range x.units {
		offset := sums[k] / float64(x.count)
		x.units[k].mean += offset
		x.units[k].deviation = math.Sqrt(squares[k]/float64(x.count) - offset*offset)
	}
}

// draw returns up to limit of the samples, in memory and in their order.
func (in *input) draw(limit int) *standardised {
	z := samples.Subsample(in.reader, limit, in.rng)
	for k, row := range z {
		in.units[k].convert(row, row)
	}
	return in.holding(z)
}

// hold is draw with as many samples as memory allows.
func (in *input) hold() *standardised { return in.draw(maxHeld / len(in.units)) }

// holding returns z, which are samples of x, as data in memory.
func (x *standardised) holding(z samples.Matrix) *standardised {
	return &standardised{z: z, count: len(z[0]), low: x.low, high: x.high}
}

// first returns up to count samples from the front of x, which is in memory.
func (x *standardised) first(count int) *standardised {
	return x.holding(x.z.Slice(0, min(count, x.count)))
}

// shuffle puts a random choice of count samples, in random order, at the front of x, which is in memory.
func (x *standardised) shuffle(count int, rng *rand.Rand) *standardised {
	for i := range min(count, x.count) {
		j := i + rng.IntN(x.count-i)
		for _, row := range x.z {
			row[i], row[j] = row[j], row[i]
		}
	}
	return x
}
