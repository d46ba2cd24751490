package ica

import (
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// singles are rows of samples in float32. The iterations work on them, for whitened samples need no more precision.
type singles [][]float32

func newSingles(rows, count int) singles {
	// Rows a power of two apart would compete for the same lines of the processor's cache.
	const line = 16
	stride := (count/line + 1 | 1) * line
	s, backing := make(singles, rows), make([]float32, rows*stride)
	for i := range s {
		s[i] = backing[i*stride:][:count]
	}
	return s
}

// narrowed returns x in float32.
func narrowed(x samples.Matrix) singles {
	s := newSingles(x.Dims())
	for i, row := range x {
		kernel.Narrow(s[i], row, 0)
	}
	return s
}

// slice returns the samples from ≤ t < to. It shares s's memory.
func (s singles) slice(from, to int) singles {
	view := make(singles, len(s))
	for i, row := range s {
		view[i] = row[from:to]
	}
	return view
}

// evenly returns up to limit evenly spaced values of row.
func evenly(row []float32, limit int) []float64 {
	values := make([]float64, min(len(row), limit))
	step := float64(len(row)) / float64(len(values))
	for i := range values {
		values[i] = float64(row[int(float64(i)*step)])
	}
	return values
}

// peak returns the largest magnitude in s.
func (s singles) peak() (peak float64) {
	for _, row := range s {
		peak = max(peak, kernel.Peak32(row))
	}
	return peak
}
