package separate

import (
	"unblend/algo/fault"
	"unblend/algo/ica"
	"unblend/algo/internal/linalg"
	"unblend/algo/pnl"
	"unblend/algo/samples"
)

var pnlMethod = Method{
	Name:     "pnl",
	Label:    "Post-nonlinear",
	Summary:  "For independent sources read by sensors that bend or saturate. It learns a curve for each channel.",
	Options:  []string{"criterion"},
	Revision: 1,
	fit:      fitPNL,
}

func fitPNL(p *problem) (*solution, error) {
	if p.options.Transfer != Linear {
		return nil, fault.New(fault.BadOption,
			"The method 'pnl' learns each channel's curve, so it takes no transfer. Leave out the option 'transfer', or use the method 'fastica'.")
	}
	n, err := p.signalCount()
	if err != nil {
		return nil, err
	}
	linear, err := p.linearICA(n)
	if err != nil {
		return nil, err
	}
	if n == 1 {
		return nil, fault.New(fault.RankDeficient,
			"Curves are learnt from the independence of two sources or more, and there is only one. Ask for more sources, or use the method 'fastica'.")
	}
	s, err := p.learnCurves(linear, pnl.Settings{Criterion: pnl.Criterion(p.options.Criterion)})
	if err != nil {
		return nil, err
	}
	s.method = "pnl"
	if s.splines == nil {
		p.report.Reason = "No curves make the sources clearly more independent, so the channels were left straight."
	}
	return s, nil
}

// mostUnasked is the most sources for which 'auto' looks for curves. The work grows with their square.
const mostUnasked = 8

// fitIndependent is the branch of 'auto' for n independent sources. It gives its reason for the method that it chose.
func fitIndependent(p *problem, n int) (s *solution, reason string, err error) {
	linear, err := p.linearICA(n)
	if err != nil {
		return nil, "", err
	}
	if n < 2 || n > mostUnasked || p.options.Transfer != Linear || len(p.seen[0]) < pnl.LeastSamples(n) || !p.seemsDependent(linear.Basis) {
		return p.independentSolution("fastica", linear), "They were taken to be independent and linearly mixed.", nil
	}
	if s, err = p.learnCurves(linear, pnl.Settings{Wary: true}); err != nil {
		return nil, "", err
	}
	if s.splines == nil {
		return s, "They were taken to be independent and linearly mixed, for curves on the channels make them little more independent.", nil
	}
	return s, "Linear ICA left them dependent, and a curve on each channel removed most of that, so the sensors are taken to bend.", nil
}

// learnCurves returns the post-nonlinear separation, or the linear one if the data call for no curves.
func (p *problem) learnCurves(linear ica.Result, settings pnl.Settings) (*solution, error) {
	_, n := linear.Mixing.Dims()
	settings.Progress = func(done float64) { p.listener.tell("Learning the channels' curves", done) }
	x := samples.Draw(p.x, min(pnl.MostSamples(n), max(surveyLen(p.x), pnl.LeastSamples(n))), p.rng)
	found, err := pnl.Fit(x, linear.Mixing, settings, p.rng)
	if err != nil {
		return nil, err
	}
	if found.Curves == nil {
		return p.independentSolution("fastica", linear), nil
	}
	unmixing, err := linalg.PseudoInverse(found.Mixing)
	if err != nil {
		return nil, fault.New(fault.NoSolution, "With their curves the channels hold fewer than %d sources. Ask for fewer sources.", n)
	}
	basis := ica.Basis{Mixing: found.Mixing, Unmixing: unmixing, Mean: found.Mean}
	straight := samples.Draw(x, glimpseLen, p.rng)
	for c, curve := range found.Curves {
		curve.Apply(straight[c])
	}
	outputs := basis.Components(straight)
	p.doubtGaussians(ica.Gaussians(outputs), n)
	p.judgeIndependence(outputs, "Ask for another number of sources, or try another seed.")
	s := linearSolution("pnl", basis, found.Converged)
	s.splines = found.Curves
	return s, nil
}
