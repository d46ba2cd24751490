package separate

import (
	"fmt"

	"unblend/algo/depend"
	"unblend/algo/ica"
	"unblend/algo/pnl"
	"unblend/algo/samples"
)

// doubtGaussians reports that so many of the n sources look Gaussian.
func (p *problem) doubtGaussians(gaussians, n int) {
	finding := Assumption{Code: "non-gaussian", Holds: gaussians < 2, Message: "At most one source looks Gaussian."}
	if !finding.Holds {
		finding.Message = fmt.Sprintf("%d of the %d sources look Gaussian. Any rotation of Gaussian sources is as independent as another, "+
			"so those cannot be trusted. If they are only noise, ask for fewer sources; otherwise give more samples.", gaussians, n)
		p.report.warn("gaussian-sources", "%s", finding.Message)
	}
	p.report.Assumptions = append(p.report.Assumptions, finding)
}

const (
	// mostJudged is the most outputs whose pairs are all tested. Testing more would take longer than separating them.
	mostJudged = 8
	// strongDependence is the strength of a pair that is worth a warning. Two voices in a short recording stay below it.
	strongDependence = 0.05
)

// judgeIndependence reports whether a few samples of the outputs, which it spoils, are independent.
func (p *problem) judgeIndependence(outputs samples.Matrix, remedy string) {
	if len(outputs) < 2 || len(outputs) > mostJudged {
		return
	}
	pair := depend.Strongest(pnl.Bound(outputs))
	finding := Assumption{Code: "independent", Holds: !pair.Dependent() || pair.Strength < strongDependence}
	if finding.Message = "No two of the sources are strongly dependent."; !finding.Holds {
		finding.Message = "Some of the sources are still strongly dependent, so they may still be mixed. " + remedy
		p.report.warn("dependent-sources", "%s", finding.Message)
	}
	p.report.Assumptions = append(p.report.Assumptions, finding)
}

// seemsDependent is a quick look at whether the components of b are dependent at all.
func (p *problem) seemsDependent(b ica.Basis) bool {
	return depend.Strongest(pnl.Bound(b.Components(p.subsample))).PValue < 0.01
}
