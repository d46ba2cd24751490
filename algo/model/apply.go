package model

import (
	"cmp"
	"math"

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
// so out may be where d's samples are, unless the model has corrections.
func Apply(m Model, d samples.Data, out samples.Writer, progress Progress) error {
	return sourceBlocks(m, d, progress, func(start int, sources samples.Matrix) {
		if m.allowsShade() {
			toFractions(sources)
		}
		for j, row := range sources {
			out.Write(j, start, row)
		}
	})
}

// Residual writes one channel to out: for each sample, the root mean square over the channels in use of what
// the model leaves unexplained, in the units that the curves give. It is zero where there are as many sources
// as channels and no constraint binds.
func Residual(m Model, d samples.Data, out samples.Writer, progress Progress) (err error) {
	defer fault.Recover(&err)
	s, d, err := m.start(d)
	if err != nil {
		return err
	}
	var buffer samples.Matrix
	return s.solveBlocks(m, d, progress, func(start int, mixed, sources samples.Matrix) {
		if buffer == nil {
			buffer = samples.NewMatrix(2, len(mixed[0]))
		}
		residual, total := buffer[0][:len(mixed[0])], buffer[1][:len(mixed[0])]
		clear(total)
		for c, row := range mixed {
			kernel.Mul([][]float64{residual}, s.mixing[c:c+1], sources)
			kernel.AddScaled(residual, row, -1)
			kernel.Product(residual, residual, residual)
			kernel.AddScaled(total, residual, 1/float64(len(mixed)))
		}
		for t, squared := range total {
			total[t] = math.Sqrt(squared)
		}
		out.Write(0, start, total)
	})
}

// Prepare checks that the model suits d, and returns d as the curves take it: without markers of missing data, and corrected.
func (m Model) Prepare(d samples.Data) (samples.Data, error) {
	d, _, err := m.prepare(d)
	return d, err
}

// prepare is Prepare, and also returns the corrections with what they measured.
func (m Model) prepare(d samples.Data) (samples.Data, []Correction, error) {
	if err := cmp.Or(d.Check(), m.checkParts()); err != nil {
		return d, nil, err
	}
	d = d.WithoutMarkers()
	if !d.IsPiece {
		if err := m.Suits(d); err != nil {
			return d, nil, err
		}
	}
	return m.Correct(d)
}

// start returns the solver of m, and d prepared for it.
func (m Model) start(d samples.Data) (*solver, samples.Data, error) {
	s, err := newSolver(m)
	if err != nil {
		return nil, d, err
	}
	d, err = m.Prepare(d)
	return s, d, err
}

// sourceBlocks calls use with the sources of each block of d.
func sourceBlocks(m Model, d samples.Data, progress Progress, use func(start int, sources samples.Matrix)) (err error) {
	defer fault.Recover(&err)
	s, d, err := m.start(d)
	if err != nil {
		return err
	}
	if s.suitsSingle(m, d) {
		return s.solveSingle(d.Samples, m.Offset, progress, use)
	}
	return s.solveBlocks(m, d, progress, func(start int, _, sources samples.Matrix) { use(start, sources) })
}

// solveBlocks calls use with each block of the channels in use, after the curves and less the offset, and its sources.
func (s *solver) solveBlocks(m Model, d samples.Data, progress Progress, use func(start int, mixed, sources samples.Matrix)) error {
	x := samples.Select(m.Curves.Straighten(d), s.used)
	_, count := x.Dims()
	buffer := samples.NewMatrix(len(s.unmixing), samples.BlockLen(x))
	for start, mixed := range samples.Blocks(x) {
		progress.tell(float64(start) / float64(count))
		for i, c := range s.used {
			if m.Offset[c] != 0 {
				kernel.Affine(mixed[i], mixed[i], 1, -m.Offset[c])
			}
		}
		sources := buffer.Slice(0, len(mixed[0]))
		if err := s.solve(sources, mixed); err != nil {
			return err
		}
		use(start, mixed, sources)
	}
	progress.tell(1)
	return nil
}
