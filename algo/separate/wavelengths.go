package separate

import (
	"slices"

	"unblend/algo/fault"
	"unblend/algo/spectrum"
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
	var err error
	o.ExcludeRanges = nil
	o.Known, err = spectrum.Resample(o.Known, axis, o.Exclude)
	return o, err
}
