package separate

import (
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// The limits on an input. They are checked before anything is allocated.
const (
	MaxChannels = 4096
	MaxSources  = 64
)

// Data is a mixture with its description. Only Samples is required.
type Data struct {
	// Samples holds the channels.
	Samples samples.Reader
	// Shape is how the samples are laid out, slowest axis first. Nil means one row.
	Shape []int
	// Image says that the last two entries of Shape are height and width, so neighbours are alike.
	Image bool
	// Names has one entry a channel, or is nil.
	Names []string
	// FullScale is the largest value of the samples' integer type, such as 255, and 0 for floating point.
	FullScale float64
	// Within has one entry a sample, or is nil. A fit uses only the samples where it is not 0.
	Within []uint8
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
	if matrix, ok := d.Samples.(samples.Matrix); ok {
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

// chosen returns d with the samples outside Within missing.
func (d Data) chosen() Data {
	if d.Within != nil {
		d.Samples, d.Within = samples.Masked(d.Samples, d.Within), nil
	}
	return d
}

// Progress says how far a long call has come.
type Progress struct {
	// Stage names the step in a few plain words.
	Stage string `json:"stage"`
	// Fraction is the share of that step that is done, from 0 to 1.
	Fraction float64 `json:"fraction"`
}

// Listener hears of progress. It may be nil.
type Listener func(Progress)

func (l Listener) tell(stage string, fraction float64) {
	if l != nil {
		l(Progress{stage, fraction})
	}
}
