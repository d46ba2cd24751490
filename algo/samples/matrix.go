package samples

import (
	"slices"

	"unblend/algo/internal/kernel"
)

// Matrix is data in memory: rows of one length. It is a Reader and a Writer.
type Matrix [][]float64

// Rows whose length is a multiple of conflictingLen would compete for the same lines of the processor's cache.
// They are set rowPadding apart, which is five lines.
const conflictingLen, rowPadding = 128, 40

// NewMatrix returns a rows × count matrix of zeros.
func NewMatrix(rows, count int) Matrix {
	stride := count
	if count > 0 && count%conflictingLen == 0 {
		stride += rowPadding
	}
	backing := make([]float64, rows*stride)
	m := make(Matrix, rows)
	for r := range m {
		m[r] = backing[r*stride:][:count:count]
	}
	return m
}

// Dims returns the number of rows and their length.
func (m Matrix) Dims() (channels, count int) {
	if len(m) == 0 {
		return 0, 0
	}
	return len(m), len(m[0])
}

func (m Matrix) Read(channel, start int, dst []float64) { copy(dst, m[channel][start:]) }

func (m Matrix) Write(channel, start int, src []float64) { copy(m[channel][start:], src) }

// Slice returns the samples from ≤ t < to. It shares m's memory.
func (m Matrix) Slice(from, to int) Matrix {
	view := make(Matrix, len(m))
	for r, row := range m {
		view[r] = row[from:to:to]
	}
	return view
}

// Column returns a copy of sample t.
func (m Matrix) Column(t int) []float64 {
	column := make([]float64, len(m))
	for r, row := range m {
		column[r] = row[t]
	}
	return column
}

// Transposed returns a copy of m with one row a sample.
func (m Matrix) Transposed() Matrix {
	columns := make(Matrix, len(m[0]))
	for t := range columns {
		columns[t] = m.Column(t)
	}
	return columns
}

// Gather returns a copy of the samples at the given places.
func (m Matrix) Gather(places []int) Matrix {
	out := NewMatrix(len(m), len(places))
	for r, row := range m {
		for i, t := range places {
			out[r][i] = row[t]
		}
	}
	return out
}

// Append returns m with more samples after its own. As with append, use the result in place of m.
func (m Matrix) Append(columns ...[]float64) Matrix {
	longer := slices.Clone(m)
	for r := range longer {
		for _, column := range columns {
			longer[r] = append(longer[r], column[r])
		}
	}
	return longer
}

// Rows returns the given rows of m. They share its memory.
func (m Matrix) Rows(which []int) Matrix {
	rows := make(Matrix, len(which))
	for i, r := range which {
		rows[i] = m[r]
	}
	return rows
}

// Where returns a copy of the samples of m that keep accepts.
func (m Matrix) Where(keep func(t int) bool) Matrix {
	var places []int
	for t := range m[0] {
		if keep(t) {
			places = append(places, t)
		}
	}
	return m.Gather(places)
}

// Totals returns each sample's sum over the channels.
func Totals(m Matrix) []float64 {
	totals := make([]float64, len(m[0]))
	kernel.Mul([][]float64{totals}, [][]float64{slices.Repeat([]float64{1}, len(m))}, m)
	return totals
}
