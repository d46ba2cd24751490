package model

import (
	"cmp"
	"slices"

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
	if _, m.Corrections, err = m.prepare(d); err != nil {
		return err
	}
	if err := m.checkDrop(drop); err != nil {
		return err
	}
	drop = slices.Compact(slices.Sorted(slices.Values(drop)))
	dropped, err := m.inChannels(d, drop, progress)
	if err != nil {
		return err
	}
	used := m.Used()
	for start, block := range samples.Blocks(d.WithoutMarkers().Samples) {
		if len(drop) > 0 {
			m.subtract(block, start, used, drop, dropped)
		}
		for c, row := range block {
			out.Write(c, start, row)
		}
	}
	return nil
}

// subtract takes the dropped sources out of the used channels of a block.
func (m Model) subtract(block samples.Matrix, start int, used, drop []int, dropped []samples.Reader) {
	straight := samples.ReadAll(m.Curves.Straighten(samples.Data{Samples: block}))
	for _, c := range used {
		before, after, source := straight[c], slices.Clone(straight[c]), make([]float64, len(block[c]))
		for i, j := range drop {
			if m.Mixing[c][j] != 0 {
				dropped[i].Read(c, start, source)
				kernel.AddScaled(after, source, -m.Mixing[c][j])
			}
		}
		// Adding the change keeps what a curve loses, such as the difference between two blacks.
		m.Curves.bend(c, before)
		m.Curves.bend(c, after)
		kernel.AddScaled(after, before, -1)
		kernel.AddScaled(block[c], after, 1)
	}
}

func (m Model) checkDrop(drop []int) error {
	_, n := m.Dims()
	if slices.ContainsFunc(drop, func(j int) bool { return j < 0 || j >= n }) {
		return fault.New(fault.BadOption, "The option 'drop' must hold numbers of sources, from 0 to %d.", n-1)
	}
	return nil
}

// inChannels returns the amounts of some sources, each as it lies in every channel of d. The corrections have been measured.
func (m Model) inChannels(d samples.Data, which []int, progress Progress) (readers []samples.Reader, err error) {
	channels, count := d.Samples.Dims()
	if len(which) == 0 {
		return nil, nil
	}
	if len(which) > mostDroppedValues/count {
		return nil, fault.New(fault.TooLarge,
			"The sources to drop have more than %d values. Remix a part of the input at a time.", mostDroppedValues)
	}
	amounts := samples.NewMatrix(len(which), count)
	err = m.amountBlocks(d, progress, func(start int, block samples.Matrix) {
		for i, j := range which {
			amounts.Write(i, start, block[j])
		}
	})
	for i := 0; i < len(which) && err == nil; i++ {
		d.Samples = slices.Repeat(amounts[i:i+1], channels)
		for _, c := range slices.Backward(m.Corrections) {
			if restore := correctors[c.Kind].restore; restore != nil && err == nil {
				d.Samples, err = restore(c, m, which[i], d)
			}
		}
		readers = append(readers, d.Samples)
	}
	return readers, err
}

// amountBlocks calls use with each block of the multiples of the mixing's columns that make up d.
func (m Model) amountBlocks(d samples.Data, progress Progress, use func(start int, amounts samples.Matrix)) error {
	return solveBlocks(m, d, progress, func(_ *solver, start int, _, sources samples.Matrix) {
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
	if _, other := as.Dims(); other != n {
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
		if k := slices.Index(other.Sources, name); k >= 0 && !slices.Contains(byName, k) {
			byName = append(byName, k)
		}
	}
	if len(byName) < n {
		return inOrder
	}
	return byName
}
