package separate

import (
	"unblend/algo/ica"
	"unblend/algo/samples"
)

const (
	// Noise stronger than loudNoise, as a share of the first component, is looked into in up to mostLookedInto channels.
	loudNoise      = 0.03
	mostLookedInto = 16
)

// independentCount returns the number of independent sources: the one asked for, or else the estimate.
func (p *problem) independentCount() (int, error) {
	n, err := p.signalCount()
	if err != nil {
		return 0, err
	}
	return p.recount(n), nil
}

// recount takes a second look at the loud noise beside n sources. Sources that happen to be equally strong pass for
// noise, since their mixtures are nearly Gaussian, but ICA shows them not to be.
func (p *problem) recount(n int) int {
	evidence := p.report.Count
	if p.options.Sources > 0 || evidence == nil || evidence.Noise < loudNoise || n == len(p.kept) || len(p.kept) > mostLookedInto {
		return n
	}
	all, err := ica.FastICA(samples.Subsample(p.survey(), 4096, p.rng), 0, p.rng)
	if err != nil {
		return n
	}
	_, found := all.Mixing.Dims()
	if all.Gaussians > 1 {
		found -= all.Gaussians
	}
	return max(n, found)
}
