// Package spectrum handles the spectra that a user knows beforehand. It measures one on a control, resamples one from a
// grid of its own, holds the textbook stains, and names found spectra after those of a library.
package spectrum

// Known is a source whose mixing column the user has measured or looked up.
//
//ts:name KnownSource
type Known struct {
	// Name is carried to the result.
	Name string `json:"name,omitempty"`
	// Column has one entry a channel, at any scale, after the transfer and without the offset.
	Column []float64 `json:"column"`
	// Positions are the wavelengths of the column's entries, if those are not the channels'. It is then resampled.
	Positions []float64 `json:"positions,omitempty"`
}
