package separate

import (
	"gonum.org/v1/gonum/mat"

	"unblend/algo/ica"
	"unblend/algo/samples"
)

var picardMethod = Method{
	Name:    "picard",
	Label:   "Picard",
	Summary: "Maximum-likelihood ICA, for independent sources that are not Gaussian, such as those of EEG.",
	fit:     func(p *problem) (*solution, error) { return p.fitObjective(ica.Information) },
}

var rateMethod = Method{
	Name:    "entropy-rate",
	Label:   "Entropy rate ICA",
	Summary: "For independent signals that are not Gaussian, or that differ in their spectra.",
	fit:     func(p *problem) (*solution, error) { return p.fitObjective(ica.InformationRate) },
}

// fitSignals is the default for independent sources of any sign: the best linear separation, unless the sensors bend.
func fitSignals(p *problem) (*solution, error) {
	found, err := p.separateSignals(ica.Best)
	if err != nil {
		return nil, err
	}
	s := p.tryCurves(found)
	if s != nil {
		p.report.Reason = bentReason
		return s, nil
	}
	p.report.Reason = "The sources were taken to be independent signals, and were told apart by the distributions of their values."
	if found.Objective == ica.InformationRate {
		p.report.Reason = "The sources were taken to be independent signals, and were told apart by their spectra and their distributions."
	}
	if found.Filtered {
		p.report.Reason += " Slow drift was left out of the fit."
	}
	return p.signalsSolution(found), nil
}

func (p *problem) fitObjective(objective ica.Objective) (*solution, error) {
	found, err := p.separateSignals(objective)
	if err != nil {
		return nil, err
	}
	return p.signalsSolution(found), nil
}

func (p *problem) separateSignals(objective ica.Objective) (ica.Separation, error) {
	progress := func(done float64) { p.listener.tell("Looking for independent sources", done) }
	progress(0)
	return ica.Signals(p.x, ica.Settings{Objective: objective, Sources: p.options.Sources, MostSources: MaxSources, Progress: progress}, p.rng)
}

// signalsSolution returns a separation of signals with its ranges, and reports how far the data bear out its assumptions.
func (p *problem) signalsSolution(found ica.Separation) *solution {
	method := MethodName("picard")
	if found.Objective == ica.InformationRate {
		method = "entropy-rate"
	}
	s := linearSolution(method, found.Basis, found.Converged)
	_, n := found.Mixing.Dims()
	if p.options.Sources == 0 {
		p.reportSignalCount(found.Count)
	}
	p.reportGaussians(found.Gaussians, n)
	p.reportIndependence(samples.Subsample(found.Outputs, judgedSamples, p.rng), linearRemedy)

	open := 0
	for j := range n {
		trust := trustInColumn(mat.Col(nil, j, found.Mixing), mat.Col(nil, j, found.Errors))
		s.trust = append(s.trust, trust)
		if !trust.Determined {
			open++
		}
	}
	// Gaussian sources have had their own warning.
	if open > found.Gaussians {
		p.report.warn("undetermined-source", "The recording does not fix how %d of the %d sources appear in the channels, "+
			"so they may still be mixed with others. A longer recording would narrow their ranges.", open, n)
	}
	return s
}
