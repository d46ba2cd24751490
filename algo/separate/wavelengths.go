package separate

import (
	"math"
	"slices"

	"unblend/algo/fault"
)

// inChannels returns o with whatever it gives by wavelength, or by another position on d's channel axis, given by channel.
func (o Options) inChannels(d Data) (Options, error) {
	hasPositions := func(known KnownSource) bool { return known.Positions != nil }
	if len(o.ExcludeRanges) == 0 && !slices.ContainsFunc(o.Known, hasPositions) {
		return o, nil
	}
	if channels, _ := d.Samples.Dims(); d.ChannelAxis == nil || len(d.ChannelAxis.Values) != channels {
		return o, fault.New(fault.BadOption,
			"Ranges and spectra that are given by wavelength need the wavelength of each channel, which this input does not state.")
	}
	axis := d.ChannelAxis.Values
	for _, ends := range o.ExcludeRanges {
		if len(ends) != 2 {
			return o, fault.New(fault.BadOption, "Each of 'excludeRanges' must be a pair of numbers, its two ends.")
		}
		before := len(o.Exclude)
		for c, position := range axis {
			if position >= slices.Min(ends) && position <= slices.Max(ends) {
				o.Exclude = append(slices.Clip(o.Exclude), c)
			}
		}
		if len(o.Exclude) == before {
			return o, fault.New(fault.BadOption, "No channel lies from %g to %g. They run from %g to %g.", ends[0], ends[1], axis[0], axis[len(axis)-1])
		}
	}
	o.ExcludeRanges, o.Known = nil, slices.Clone(o.Known)
	for k, known := range o.Known {
		if !hasPositions(known) {
			continue
		}
		column, err := known.resampled(k, axis, o.Exclude)
		if err != nil {
			return o, err
		}
		o.Known[k] = KnownSource{Name: known.Name, Column: column}
	}
	return o, nil
}

// resampled returns the spectrum of known source k in the channels at the given positions. A channel reaches halfway
// to its nearest neighbour, and gets the spectrum's mean over that band, so that no peak of a finer grid falls between two.
func (known KnownSource) resampled(k int, axis []float64, excluded []int) ([]float64, error) {
	positions, values := slices.Clone(known.Positions), slices.Clone(known.Column)
	if len(positions) > 1 && positions[0] > positions[1] {
		slices.Reverse(positions)
		slices.Reverse(values)
	}
	if len(positions) < 2 || len(positions) != len(values) || !slices.IsSorted(positions) {
		return nil, fault.New(fault.BadOption, "Known source %d needs a position for each entry of its column, rising or falling.", k+1)
	}
	column := make([]float64, len(axis))
	for c, centre := range axis {
		half := math.Inf(1)
		for _, other := range axis {
			if other != centre {
				half = min(half, math.Abs(other-centre)/2)
			}
		}
		var covered bool
		column[c], covered = meanBetween(positions, values, centre-half, centre+half)
		if !covered && !slices.Contains(excluded, c) {
			return nil, fault.New(fault.BadOption,
				"Known source %d runs from %g to %g, and channel %d lies at %g. Give both in one unit, or leave out the channels beyond it.",
				k+1, positions[0], positions[len(positions)-1], c+1, centre)
		}
	}
	return column, nil
}

// meanBetween returns the mean from low to high of the straight lines through some points, and whether any lie there.
func meanBetween(positions, values []float64, low, high float64) (mean float64, covered bool) {
	var area, length float64
	for i := range len(positions) - 1 {
		from, to := max(low, positions[i]), min(high, positions[i+1])
		if from < to {
			share := ((from+to)/2 - positions[i]) / (positions[i+1] - positions[i])
			area, length = area+(to-from)*(values[i]+share*(values[i+1]-values[i])), length+to-from
		}
	}
	if length == 0 {
		return 0, false
	}
	return area / length, true
}
