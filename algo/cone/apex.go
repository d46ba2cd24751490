package cone

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// startingOffset returns the offset to fit about. If it is only a default or an estimate from the samples' span,
// guess is where to look for a better one.
func (s *survey) startingOffset(p Problem) (offset, guess []float64) {
	if p.Offset != nil {
		return p.Offset, nil
	}
	if dark := s.findBackground(p.Sources); dark != nil {
		return dark, nil
	}
	guess, sure := s.guessOffset(p.Sources)
	if sure {
		return guess, guess
	}
	return make([]float64, s.channels), guess
}

// findBackground returns the channels' levels where no source is present, or nil if the data show no such place.
func (s *survey) findBackground(sources int) []float64 {
	level := s.level
	if s.smooth {
		level = max(level, 4)
	}
	bins := s.overview(level)
	if len(bins[0]) < 64 {
		return nil
	}
	dark := s.darkest(bins, math.Ldexp(1, -level), s.channels > sources)
	if dark == nil {
		return nil
	}
	mean := kernel.Sum(dark) / float64(len(dark))
	even := floats.Min(dark) > 0.8*mean && floats.Max(dark) < 1.25*mean
	if s.padded && !even {
		// The zeros were no padding, but the true background.
		return nil
	}
	// A dark material that takes the place of the others looks the same, but is one of the sources' dimensions.
	aboutDark, _, err := leadingAxes(s.about(dark, bins), sources+1)
	if err != nil {
		return nil
	}
	thick := aboutDark[sources-1] > 4*math.Ldexp(1, -level)
	if square := s.channels == sources; (thick && (even || square)) || (even && square && s.photons()) {
		return dark
	}
	// With channels to spare, an offset is one more dimension about zero.
	if s.channels > sources {
		aboutZero, _, err := leadingAxes(s.about(make([]float64, s.channels), bins), sources+1)
		if err == nil && aboutZero[sources] > 2*aboutDark[sources] {
			return dark
		}
	}
	return nil
}

// darkest returns the middle of the darkest bins, if they pile up there and no channel falls below it.
// A loose pile serves where spare channels can confirm it.
func (s *survey) darkest(bins samples.Matrix, share float64, loose bool) []float64 {
	var deviations []float64
	totals := combine(s.gains, bins)
	low, variance := samples.Quantile(totals, 0.005), 0.0
	for c, n := range s.noises {
		deviations = append(deviations, math.Sqrt(n.constant*share))
		variance += n.constant * share * s.gains[c] * s.gains[c]
	}
	span := samples.Quantile(totals, 0.995) - low
	width := min(2*math.Sqrt(variance), 0.05*span) + 0.002*span
	if depth := samples.Quantile(totals, 0.05) - low - width; depth > 0.025*span || (!loose && depth > 0.01*span) {
		return nil
	}
	// The mean shift climbs to the lowest mode, and stops before it can wander up a slope.
	var pile samples.Matrix
	centre := samples.Quantile(totals, 0.02)
	for range 4 {
		pile = bins.Where(func(t int) bool { return math.Abs(totals[t]-centre) <= width })
		centre = kernel.Sum(combine(s.gains, pile)) / float64(len(pile[0]))
	}
	if !s.smooth && math.Abs(centre) < width {
		// The noise is not known well enough to tell this pile from one at zero.
		return nil
	}
	dark := linalg.Centre(pile)
	for c, row := range bins {
		least, most := samples.Quantile(row, 0.02), samples.Quantile(row, 0.995)
		if least < dark[c]-min(4*deviations[c], 0.2*(most-least))-0.01*(most-least) {
			return nil
		}
	}
	return dark
}

// guessOffset returns a level under the samples that may be their offset, for data with no background, or nil.
// sure says that the samples have one dimension fewer about it than about zero, which only an offset explains.
func (s *survey) guessOffset(sources int) (offset []float64, sure bool) {
	bins := s.overview(s.level)
	if len(bins[0]) < 128 || sources < 2 {
		return nil, false
	}
	floor, mean := math.Inf(1), make([]float64, s.channels)
	for c, row := range bins {
		floor, mean[c] = min(floor, samples.Quantile(row, 0.005)), kernel.Sum(row)/float64(len(row))
	}
	if !(floor > 0.05*kernel.Sum(mean)/float64(s.channels)) {
		return nil, false
	}
	powers, axes, err := leadingAxes(s.about(mean, bins), sources+1)
	// Sources with a fixed sum fill a plane, and any apex would do for them.
	if err != nil || !(powers[sources-1] > 4*math.Ldexp(1, -s.level)) {
		return nil, false
	}
	offset = slices.Repeat([]float64{floor}, s.channels)
	if s.channels == sources {
		return offset, false
	}
	aboutZero, _, err := leadingAxes(s.about(make([]float64, s.channels), bins), sources+1)
	if err != nil || !(aboutZero[sources] > 3*powers[sources]) {
		return nil, false
	}
	// The offset lies in the samples' own flat. It is taken where that comes nearest to an even level.
	off := scaled(samples.Matrix{mean, slices.Repeat([]float64{1}, s.channels)}, s.gains)
	for i, row := range times(cross(off, axes[:sources]), axes[:sources]) {
		kernel.AddScaled(off[i], row, -1)
	}
	level := min(max(kernel.Dot(off[0], off[1])/kernel.Dot(off[1], off[1]), 0), floor)
	for c, gain := range s.gains {
		offset[c] = level + (off[0][c]-level*off[1][c])/gain
	}
	return offset, true
}

// freeApex lets the faces of a fit leave its offset, and returns where they then meet. It is nil unless they all rest
// on piles, and lower the cost by at least gain.
func (f *fit) freeApex(gain float64) []float64 {
	n := len(f.piles)
	start := *f.shape
	start.faces = start.faces.Append(make([]float64, n))
	start.piles = slices.Repeat([]float64{-1}, n)
	free := f.cloud.withFreeApex()
	s, _ := free.coarse().settle(&start, stage{blur: 0.05, reach: 0.5, fixed: f.last.fixed, rigid: true, steps: 25, tolerance: 3e-4})
	found := free.sharpen(s, stage{blur: 0.03, reach: 0.3, fixed: f.last.fixed})
	if !found.firm() || f.cost-found.cost < gain {
		return nil
	}
	offset := combine(combine(found.faces.Column(n), found.columns()), f.space.lift)
	for c, shift := range offset {
		offset[c] = f.offset[c] - shift/f.gains[c]
	}
	// A few tight clusters have faces about any apex. A detector's offsets are below all the samples, and much alike.
	for c, row := range f.overview(f.level) {
		if low := samples.Quantile(row, 0.02); offset[c] > low+0.05*(slices.Max(row)-low) {
			return nil
		}
	}
	if !(slices.Max(offset) < 2*slices.Min(offset)) {
		return nil
	}
	return offset
}
