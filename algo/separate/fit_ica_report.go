package separate

import (
	"fmt"

	"unblend/algo/depend"
	"unblend/algo/ica"
	"unblend/algo/pnl"
	"unblend/algo/samples"
)

// independentCount returns the number of independent sources: the one asked for, or else the estimate.
func (p *problem) independentCount() (int, error) {
	if p.options.Sources > 0 {
		return p.options.Sources, nil
	}
	p.listener.tell("Counting the sources", 0)
	c, err := ica.CountSignals(p.x, p.rng)
	if err != nil {
		return 0, err
	}
	p.reportSignalCount(c)
	return min(c.Sources, MaxSources), nil
}

// reportSignalCount gives the evidence on the number of sources, and warns if more than noise was left out.
func (p *problem) reportSignalCount(c ica.Count) {
	// The report lists so many principal components beyond the sources.
	const shownBeyond = 12
	p.report.Count = &SourceCount{Strengths: c.Strengths[:min(len(c.Strengths), min(c.Sources, MaxSources)+shownBeyond)]}
	if c.Sources < len(c.Strengths) {
		p.report.Count.Noise = c.Strengths[c.Sources]
	}
	if c.Sources > MaxSources {
		p.report.warn("left-out", "The channels hold at least %d components that are more than noise, and only the strongest %d were separated. "+
			"Separate fewer channels at a time to keep them all.", c.Sources, MaxSources)
	}
	if c.BeyondDrift {
		p.report.warn("left-out", "Besides the %d sources and noise, the channels hold slow drift, which was not counted. "+
			"If those slow changes are sources too, ask for more sources.", c.Sources)
	}
}

// reportGaussians reports that so many of the n sources look Gaussian.
func (p *problem) reportGaussians(gaussians, n int) {
	finding := Assumption{Code: "non-gaussian", Holds: gaussians < 2, Message: "No two sources are Gaussian and alike."}
	if !finding.Holds {
		finding.Message = fmt.Sprintf("%d of the %d sources look Gaussian and could not be told apart, so they may still be mixed with each other. "+
			"If they are only noise, ask for fewer sources; otherwise give more samples.", gaussians, n)
		p.report.warn("gaussian-sources", "%s", finding.Message)
	}
	p.report.Assumptions = append(p.report.Assumptions, finding)
}

const (
	// mostJudged is the most outputs whose pairs are all tested. Testing more would take longer than separating them.
	mostJudged = 8
	// judgedSamples are enough to show any dependence that is worth a warning or a search for curves.
	judgedSamples = 2048
	// strongDependence is the strength of a pair that is worth a warning. Two voices in a short recording stay below it.
	strongDependence = 0.05
	// Outputs whose p-value is below this may be dependent. A false alarm costs only a short search for curves.
	suspectPValue = 0.01
)

const linearRemedy = "They may be parts of one process, such as a heartbeat. If the sensors bend or saturate, try post-nonlinear separation."

// reportIndependence reports whether a few samples of the outputs, which it spoils, are independent.
func (p *problem) reportIndependence(outputs samples.Matrix, remedy string) {
	if len(outputs) < 2 || len(outputs) > mostJudged {
		return
	}
	pair := depend.Strongest(pnl.Bound(outputs))
	finding := Assumption{Code: "independent", Holds: true, Message: "No two of the sources are strongly dependent."}
	if pair.Dependent() && pair.Strength >= strongDependence {
		finding.Holds = false
		finding.Message = "Some of the sources are still strongly dependent, so they may still be mixed. " + remedy
		p.report.warn("dependent-sources", "%s", finding.Message)
	}
	p.report.Assumptions = append(p.report.Assumptions, finding)
}

// seemsDependent is a quick look at whether a few samples of the outputs, which it spoils, are dependent at all.
func seemsDependent(outputs samples.Matrix) bool {
	return depend.Strongest(pnl.Bound(outputs)).PValue < suspectPValue
}
