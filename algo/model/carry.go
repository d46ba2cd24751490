package model

import "unblend/algo/samples"

// Outputs returns the number of channels that applying m gives: its sources, and then those that it carries.
func (m Model) Outputs() int {
	_, sources := m.Dims()
	return sources + len(m.Carried)
}

// Carry writes the carried channels of d, which m suits, to their places in out. No correction touches them.
func Carry(m Model, d samples.Data, out samples.Writer) {
	if len(m.Carried) == 0 {
		return
	}
	_, sources := m.Dims()
	for start, block := range samples.Blocks(samples.Select(d.Samples, m.Carried)) {
		for i, row := range block {
			out.Write(sources+i, start, row)
		}
	}
}
