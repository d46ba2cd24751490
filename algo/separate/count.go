package separate

import (
	"unblend/algo/internal/count"
	"unblend/algo/samples"
)

// surveyLen is how many samples of r are enough to judge its levels, geometry and number of sources.
func surveyLen(r samples.Reader) int {
	channels, _ := r.Dims()
	return min(max(1<<21/channels, 1024), 1<<15)
}

// survey returns runs of neighbouring samples from all over x, none missing. The caller must not change them.
func (p *problem) survey() samples.Matrix {
	if p.surveyed == nil {
		limit := surveyLen(p.x)
		p.surveyed = samples.Present(samples.SubsampleRuns(p.x, limit, p.rng))
		if _, all := p.x.Dims(); all > limit && len(p.surveyed[0]) < limit/8 {
			p.surveyed = samples.Subsample(p.x, limit, p.rng)
		}
	}
	return p.surveyed
}

// shownStrengths is how many principal components the report lists beyond the suggested number.
const shownStrengths = 12

// estimate returns the number of sources that the data suggest, and puts the evidence in the report.
func (p *problem) estimate() (count.Estimate, error) {
	if p.estimated == nil {
		p.listener.tell("Counting the sources", 0)
		e, err := count.Sources(p.x, p.survey())
		if err != nil {
			return e, err
		}
		e.Signals, e.Nonnegative = min(e.Signals, MaxSources), min(max(e.Nonnegative, len(p.options.Known)), MaxSources)
		p.estimated = &e
		p.report.Count = &SourceCount{Strengths: e.Strengths[:min(len(e.Strengths), e.Nonnegative+shownStrengths)], Noise: e.Noise}
	}
	return *p.estimated, nil
}

// sourceCount returns the number of nonnegative sources: the one asked for, or else the estimate.
func (p *problem) sourceCount() (int, error) {
	if p.options.Sources > 0 {
		return p.options.Sources, nil
	}
	e, err := p.estimate()
	return e.Nonnegative, err
}

// signalCount is sourceCount for sources of any sign.
func (p *problem) signalCount() (int, error) {
	if p.options.Sources > 0 {
		return p.options.Sources, nil
	}
	e, err := p.estimate()
	return e.Signals, err
}
