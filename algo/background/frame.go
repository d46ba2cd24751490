package background

import (
	"encoding/binary"
	"math"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// MaxFrameValues limits a Frame, over all its channels. A model file with one of that size has 45 MB.
const MaxFrameValues = 1 << 24

// Frame is one plane of every channel, packed so that a model can hold it. A pixel's value is low + step × code.
type Frame struct {
	Height int `json:"height"`
	Width  int `json:"width"`
	// Low and Step have one entry a channel.
	Low  []float64 `json:"low"`
	Step []float64 `json:"step"`
	// Codes are little-endian 16-bit integers, channel by channel and row by row.
	Codes []byte `json:"codes" ts:"background.Base64"`
}

// Base64 is bytes as text.
type Base64 string

const codeBytes = 2

// MeanFrame returns the mean of the planes of the image d.
func MeanFrame(d samples.Data) (*Frame, error) {
	if !d.Image {
		return nil, fault.New(fault.BadInput, "A dark frame or a flat field must be a picture. Give it with its height and width.")
	}
	channels, count := d.Samples.Dims()
	f := &Frame{Height: d.Height(), Width: d.Width()}
	area := f.Height * f.Width
	if channels*area > MaxFrameValues {
		return nil, fault.New(fault.TooLarge, "The frame has %d values over its channels, and the limit is %d.", channels*area, MaxFrameValues)
	}
	mean, plane := make([]float64, area), make([]float64, area)
	for c := range channels {
		clear(mean)
		for start := 0; start < count; start += area {
			d.Samples.Read(c, start, plane)
			kernel.AddScaled(mean, plane, float64(area)/float64(count))
		}
		if !kernel.Finite(mean) {
			return nil, fault.New(fault.BadInput, "Channel %d of the frame has missing pixels. Every pixel needs a value.", c+1)
		}
		f.appendChannel(mean)
	}
	return f, nil
}

// appendChannel packs one channel. The step is a power of two, so a detector's counts are kept exactly.
func (f *Frame) appendChannel(values []float64) {
	low, high := kernel.Range(values)
	step := 1.0
	if high > low {
		step = math.Exp2(math.Ceil(math.Log2((high - low) / math.MaxUint16)))
	}
	f.Low, f.Step = append(f.Low, low), append(f.Step, step)
	for _, v := range values {
		f.Codes = binary.LittleEndian.AppendUint16(f.Codes, uint16((v-low)/step+0.5))
	}
}

// IsWhole reports whether the parts of f, which may come from a file, fit each other.
func (f *Frame) IsWhole() bool {
	values := float64(len(f.Low)) * float64(f.Height) * float64(f.Width)
	return f.Height > 0 && f.Width > 0 && len(f.Step) == len(f.Low) && codeBytes*values == float64(len(f.Codes))
}

// Dims returns the number of channels and of pixels.
func (f *Frame) Dims() (channels, count int) { return len(f.Low), f.Height * f.Width }

// Read fills dst with pixels of one channel. Beyond the last it starts again, so it serves every plane of a stack.
func (f *Frame) Read(channel, start int, dst []float64) {
	area := f.Height * f.Width
	for len(dst) > 0 {
		start %= area
		part, codes := dst[:min(len(dst), area-start)], f.Codes[codeBytes*(channel*area+start):]
		for t := range part {
			part[t] = float64(binary.LittleEndian.Uint16(codes[codeBytes*t:]))
		}
		kernel.Affine(part, part, f.Step[channel], f.Low[channel])
		start, dst = start+len(part), dst[len(part):]
	}
}
