package separate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/model"
	"unblend/algo/purepixel"
	"unblend/algo/samples"
	"unblend/algo/screen"
)

const subsampleLen = screen.SubsampleLen

// problem is checked data, ready for a method.
type problem struct {
	// x holds the kept channels, after the transfer, each times its gain. It may have missing samples.
	x samples.Reader
	// subsample holds a few samples of x, none missing.
	subsample samples.Matrix
	// data describes the layout. Its samples are the caller's, unprepared.
	data Data
	// kept gives the place in data of each channel of x.
	kept []int
	// gains are powers of two. They are 1 unless the values are extreme or the channels are in different units.
	gains    []float64
	curves   Curves
	options  Options
	rng      *rand.Rand
	listener Listener
	// aligned says that the channels had to be moved onto one grid.
	aligned bool
	// report is filled in as the fit goes.
	report Report

	// span is worked out when first needed.
	span *purepixel.Subspace
}

// prepare leaves out the channels that carry no information, and takes the others to values that mix linearly.
func prepare(d Data, o Options, listener Listener) (*problem, error) {
	p := &problem{data: d.Chosen(), options: o, rng: samples.Rand(uint64(o.Seed)), listener: listener}
	p.report.Warnings = []Warning{}
	channels, _ := d.Samples.Dims()
	if channels < 2 {
		return nil, fault.New(fault.BadInput,
			"There is only one channel, and separation needs at least two. Add the other mixtures as channels.")
	}
	subsample := samples.SubsampleRuns(p.data.Samples, screen.SubsampleLenOf(d.Samples), p.rng)
	p.kept, p.report.Dropped = screen.Channels(p.data, subsample, o.screening())
	p.warnOfDropped()
	if len(p.kept) < max(o.Sources, 2) {
		first := p.report.Dropped[0]
		return nil, fault.New(fault.RankDeficient,
			"Only %d of the %d channels carry information, and %d are needed: channel %d %s. Check the input.",
			len(p.kept), len(subsample), max(o.Sources, 2), first.Channel+1, first.Reason)
	}
	err := screen.RefuseMarkers(p.data, subsample, p.kept)
	if err != nil {
		return nil, err
	}
	p.curves, err = model.CurvesFor(d, o.Transfer, o.White, p.rng)
	if err != nil {
		return nil, err
	}
	p.x = samples.Select(p.curves.Straighten(p.data), p.kept)
	if err := p.takeSubsample(); err != nil {
		return nil, err
	}
	p.normalise()
	return p, nil
}

func (p *problem) channelName(c int) string { return screen.ChannelName(p.data, c) }

// takeSubsample fills p.subsample.
func (p *problem) takeSubsample() error {
	wanted := screen.SubsampleLenOf(p.x)
	p.subsample = samples.Present(samples.SubsampleRuns(p.x, wanted, p.rng))
	_, all := p.x.Dims()
	// Where most samples are missing, the others are looked for one by one.
	if all > wanted && len(p.subsample[0]) < wanted/2 {
		p.subsample = samples.Subsample(p.x, wanted, p.rng)
	}
	needed := max(p.options.Sources, 2)
	if len(p.subsample[0]) < needed {
		return fault.New(fault.TooFewSamples,
			"Only %d samples have a value in every channel, and at least %d are needed. Check for NaN, infinity and the mask.",
			len(p.subsample[0]), needed)
	}
	return nil
}

// The powers of two that magnitudes may be from 1, and from each other, before channels are rescaled.
const (
	ordinaryExponent = 40
	ordinarySpread   = 20
)

// leastExponent keeps the gain of a channel of subnormal numbers finite.
const leastExponent = -1000

// normalise sets the gains, so that methods meet neither overflow nor channels lost in another's rounding.
func (p *problem) normalise() {
	exponents := make([]int, len(p.subsample))
	for c, row := range p.subsample {
		low, high := kernel.Range(row)
		if low == 0 && high == 0 {
			low, high = screen.Range(p.x, c)
		}
		_, exponents[c] = math.Frexp(max(-low, high))
		exponents[c] = max(exponents[c], leastExponent)
	}
	least, most := slices.Min(exponents), slices.Max(exponents)
	p.gains = slices.Repeat([]float64{1}, len(exponents))
	if most-least <= ordinarySpread && max(most, -most) <= ordinaryExponent {
		return
	}
	for c, exponent := range exponents {
		if most-least <= ordinarySpread {
			exponent = most
		}
		p.gains[c] = math.Ldexp(1, -exponent)
	}
	p.x = samples.Map(p.x, func(c int, values []float64) { kernel.Affine(values, values, p.gains[c], 0) })
	for c, row := range p.subsample {
		kernel.Affine(row, row, p.gains[c], 0)
	}
}

// subspace returns the span of x, and the number of sources: the one asked for, or else the span's rank.
func (p *problem) subspace() (_ *purepixel.Subspace, n int, err error) {
	if p.span == nil {
		p.span, err = purepixel.FindSubspace(p.x, p.subsample, cmp.Or(p.options.Sources, MaxSources), p.stream("subspace"))
		if err != nil {
			return nil, 0, err
		}
	}
	return p.span, cmp.Or(p.options.Sources, min(p.span.Rank(), MaxSources)), nil
}

// mostDroppedWarnings is how many channels get a warning each. A cube may have hundreds of dead bands.
const mostDroppedWarnings = 6

// warnOfDropped warns of the channels that were left out unasked.
func (p *problem) warnOfDropped() {
	count := 0
	for _, dropped := range p.report.Dropped {
		if slices.Contains(p.options.Exclude, dropped.Channel) {
			continue
		}
		count++
		if count <= mostDroppedWarnings {
			p.report.warn("dropped-channel", "%s %s, so it was left out.", p.channelName(dropped.Channel), dropped.Reason)
		}
	}
	if count > mostDroppedWarnings {
		p.report.warn("dropped-channel", "In all, %d channels were left out.", count)
	}
}
