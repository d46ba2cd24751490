package separate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/model"
	"unblend/algo/nonneg"
	"unblend/algo/nonneg/endmembers"
	"unblend/algo/samples"
)

// mostUnimodalValues limits a table that is fitted with unimodality, all of which takes part in every round.
const mostUnimodalValues = 1 << 22

func (o Options) checkUnimodal(d Data) error {
	channels, count := d.Samples.Dims()
	switch {
	case o.Unimodal == "":
		return nil
	case len(d.Shape) > 1:
		return fault.New(fault.BadOption, "The option 'unimodal' is for tables, and this input is a picture or a stack.")
	case channels*count > mostUnimodalValues:
		return fault.New(fault.TooLarge, "The option 'unimodal' takes a table of at most %d values.", mostUnimodalValues)
	}
	return fault.OneOf("The option 'unimodal'", o.Unimodal, model.AlongSamples, model.AlongChannels)
}

// makeUnimodal fits the table again from the solution s on, with one peak in each source's amounts or in its column.
// Amounts have a peak in each recording. The ranges remain those without that constraint.
func (p *problem) makeUnimodal(s *solution) error {
	if p.options.Unimodal == "" {
		return nil
	}
	if !s.nonnegative {
		return fault.New(fault.BadOption, "The option 'unimodal' is for nonnegative sources, and these take both signs.")
	}
	x, lengths := presentInRuns(p.x, p.data.Breaks)
	for c, offset := range s.offset {
		floats.AddConst(-offset, x[c])
	}
	start := samples.Matrix(linalg.Rows(s.mixing)).Transposed()
	columns := endmembers.Factor{Profiles: samples.ReadAll(start), Known: len(p.options.Known)}
	amounts := endmembers.Factor{Profiles: nonneg.OtherFactor(start, x, true), Constrain: unimodalInEach(lengths)}
	lowest, _ := kernel.Range(s.mixing.RawMatrix().Data)
	if p.options.Unimodal == model.AlongChannels {
		columns.Constrain, amounts.Constrain = endmembers.Unimodal, endmembers.Nonnegative
	} else if lowest >= 0 {
		columns.Constrain = endmembers.Nonnegative
	}
	s.unconverged = !endmembers.Refine(x, columns, amounts)
	if nonneg.Unmixing(columns.Profiles) == nil {
		return fault.New(fault.NoSolution,
			"The table does not hold %d sources that each have one peak along the %s. Ask for fewer, or leave that constraint out.",
			len(start), p.options.Unimodal)
	}
	for j, column := range columns.Profiles {
		// The ranges are in the scale of the start.
		floats.Scale(floats.Norm(start[j], 2)/floats.Norm(column, 2), column)
		s.mixing.SetCol(j, column)
	}
	return nil
}

// presentInRuns returns the samples of x that are not missing, and how many of them lie in each run between the breaks.
func presentInRuns(x samples.Reader, breaks []int) (present samples.Matrix, lengths []int) {
	channels, count := x.Dims()
	all, start := samples.ReadAll(x), 0
	present = make(samples.Matrix, channels)
	for _, end := range append(slices.Clone(breaks), count) {
		run := samples.Present(all.Slice(start, end))
		for c, row := range run {
			present[c] = append(present[c], row...)
		}
		lengths, start = append(lengths, len(run[0])), end
	}
	return present, lengths
}

// unimodalInEach returns the constraint that leaves one peak in each of several runs, which have these lengths.
func unimodalInEach(lengths []int) func(profile []float64) {
	return func(profile []float64) {
		for _, length := range lengths {
			endmembers.Unimodal(profile[:length])
			profile = profile[length:]
		}
	}
}
