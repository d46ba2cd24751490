package model

import (
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// combine returns r with each run of the channels that c is for passed through change, with the same run of other.
func (c Correction) combine(r, other samples.Reader, change func(values, other []float64)) samples.Reader {
	return &combined{Reader: r, other: other, changes: c.changes, change: change}
}

type combined struct {
	samples.Reader
	other   samples.Reader
	changes func(channel int) bool
	change  func(values, other []float64)
	buffer  []float64
}

func (r *combined) Read(channel, start int, dst []float64) {
	r.Reader.Read(channel, start, dst)
	if !r.changes(channel) {
		return
	}
	if len(r.buffer) < len(dst) {
		r.buffer = make([]float64, len(dst))
	}
	r.other.Read(channel, start, r.buffer[:len(dst)])
	r.change(dst, r.buffer[:len(dst)])
}

func subtract(values, other []float64) { kernel.AddScaled(values, other, -1) }

func multiply(values, other []float64) { kernel.Product(values, values, other) }
