package samples

import "unblend/algo/fault"

// MaxChannels limits an input. It is checked before anything is allocated.
const MaxChannels = 4096

// Data is a mixture with its description. Only Samples is required.
type Data struct {
	// Samples holds the channels.
	Samples Reader
	// Shape is how the samples are laid out, slowest axis first. Nil means one row.
	Shape []int
	// Image says that the last two entries of Shape are height and width.
	Image bool
	// Names has one entry a channel, or is nil.
	Names []string
	// Axes has one entry for each entry of Shape, or is nil.
	Axes []Axis
	// ChannelAxis is what the channels are spread along, or nil.
	ChannelAxis *Axis
	// SampleRate is the samples a second of a series in time, or 0 if that is not known.
	SampleRate float64
	// File is nil unless the samples were read from files.
	File *File
	// FullScale is the largest value of the samples' unsigned integer type, such as 255, and 0 for any other type.
	FullScale float64
	// IsSingle says that float32 holds the samples exactly, and that the sources will be kept in it.
	IsSingle bool
	// Within has one entry a sample, or is nil. A fit uses only the samples where it is not 0.
	Within []uint8
	// IsPiece says that this is part of an input that was checked against the model as a whole, and is not checked again.
	IsPiece bool
	// Breaks are the samples at which each further recording starts, where Together has joined several.
	Breaks []int
}

// Check reports whether the description fits the samples, and the samples the limits.
func (d Data) Check() error {
	if d.Samples == nil {
		return fault.New(fault.BadInput, "There are no samples.")
	}
	channels, count := d.Samples.Dims()
	if channels == 0 || count == 0 {
		return fault.New(fault.BadInput, "The input is empty: it has %d channels of %d samples.", channels, count)
	}
	if channels > MaxChannels {
		return fault.New(fault.TooLarge,
			"The input has %d channels, and the limit is %d. If rows and columns are swapped, transpose it.", channels, MaxChannels)
	}
	if matrix, ok := d.Samples.(Matrix); ok {
		for c, row := range matrix {
			if len(row) != count {
				return fault.New(fault.BadInput,
					"Channel %d has %d samples and channel 1 has %d. All channels must have the same length.", c+1, len(row), count)
			}
		}
	}
	if d.Names != nil && len(d.Names) != channels {
		return fault.New(fault.BadInput, "There are %d names for %d channels. Give one name a channel.", len(d.Names), channels)
	}
	if d.Within != nil && len(d.Within) != count {
		return fault.New(fault.BadInput, "The region has %d entries for %d samples. Give one entry a sample.", len(d.Within), count)
	}
	size := 1.0
	for _, length := range d.Shape {
		size *= float64(max(length, 0))
	}
	if (d.Shape != nil && size != float64(count)) || (d.Image && len(d.Shape) < 2) {
		return fault.New(fault.BadInput, "The shape %v does not fit channels of %d samples.", d.Shape, count)
	}
	return nil
}

// Chosen returns d with the samples outside Within missing.
func (d Data) Chosen() Data {
	if d.Within != nil {
		d.Samples, d.Within = Masked(d.Samples, d.Within), nil
	}
	return d
}
