package model

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// mostDroppedValues limits the dropped sources, which are held in memory.
const mostDroppedValues = 1 << 27

// Remix writes the channels of d to out, less the dropped sources. All else stays as it was recorded: the units, each
// channel's grid, the noise, and whatever the corrections took out before the unmixing.
func Remix(m Model, d samples.Data, drop []int, out samples.Writer, progress Progress) (err error) {
	defer fault.Recover(&err)
	_, m.Corrections, err = m.prepare(d)
	if err != nil {
		return err
	}
	if err := m.checkDrop(drop); err != nil {
		return err
	}
	remixed := d.WithoutMarkers()
	if len(drop) > 0 {
		change, err := m.changeWithout(remixed, slices.Compact(slices.Sorted(slices.Values(drop))), progress)
		if err != nil {
			return err
		}
		remixed.Samples = Correction{Channels: m.Used()}.combine(remixed.Samples, change, floats.Add)
	}
	samples.Copy(out, remixed.Samples)
	return nil
}

// restored is a part of the corrected samples, such as one source in every channel, on its way back through a correction.
type restored struct {
	samples.Data
	// source is the source that it holds, if it holds just one.
	source int
	// input is what the correction was applied to.
	input samples.Data
}

// changeWithout returns what taking away the dropped sources adds to the channels of d. The corrections have been measured.
func (m Model) changeWithout(d samples.Data, drop []int, progress Progress) (samples.Reader, error) {
	amounts, err := m.amountsOf(d, drop, progress)
	if err != nil {
		return nil, err
	}
	// inputs[i] is what correction i is applied to.
	inputs := []samples.Data{d}
	for i, c := range m.Corrections[:max(len(m.Corrections)-1, 0)] {
		next, err := c.Apply(m, inputs[i])
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, next)
	}
	restore := func(part restored, from, to int) (_ samples.Reader, err error) {
		for i := from - 1; i >= to && err == nil; i-- {
			c := m.Corrections[i]
			if correctors[c.Kind].restore != nil {
				part.input = inputs[i]
				part.Samples, err = correctors[c.Kind].restore(c, m, part)
			}
		}
		return part.Samples, err
	}

	// The curves hold for the values after the detector's corrections. So the sources go back as far as those, and only
	// the change that they make there goes on.
	detector := m.before(anyStage)
	calibrated, _, err := detector.Correct(d)
	if err != nil {
		return nil, err
	}
	dropped := make([]samples.Reader, len(drop))
	for i, j := range drop {
		d.Samples = slices.Repeat(amounts[i:i+1], len(m.Mixing))
		dropped[i], err = restore(restored{Data: d, source: j}, len(m.Corrections), len(detector.Corrections))
		if err != nil {
			return nil, err
		}
	}
	d.Samples = samples.Blockwise(calibrated.Samples, func(start int, block samples.Matrix) { m.toChange(block, start, drop, dropped) })
	return restore(restored{Data: d}, len(detector.Corrections), 0)
}

// toChange replaces the used channels of a block by the change that taking away the dropped sources makes in them.
// Adding a change keeps what a curve loses, such as the difference between two blacks.
func (m Model) toChange(block samples.Matrix, start int, drop []int, dropped []samples.Reader) {
	straight := samples.ReadAll(m.Curves.Straighten(samples.Data{Samples: block}))
	source := make([]float64, len(block[0]))
	for _, c := range m.Used() {
		before, after := straight[c], block[c]
		copy(after, before)
		for i, j := range drop {
			if m.Mixing[c][j] != 0 {
				dropped[i].Read(c, start, source)
				kernel.AddScaled(after, source, -m.Mixing[c][j])
			}
		}
		m.Curves.bend(c, before)
		m.Curves.bend(c, after)
		subtract(after, before)
	}
}

func (m Model) checkDrop(drop []int) error {
	_, n := m.Dims()
	if slices.ContainsFunc(drop, func(j int) bool { return j < 0 || j >= n }) {
		return fault.New(fault.BadOption, "The option 'drop' must hold numbers of sources, from 0 to %d.", n-1)
	}
	return nil
}

// amountsOf returns the amounts of some sources in d.
func (m Model) amountsOf(d samples.Data, which []int, progress Progress) (samples.Matrix, error) {
	_, count := d.Samples.Dims()
	if len(which) > mostDroppedValues/count {
		return nil, fault.New(fault.TooLarge,
			"The sources to drop have more than %d values. Use open and write, which remix piece by piece.", mostDroppedValues)
	}
	amounts := samples.NewMatrix(len(which), count)
	return amounts, m.amountBlocks(d, progress, func(start int, block samples.Matrix) {
		for i, j := range which {
			amounts.Write(i, start, block[j])
		}
	})
}

// amountBlocks calls use with each block of the multiples of the mixing's columns that make up d.
func (m Model) amountBlocks(d samples.Data, progress Progress, use func(start int, amounts samples.Matrix)) error {
	return sourceBlocks(m, d, progress, func(start int, sources samples.Matrix) {
		if m.Amounts == SumToOne {
			for j, scale := range m.Scales {
				kernel.Affine(sources[j], sources[j], scale, 0)
			}
		}
		use(start, sources)
	})
}

// RemixAs writes to out the channels that the model as makes of the sources of d, less the dropped ones. Between two
// models of stains, that is stain normalisation. Sources are paired by name if both have the same names, and else by order.
func RemixAs(m, as Model, d samples.Data, drop []int, out samples.Writer, progress Progress) error {
	if err := cmp.Or(m.checkParts(), as.checkParts()); err != nil {
		return err
	}
	if err := m.checkDrop(drop); err != nil {
		return err
	}
	_, n := m.Dims()
	_, other := as.Dims()
	if other != n {
		return fault.New(fault.ModelMismatch, "The model has %d sources, and the one whose colours are wanted has %d. Fit both with the same number.", n, other)
	}
	mixing := samples.Matrix(as.Mixing).Gather(m.partnersIn(as))
	return m.amountBlocks(d, progress, func(start int, amounts samples.Matrix) {
		for _, j := range drop {
			kernel.Affine(amounts[j], amounts[j], 0, 0)
		}
		for c, row := range linalg.Product(mixing, amounts) {
			kernel.Affine(row, row, 1, as.Offset[c])
			as.Curves.bend(c, row)
			out.Write(c, start, row)
		}
	})
}

// partnersIn returns the place in other of each of m's sources.
func (m Model) partnersIn(other Model) []int {
	_, n := m.Dims()
	inOrder, byName := make([]int, n), make([]int, 0, n)
	for j := range inOrder {
		inOrder[j] = j
	}
	for _, name := range m.Sources {
		k := slices.Index(other.Sources, name)
		if k >= 0 && !slices.Contains(byName, k) {
			byName = append(byName, k)
		}
	}
	if len(byName) < n {
		return inOrder
	}
	return byName
}
