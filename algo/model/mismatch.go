package model

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Describe records in m what it was fitted on, so that other data can be told from it.
func (m *Model) Describe(d samples.Data) {
	m.Channels = d.Names
	if d.ChannelAxis != nil && len(d.ChannelAxis.Values) == len(m.Mixing) {
		m.ChannelAxis = d.ChannelAxis
	}
	if d.File != nil {
		m.Bits = d.File.Bits
	}
}

// Suits refuses data on which the model would give nonsense: other channels, or values on another scale.
func (m Model) Suits(d samples.Data) error {
	channels, _ := d.Samples.Dims()
	if channels != len(m.Mixing) {
		return fault.New(fault.ModelMismatch,
			"The model was fitted on %d channels, and this input has %d. Use a model made from the same channels.", len(m.Mixing), channels)
	}
	return cmp.Or(m.suitsAxis(d.ChannelAxis), m.suitsNames(d), m.suitsDepth(d.File), m.suitsWhite(d))
}

func (m Model) suitsNames(d samples.Data) error {
	if m.Channels == nil || d.Names == nil || slices.Equal(m.Channels, d.Names) {
		return nil
	}
	if isNamedAfterFile(d) && slices.Equal(distinctParts(m.Channels), distinctParts(d.Names)) {
		return nil
	}
	advice := "If they are the same channels in the same order, rename them or leave their names out."
	if slices.Equal(slices.Sorted(slices.Values(m.Channels)), slices.Sorted(slices.Values(d.Names))) {
		advice = "It has the model's channels in another order. Put them in the model's order."
	}
	c := 0
	for m.Channels[c] == d.Names[c] {
		c++
	}
	return fault.New(fault.ModelMismatch, "Channel %d is %q in the model, and %q in this input. %s", c+1, m.Channels[c], d.Names[c], advice)
}

// isNamedAfterFile reports whether the channels' names hold the recording's, as cell2_w1DAPI does in cell2.tif.
func isNamedAfterFile(d samples.Data) bool {
	if d.File == nil || len(d.File.Names) == 0 {
		return false
	}
	stem, _, _ := strings.Cut(path.Base(d.File.Names[0]), ".")
	return stem != "" && strings.Contains(d.Names[0], stem)
}

// distinctParts returns the names without the start and the end that all of them share.
func distinctParts(names []string) []string {
	parts := slices.Clone(names)
	shared := func(has func(string, string) bool, letter string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !has(part, letter) })
	}
	for parts[0] != "" && shared(strings.HasPrefix, parts[0][:1]) {
		for i, part := range parts {
			parts[i] = part[1:]
		}
	}
	for parts[0] != "" && shared(strings.HasSuffix, parts[0][len(parts[0])-1:]) {
		for i, part := range parts {
			parts[i] = part[:len(part)-1]
		}
	}
	return parts
}

// bandTolerance is the share of the usual distance between channels by which one may move, as on recalibration.
const bandTolerance = 0.25

func (m Model) suitsAxis(axis *samples.Axis) error {
	if m.ChannelAxis == nil || axis == nil || len(axis.Values) != len(m.Mixing) || len(m.Mixing) < 2 {
		return nil
	}
	fitted, given := m.ChannelAxis.Values, axis.Values
	gaps := make([]float64, len(fitted)-1)
	for c := range gaps {
		gaps[c] = math.Abs(fitted[c+1] - fitted[c])
	}
	tolerance := bandTolerance * samples.Quantile(gaps, 0.5)
	factors := []float64{1}
	if axis.Unit != m.ChannelAxis.Unit {
		// Wavelengths come in nanometres and in micrometres, under many spellings.
		factors = []float64{1, 1e3, 1e-3}
	}
	matches := func(values []float64) bool {
		return slices.ContainsFunc(factors, func(factor float64) bool {
			return slices.EqualFunc(fitted, values, func(a, b float64) bool { return math.Abs(a-factor*b) <= tolerance })
		})
	}
	if matches(given) {
		return nil
	}
	reversed := slices.Clone(given)
	slices.Reverse(reversed)
	advice := "Not all of them lie at the same positions. Use a model made from the same channels."
	if matches(reversed) {
		advice = "Reverse the order of the channels, or fit a model on this input."
	}
	last := len(fitted) - 1
	return fault.New(fault.ModelMismatch, "The model's channels run from %.6g to %s, and this input's from %.6g to %s. %s",
		fitted[0], position(fitted[last], m.ChannelAxis.Unit), given[0], position(given[last], axis.Unit), advice)
}

func position(value float64, unit string) string {
	return strings.TrimSpace(fmt.Sprintf("%.6g %s", value, unit))
}

// suitsDepth refuses a file of another bit depth, if the model holds levels in stored units.
// The values cannot be converted, since a 16-bit file may hold 8-bit counts as they were, times 16, or times 257.
func (m Model) suitsDepth(file *samples.File) error {
	if file == nil || min(m.Bits, file.Bits) == 0 {
		return nil
	}
	hasLevels := m.Curves.Kind != LinearCurves || slices.ContainsFunc(m.Offset, func(v float64) bool { return v != 0 }) ||
		len(m.before(flatStage).Corrections) > 0
	sameBytes := (m.Bits+7)/8 == (file.Bits+7)/8
	// Counts of 12 bits are often saved as 16 without a change, but white is then not the same.
	sameScale := m.Bits == file.Bits || (sameBytes && m.Curves.White == nil)
	if !hasLevels || sameScale {
		return nil
	}
	return fault.New(fault.ModelMismatch,
		"The model was fitted on %d-bit values, and this input has %d bits, so the model's black and white levels do not hold for it. "+
			"Convert the input to %d bits, or fit a model on it.", m.Bits, file.Bits, m.Bits)
}

const (
	// otherScale is the factor between white and an input's values that no lighting explains. Two more bits give 4.
	otherScale = 3
	// brightQuantile is high enough to find the bright part of a picture, and too low for highlights to reach.
	brightQuantile = 0.9
	// mostUnitValue is the top of a picture that is stored from 0 to 1, with the overshoot of sharpening.
	mostUnitValue = 1.5
	// leastCountedWhite is the lowest white that is surely in counts.
	leastCountedWhite = 16
	// scaleSubsampleLen is how many samples show the scale of an input.
	scaleSubsampleLen = 512
)

// suitsWhite refuses values that are on another scale than the model's white. It needs no file, and no record in the
// model. Darkness alone is no ground, since the input may be a dark part of a picture.
func (m Model) suitsWhite(d samples.Data) error {
	if m.Curves.White == nil || m.Curves.Kind == LinearCurves {
		return nil
	}
	x := samples.Present(samples.SubsampleRuns(samples.Select(d.Samples, m.Used()), scaleSubsampleLen, samples.Rand(0)))
	if len(x[0]) == 0 {
		return nil
	}
	white, brightest, tooBright := 0.0, 0.0, true
	for i, c := range m.Used() {
		_, high := kernel.Range(x[i])
		white, brightest = max(white, m.Curves.White[c]), max(brightest, high)
		tooBright = tooBright && samples.Quantile(x[i], brightQuantile) > otherScale*m.Curves.White[c]
	}
	cannotReach := d.FullScale > 0 && otherScale*d.FullScale < white
	inUnitRange := white > leastCountedWhite && brightest <= mostUnitValue &&
		slices.ContainsFunc(x[0], func(v float64) bool { return v != math.Round(v) })
	if !tooBright && !cannotReach && !inUnitRange {
		return nil
	}
	return fault.New(fault.ModelMismatch,
		"The model takes %.5g for white, and this input's values reach %.5g, so it has another bit depth or scale. "+
			"Convert it to the scale that the model was fitted on, or fit a model on it.", white, brightest)
}
