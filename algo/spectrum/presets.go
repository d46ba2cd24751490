package spectrum

import "unblend/algo/kind"

// StainPreset is a common set of stains, with their textbook absorbances in red, green and blue.
type StainPreset struct {
	// Name is 'H&E' or 'H-DAB'.
	Name string `json:"name"`
	// Known is the value for the option 'known'.
	Known []Known `json:"known"`
}

// StainPresets returns the presets.
func StainPresets() []StainPreset {
	known := func(name string) Known { return Known{Name: name, Column: kind.TextbookStain(name)} }
	return []StainPreset{
		{"H&E", []Known{known("Haematoxylin"), known("Eosin")}},
		{"H-DAB", []Known{known("Haematoxylin"), known("DAB")}},
	}
}
