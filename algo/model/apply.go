package model

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Progress hears what share of the samples is done. It may be nil.
type Progress func(fraction float64)

func (p Progress) tell(fraction float64) {
	if p != nil {
		p(fraction)
	}
}

// Apply writes the sources of d (sources × samples) to out. A block is written only after it has been read,
// so out may be where d's samples are.
func Apply(model Model, d samples.Data, out samples.Writer, progress Progress) error {
	return solveBlocks(model, d, progress, func(_ *solver, start int, _, sources samples.Matrix) {
		for j, row := range sources {
			out.Write(j, start, row)
		}
	})
}

// Residual writes one channel to out: for each sample, the root mean square over the channels in use of what
// the model leaves unexplained, in the units that the curves give. It is zero where there are as many sources
// as channels and no constraint binds.
func Residual(model Model, d samples.Data, out samples.Writer, progress Progress) error {
	var room samples.Matrix
	return solveBlocks(model, d, progress, func(s *solver, start int, mixed, sources samples.Matrix) {
		if room == nil {
			room = samples.NewMatrix(2, len(mixed[0]))
		}
		miss, total := room[0][:len(mixed[0])], room[1][:len(mixed[0])]
		clear(total)
		for c, row := range mixed {
			kernel.Mul([][]float64{miss}, s.mixing[c:c+1], sources)
			kernel.AddScaled(miss, row, -1)
			kernel.Product(miss, miss, miss)
			kernel.AddScaled(total, miss, 1/float64(len(mixed)))
		}
		for t, squared := range total {
			total[t] = math.Sqrt(squared)
		}
		out.Write(0, start, total)
	})
}

// solveBlocks calls use with each block of the channels in use, straightened and less the offset, and its sources.
func solveBlocks(model Model, d samples.Data, progress Progress, use func(s *solver, start int, mixed, sources samples.Matrix)) (err error) {
	defer fault.Recover(&err)
	if err := d.Check(); err != nil {
		return err
	}
	s, err := newSolver(model)
	if err != nil {
		return err
	}
	if err := model.suits(d); err != nil {
		return err
	}
	x := samples.Select(model.Curves.Straighten(d), s.used)
	_, count := x.Dims()
	room := samples.NewMatrix(len(s.unmixing), samples.BlockLen(x))
	for start, mixed := range samples.Blocks(x) {
		progress.tell(float64(start) / float64(count))
		for i, c := range s.used {
			if model.Offset[c] != 0 {
				kernel.Affine(mixed[i], mixed[i], 1, -model.Offset[c])
			}
		}
		sources := room.Slice(0, len(mixed[0]))
		if err := s.solve(sources, mixed); err != nil {
			return err
		}
		use(s, start, mixed, sources)
	}
	progress.tell(1)
	return nil
}

// suits refuses data whose channels are not the ones that the model was fitted on.
func (m Model) suits(d samples.Data) error {
	if channels, _ := d.Samples.Dims(); channels != len(m.Mixing) {
		return fault.New(fault.ModelMismatch,
			"The model was fitted on %d channels, and this input has %d. Use a model made from the same channels.", len(m.Mixing), channels)
	}
	if m.Channels != nil && d.Names != nil && !slices.Equal(m.Channels, d.Names) {
		return fault.New(fault.ModelMismatch,
			"The model was fitted on the channels %q, and this input has %q. If they are the same channels in the same order, "+
				"rename them or leave their names out.", m.Channels, d.Names)
	}
	return nil
}
