package separate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/model"
	"unblend/algo/purepixel"
	"unblend/algo/samples"
)

// subsampleLen is how many samples a fit looks at before it reads them all.
const subsampleLen = 2048

// subsampleLenOf is subsampleLen, or less with hundreds of channels. It stays well above the most sources.
func subsampleLenOf(r samples.Reader) int {
	const mostValues = 1 << 18
	channels, _ := r.Dims()
	return min(max(mostValues/channels, 4*MaxSources), subsampleLen)
}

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
	// report is filled in as the fit goes.
	report Report

	// span is worked out when first needed.
	span *purepixel.Subspace
}

func prepare(d Data, o Options, listener Listener) (*problem, error) {
	p := &problem{data: d.Chosen(), options: o, rng: samples.Rand(uint64(o.Seed)), listener: listener}
	p.report.Warnings = []Warning{}
	if channels, _ := d.Samples.Dims(); channels < 2 {
		return nil, fault.New(fault.BadInput,
			"There is only one channel, and separation needs at least two. Add the other mixtures as channels.")
	}
	subsample := samples.SubsampleRuns(p.data.Samples, subsampleLenOf(d.Samples), p.rng)
	p.dropIdleChannels(subsample)
	if len(p.kept) < max(o.Sources, 2) {
		first := p.report.Dropped[0]
		return nil, fault.New(fault.RankDeficient,
			"Only %d of the %d channels carry information, and %d are needed: channel %d %s. Check the input.",
			len(p.kept), len(subsample), max(o.Sources, 2), first.Channel+1, first.Reason)
	}
	err := p.refuseMarkers(subsample)
	if err != nil {
		return nil, err
	}
	if p.curves, err = model.CurvesFor(d, o.Transfer, o.White, p.rng); err != nil {
		return nil, err
	}
	p.x = samples.Select(p.curves.Straighten(p.data), p.kept)
	if err := p.takeSubsample(); err != nil {
		return nil, err
	}
	p.normalise()
	return p, nil
}

// dropIdleChannels keeps the channels that vary and repeat no other. It reads all of a channel only
// where the subsample casts doubt on it.
func (p *problem) dropIdleChannels(subsample samples.Matrix) {
	brightfield := p.brightfieldChannels(subsample)
	// Only channels whose subsamples have the same sum can be copies.
	keptBySum := map[float64][]int{}
	for c := range subsample {
		if slices.Contains(p.options.Exclude, c) {
			p.report.Dropped = append(p.report.Dropped, DroppedChannel{c, "was excluded"})
			continue
		}
		sum := kernel.Sum(samples.Present(samples.ReadAll(subsample[c : c+1]))[0])
		reason := p.whyIdle(c, subsample, keptBySum[sum])
		if reason == "" && slices.Contains(brightfield, c) {
			reason = "shows transmitted light, and is not a dye"
		}
		if reason != "" {
			p.report.Dropped = append(p.report.Dropped, DroppedChannel{c, reason})
			p.report.warn("dropped-channel", "%s %s, so it was left out.", p.channelName(c), reason)
		} else {
			p.kept, keptBySum[sum] = append(p.kept, c), append(keptBySum[sum], c)
		}
	}
}

func (p *problem) whyIdle(c int, subsample samples.Matrix, alike []int) string {
	if low, high := kernel.Range(subsample[c]); !(low < high) {
		low, high = channelRange(p.data.Samples, c)
		switch {
		case low > high:
			return "has no values"
		case low == high:
			return fmt.Sprintf("is %g everywhere", low)
		}
	}
	for _, other := range alike {
		if sameValues(subsample[c], subsample[other]) && sameChannels(p.data.Samples, c, other) {
			return fmt.Sprintf("is a copy of channel %d", other+1)
		}
	}
	return ""
}

func channelRange(r samples.Reader, c int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, block := range samples.Blocks(samples.Select(r, []int{c})) {
		least, most := kernel.Range(samples.Present(block)[0])
		low, high = min(low, least), max(high, most)
	}
	return low, high
}

func sameValues(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || (math.IsNaN(x) && math.IsNaN(y)) })
}

func sameChannels(r samples.Reader, a, b int) bool {
	for _, block := range samples.Blocks(samples.Select(r, []int{a, b})) {
		if !sameValues(block[0], block[1]) {
			return false
		}
	}
	return true
}

// refuseMarkers looks for a huge number among ordinary ones, which some files use for "no data" without saying so.
// Any fit would spend a source on it.
func (p *problem) refuseMarkers(subsample samples.Matrix) error {
	for _, c := range p.kept {
		low, high := kernel.Range(subsample[c])
		for _, marker := range []float64{low, high} {
			if size := math.Abs(marker); size < 1e30 || size > math.MaxFloat32 {
				continue
			}
			if !slices.ContainsFunc(subsample[c], func(v float64) bool { return v != marker && math.Abs(v) > 1e15 }) {
				return fault.New(fault.BadInput,
					"%s holds %.3g among ordinary values. If that marks missing data, replace it by NaN or mask those samples.",
					p.channelName(c), marker)
			}
		}
	}
	return nil
}

func (p *problem) channelName(c int) string {
	if p.data.Names != nil {
		return fmt.Sprintf("Channel %d (%s)", c+1, p.data.Names[c])
	}
	return fmt.Sprintf("Channel %d", c+1)
}

// takeSubsample fills p.subsample.
func (p *problem) takeSubsample() error {
	wanted := subsampleLenOf(p.x)
	p.subsample = samples.Present(samples.SubsampleRuns(p.x, wanted, p.rng))
	if _, all := p.x.Dims(); all > wanted && len(p.subsample[0]) < wanted/2 {
		p.subsample = samples.Subsample(p.x, wanted, p.rng)
	}
	if needed := max(p.options.Sources, 2); len(p.subsample[0]) < needed {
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

// normalise sets the gains, so that methods meet neither overflow nor channels lost in another's rounding.
func (p *problem) normalise() {
	exponents := make([]int, len(p.subsample))
	for c, row := range p.subsample {
		low, high := kernel.Range(row)
		if low == 0 && high == 0 {
			low, high = channelRange(p.x, c)
		}
		_, exponents[c] = math.Frexp(max(-low, high))
		exponents[c] = max(exponents[c], -1000)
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
		if p.span, err = purepixel.FindSubspace(p.x, p.subsample, cmp.Or(p.options.Sources, MaxSources), p.stream("subspace")); err != nil {
			return nil, 0, err
		}
	}
	return p.span, cmp.Or(p.options.Sources, min(p.span.Rank(), MaxSources)), nil
}
