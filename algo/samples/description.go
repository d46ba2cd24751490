package samples

// Axis says what the samples or the channels are spread along.
//
//ts:name ModelAxis
type Axis struct {
	// Name is 'x', 'time', 'colour', 'wavelength' or the like.
	Name string `json:"name"`
	// Unit is that of the step and the values.
	Unit string `json:"unit,omitempty"`
	// Step is the distance between neighbours. On an axis of time in seconds it is 1 over the sample rate.
	Step float64 `json:"step,omitempty"`
	// Values are the positions of the channels. An axis of the samples has none.
	Values []float64 `json:"values,omitempty"`
}

// File is what the files that data were read from say about them.
type File struct {
	// Format is 'tiff', 'png', 'wav', 'table' or the like, and Dialect the convention that a TIFF file follows.
	Format, Dialect string
	// Colour says that the file holds red, green and blue.
	Colour bool
	// Bits is the depth of the stored integers, or 0 if that is not known or the values are floating point.
	Bits int
	// Names has one entry a file.
	Names []string
	// Mirrored lists the channels that were mirrored on reading. It is nil if the user made no choice about that.
	Mirrored []int
}

// Width returns the length of an image's rows, or 0 if d is no image.
func (d Data) Width() int {
	if !d.Image {
		return 0
	}
	return d.Shape[len(d.Shape)-1]
}

// Height returns the number of rows in each plane of an image, or 0 if d is no image.
func (d Data) Height() int {
	if !d.Image {
		return 0
	}
	return d.Shape[len(d.Shape)-2]
}
