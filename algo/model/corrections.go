package model

import (
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// CorrectionKind tags a Correction.
type CorrectionKind string

// Correction is something that is done to the samples before the curves and the unmixing.
//
// 'mirror' turns some channels of an image left to right, as the back of a page needs.
type Correction struct {
	Kind CorrectionKind `json:"kind" union:"mirror"`
	// Channels are the channels that it changes, counted from 0.
	Channels []int `json:"channels,omitempty" for:"mirror"`
}

// corrector carries out one kind of correction.
type corrector struct {
	// check refuses settings that do not suit so many channels, with an error of the given code.
	check func(c Correction, code fault.Code, channels int) error
	// apply returns the corrected samples of d, which are computed as they are read.
	apply func(c Correction, d samples.Data) (samples.Reader, error)
}

// correctors has one row for each kind of correction. A new kind also joins the union in Correction's tag.
var correctors = map[CorrectionKind]corrector{
	Mirror: {checkMirror, applyMirror},
}

// CheckCorrections refuses corrections that are unknown or do not suit so many channels, with an error of the given code.
func CheckCorrections(code fault.Code, corrections []Correction, channels int) error {
	for _, c := range corrections {
		row, known := correctors[c.Kind]
		if !known {
			return fault.New(code, "There is no correction of the kind %q. Check its spelling, or update Unblend.", c.Kind)
		}
		if err := row.check(c, code, channels); err != nil {
			return err
		}
	}
	return nil
}

// Correct returns d after the corrections, which have passed CheckCorrections, in their order.
func Correct(d samples.Data, corrections []Correction) (samples.Data, error) {
	for _, c := range corrections {
		corrected, err := correctors[c.Kind].apply(c, d)
		if err != nil {
			return d, err
		}
		d.Samples = corrected
	}
	return d, nil
}
