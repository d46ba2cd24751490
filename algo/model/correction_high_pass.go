package model

import (
	"cmp"

	"unblend/algo/fault"
	"unblend/algo/samples"
)

// HighPass is the correction that takes slow drift out of signals.
const HighPass CorrectionKind = "high-pass"

var highPassCorrector = corrector{
	settings: []string{"channels", "cutoff", "sampleRate"},
	check:    checkHighPass,
	measure:  measureHighPass,
	apply: func(c Correction, _ Model, d samples.Data) (samples.Reader, error) {
		channels, length := d.Samples.Dims()
		if d.Shape != nil {
			length = d.Shape[len(d.Shape)-1]
		}
		return &highPassed{d.Samples, c, length, make([]stretch, channels)}, nil
	},
	reach: func(c Correction) int { return averages * c.halfWindow() },
}

const (
	// The drift is a moving average, taken averages times over. That is nearly a Gaussian, so it neither rings nor delays.
	averages = 3
	// windowPeriods is the average's length, in periods of the cutoff, at which half the power passes there.
	windowPeriods = 0.4765
	// A period of the cutoff has at least leastPeriod samples, so that a whole number of them comes near that length.
	// It has at most mostPeriod, which bounds the memory.
	leastPeriod = 10
	mostPeriod  = 1 << 20
)

func (c Correction) halfWindow() int { return int(windowPeriods * c.SampleRate / c.Cutoff / 2) }

func checkHighPass(c Correction, code fault.Code, _ int) error {
	if !(c.Cutoff > 0 && c.SampleRate >= 0) {
		return fault.New(code, "The correction 'high-pass' needs a positive cutoff in hertz, and any sample rate must be positive too.")
	}
	return nil
}

func measureHighPass(c Correction, _ Model, d samples.Data) (Correction, error) {
	c.SampleRate = cmp.Or(d.SampleRate, c.SampleRate)
	period := c.SampleRate / c.Cutoff
	switch {
	case d.Image:
		return c, fault.New(fault.ModelMismatch, "A high-pass filter is for signals, and this input is a picture.")
	case c.SampleRate == 0:
		return c, fault.New(fault.ModelMismatch, "A high-pass filter needs the sample rate, which this input does not state. Give it with the cutoff.")
	case !(period >= leastPeriod && period <= mostPeriod):
		return c, fault.New(fault.ModelMismatch, "At %.6g samples a second, the cutoff of a high-pass filter must be from %.3g to %.3g Hz.",
			c.SampleRate, c.SampleRate/mostPeriod, c.SampleRate/leastPeriod)
	}
	return c, nil
}

type highPassed struct {
	samples.Reader
	correction Correction
	// length is that of each series. They are filtered apart.
	length int
	// latest holds each channel's last stretch, since short reads would each cost a whole window.
	latest []stretch
}

type stretch struct {
	start  int
	values []float64
}

func (h *highPassed) Read(channel, start int, dst []float64) {
	if !h.correction.changes(channel) {
		h.Reader.Read(channel, start, dst)
		return
	}
	for len(dst) > 0 {
		s := &h.latest[channel]
		if start < s.start || start >= s.start+len(s.values) {
			*s = h.filtered(channel, start, len(dst))
		}
		done := copy(dst, s.values[start-s.start:])
		start, dst = start+done, dst[done:]
	}
}

// filtered returns a stretch from start on, of at least the wanted length unless the series ends first.
func (h *highPassed) filtered(channel, start, wanted int) stretch {
	half, first := h.correction.halfWindow(), start-start%h.length
	reach := averages * half
	end := min(start+max(wanted, 2*reach), first+h.length)
	from := max(start-reach, first)
	values := make([]float64, min(end+reach, first+h.length)-from)
	h.Reader.Read(channel, from, values)
	drift := values
	for range averages {
		drift = samples.MovingAverage(drift, half)
	}
	for t := range values {
		values[t] -= drift[t]
	}
	return stretch{start, values[start-from : end-from]}
}
