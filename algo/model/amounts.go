package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/nnls"
	"unblend/algo/samples"
)

// Amounts is the constraint under which the sources are solved for, once the mixing is known.
type Amounts string

// The constraints.
const (
	Unconstrained Amounts = "unconstrained"
	Nonnegative   Amounts = "nonnegative"
	SumToOne      Amounts = "sum-to-one"
)

// solver finds the amount of each source in a sample, once the mixing is known.
type solver struct {
	// used lists the channels with a weight.
	used []int
	// mixing is used channels × sources, and unmixing its weighted left inverse.
	mixing, unmixing samples.Matrix
	// shift is added to each source. It is nil unless the least squares are constrained to sum to one.
	shift []float64
	// bounds finds the nearest nonnegative amounts. It is nil if they are unconstrained.
	bounds *nnls.Solver
}

func newSolver(m Model) (*solver, error) {
	if err := m.checkParts(); err != nil {
		return nil, err
	}
	return m.solver()
}

// solver is newSolver for a model whose parts have been checked.
func (m Model) solver() (*solver, error) {
	s := &solver{used: m.Used()}
	weights := slices.Repeat([]float64{1}, len(s.used))
	for i, c := range s.used {
		row := m.Mixing[c]
		if m.Amounts == SumToOne && m.Scales != nil {
			row = floats.MulTo(make([]float64, len(row)), row, m.Scales)
		}
		s.mixing = append(s.mixing, row)
		if m.Weights != nil {
			weights[i] = m.Weights[c]
		}
	}
	if _, n := m.Dims(); len(s.used) < n {
		return nil, fault.New(fault.BadModel, "The model gives a weight to %d channels, too few for its %d sources.", len(s.used), n)
	}
	inverse, err := linalg.PseudoInverse(linalg.ScaleRows(linalg.Dense(s.mixing), weights))
	if err != nil {
		return nil, fault.New(fault.BadModel, "The model's mixing columns are linearly dependent, so its sources cannot be told apart.")
	}
	s.unmixing = linalg.Rows(inverse)
	if m.Amounts != Unconstrained {
		s.constrain(m.Amounts == SumToOne && !m.allowsShade())
	}
	for _, row := range s.unmixing {
		kernel.Product(row, row, weights)
	}
	return s, nil
}

// constrain sets bounds. With sumToOne it also makes unmixing and shift give the least squares within that plane.
func (s *solver) constrain(sumToOne bool) {
	// The covariance of the free amounts' errors, at a scale that cannot overflow.
	scaled := linalg.Dense(s.unmixing)
	entries := scaled.RawMatrix().Data
	floats.Scale(1/floats.Norm(entries, math.Inf(1)), entries)
	covariance := samples.NewMatrix(len(s.unmixing), len(s.unmixing))
	kernel.AddGram(covariance, linalg.Rows(scaled))
	if sumToOne {
		withTotal, total := make([]float64, len(covariance)), make([]float64, len(s.used))
		for j, row := range s.unmixing {
			withTotal[j] = kernel.Sum(covariance[j])
			kernel.AddScaled(total, row, 1)
		}
		s.shift = floats.ScaleTo(make([]float64, len(withTotal)), 1/kernel.Sum(withTotal), withTotal)
		for j, share := range s.shift {
			kernel.AddScaled(s.unmixing[j], total, -share)
			kernel.AddScaled(covariance[j], withTotal, -share)
		}
	}
	s.bounds = nnls.New(covariance)
}

// solve fills sources from mixed, which has passed the curves and has the offset taken off.
func (s *solver) solve(sources, mixed samples.Matrix) error {
	kernel.Mul(sources, s.unmixing, mixed)
	if !allFinite(sources) {
		if err := markMissing(sources, mixed); err != nil {
			return err
		}
	}
	s.project(sources)
	return nil
}

// project turns the product of unmixing and the channels into the amounts that meet the constraint.
func (s *solver) project(sources samples.Matrix) {
	for j, share := range s.shift {
		kernel.Affine(sources[j], sources[j], 1, share)
	}
	if s.bounds != nil {
		s.bounds.Project(sources)
	}
}

func allFinite(x samples.Matrix) bool {
	return !slices.ContainsFunc(x, func(row []float64) bool { return !kernel.Finite(row) })
}

// markMissing makes all the sources of a missing sample NaN. A source that is not finite anywhere else has overflowed.
func markMissing(sources, mixed samples.Matrix) error {
	// Zero times a row is NaN exactly where the row is not finite.
	marks := samples.NewMatrix(2, len(mixed[0]))
	zeros := [][]float64{make([]float64, max(len(mixed), len(sources)))}
	kernel.Mul(marks[:1], zeros, mixed)
	kernel.Mul(marks[1:], zeros, sources)
	for t, mark := range marks[1] {
		if mark != 0 && marks[0][t] == 0 {
			return fault.New(fault.BadInput, "The sources are too large for floating point. Scale the channels down.")
		}
	}
	for _, row := range sources {
		kernel.AddScaled(row, marks[0], 1)
	}
	return nil
}
