package separate

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/ica"
	"unblend/algo/internal/linalg"
	"unblend/algo/pnl"
	"unblend/algo/samples"
)

var pnlMethod = Method{
	Name:    "pnl",
	Label:   "Post-nonlinear",
	Summary: "For independent sources read by sensors that bend or saturate. It learns a curve for each channel.",
	Options: []string{"criterion"},
	fit:     fitPNL,
}

func fitPNL(p *problem) (*solution, error) {
	if p.options.Transfer != Linear {
		return nil, fault.New(fault.BadOption,
			"Post-nonlinear separation learns each channel's curve, so it takes no transfer. Use the linear transfer, or another method.")
	}
	n, err := p.independentCount()
	if err != nil {
		return nil, err
	}
	if n == 1 {
		return nil, fault.New(fault.RankDeficient,
			"Curves are learnt from the independence of two sources or more, and there is only one. Ask for more sources, or use another method.")
	}
	settings := pnl.Settings{Criterion: pnl.Criterion(p.options.Criterion)}
	fewer, ok := p.fewerSources(n, settings)
	if ok {
		return p.curvedSolution(fewer)
	}
	linear, err := p.linearICA(n)
	if err != nil {
		return nil, err
	}
	found, err := p.learnCurves(linear, settings)
	switch {
	case err != nil:
		return nil, err
	case found.Curves == nil:
		p.report.Reason = "No curves make the sources clearly more independent, so the channels were left straight."
		s := p.independentSolution("pnl", linear)
		if found.Dependent && !slices.ContainsFunc(p.report.Warnings, func(w Warning) bool { return w.Code == "dependent-sources" }) {
			p.report.warn("dependent-sources", "The sources are still dependent, and no curves were found that remove this, "+
				"so they may still be mixed. Check the sensors against a calibration.")
		}
		return s, nil
	}
	return p.curvedSolution(found)
}

// mostRecounted is the most channels in which curves are looked for before the sources are known.
const mostRecounted = 64

// fewerSources tries to explain the channels by fewer sources than were counted, for curves raise the count.
func (p *problem) fewerSources(counted int, settings pnl.Settings) (found pnl.Result, ok bool) {
	if p.options.Sources > 0 || counted < 3 || len(p.kept) > mostRecounted || len(p.subsample[0]) < pnl.LeastSamples(2) {
		return found, false
	}
	// A bound on the count may be one too low, so it and the next are tried.
	fewest := max(pnl.FewestSources(p.subsample, p.rng), 2)
	for n := fewest; n < min(fewest+2, counted); n++ {
		linear, err := p.linearICA(n)
		if err == nil {
			found, err = p.learnCurves(linear, settings)
		}
		if err == nil && found.Exact {
			return found, true
		}
	}
	return found, false
}

// mostUnasked is the most sources for which 'auto' looks for curves. The work grows with their square.
const mostUnasked = 8

// mayBend reports whether 'auto' can look for curves behind n sources.
func (p *problem) mayBend(n int) bool {
	return 2 <= n && n <= mostUnasked && p.options.Transfer == Linear && len(p.subsample[0]) >= pnl.LeastSamples(n)
}

const bentReason = "No linear unmixing made the sources independent, but a curve on each channel did, so the sensors were taken to bend."

// tryCurves returns the post-nonlinear separation if the linear one leaves the sources dependent and curves remove most of that.
// Otherwise it returns nil.
func (p *problem) tryCurves(found ica.Separation) *solution {
	n := len(found.Outputs)
	// Curves raise the count, so channels that end in a floor of noise are straight.
	hasFloor := p.options.Sources == 0 && n < len(found.Count.Strengths)
	if hasFloor || !p.mayBend(n) || !seemsDependent(samples.Subsample(found.Outputs, judgedSamples, p.rng)) {
		return nil
	}
	// Curves are judged against the unmixing that makes the same samples most independent, drift and all.
	linear, err := p.linearICA(n)
	if err != nil {
		return nil
	}
	bent, err := p.learnCurves(linear, pnl.Settings{Unasked: true})
	if err != nil || bent.Curves == nil {
		return nil
	}
	s, _ := p.curvedSolution(bent)
	return s
}

// bentIntoHalfSpace returns the separation of a series that is in a half-space only because some sensors, such as
// exponential ones, give one sign. It returns nil unless another swings evenly about zero, and curves explain the series.
func (p *problem) bentIntoHalfSpace() *solution {
	swings := func(row []float64) bool {
		low, high := samples.Quantile(row, 0.25), samples.Quantile(row, 0.75)
		return math.Abs(low+high) < 0.25*(high-low)
	}
	if p.data.Image || len(p.kept) > mostRecounted || !slices.ContainsFunc(p.subsample, swings) {
		return nil
	}
	n, err := p.independentCount()
	if err != nil || !p.mayBend(n) {
		return nil
	}
	linear, err := p.linearICA(n)
	if err != nil || !seemsDependent(linear.Components(p.subsample)) {
		return nil
	}
	found, err := p.learnCurves(linear, pnl.Settings{Unasked: true})
	if err != nil || !found.Exact {
		return nil
	}
	s, _ := p.curvedSolution(found)
	return s
}

// mostDrawnValues bounds the samples that curves are learnt from, times the channels.
const mostDrawnValues = 1 << 22

func (p *problem) learnCurves(linear ica.Result, settings pnl.Settings) (pnl.Result, error) {
	_, n := linear.Mixing.Dims()
	settings.Progress = func(done float64) { p.listener.tell("Learning the channels' curves", done) }
	x := samples.Subsample(p.x, min(pnl.MostSamples(n), max(mostDrawnValues/len(p.kept), pnl.LeastSamples(n))), p.rng)
	return pnl.Fit(x, linear.Mixing, settings, p.rng)
}

// curvedSolution returns a separation that has curves, and reports how far the data bear out its assumptions.
func (p *problem) curvedSolution(found pnl.Result) (*solution, error) {
	_, n := found.Mixing.Dims()
	unmixing, err := linalg.PseudoInverse(found.Mixing)
	if err != nil {
		return nil, fault.New(fault.NoSolution, "With their curves the channels hold fewer than %d sources. Ask for fewer sources.", n)
	}
	basis, straight := ica.Basis{Mixing: found.Mixing, Unmixing: unmixing, Mean: found.Mean}, samples.ReadAll(p.subsample)
	for c, curve := range found.Curves {
		curve.Apply(straight[c])
	}
	outputs := basis.Components(straight)
	p.reportGaussians(ica.Gaussians(outputs), n)
	p.reportIndependence(outputs, "Ask for another number of sources, or try another seed.")
	if found.Ambiguous {
		p.report.warn("ambiguous-curves", "Other curves may give other sources that are independent too, and the data cannot rule them out. "+
			"This can happen with two sources. Check the curves against a calibration of the sensors.")
	}
	s := linearSolution("pnl", basis, found.Converged)
	// The strengths of bent channels are no evidence on the number of sources.
	s.splines, p.report.Count = found.Curves, nil
	return s, nil
}
