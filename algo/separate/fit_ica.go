package separate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/ica"
	"unblend/algo/internal/linalg"
)

var fastICAMethod = Method{
	Name:    "fastica",
	Label:   "FastICA",
	Summary: "For linear mixtures of independent sources of any sign, such as voices or heartbeats.",
	fit:     fitFastICA,
}

var sobiMethod = Method{
	Name:    "sobi",
	Label:   "SOBI",
	Summary: "For signals that differ in their spectra, Gaussian or not. It uses only their correlations over time.",
	fit:     fitSOBI,
}

var wpsdicaMethod = Method{
	Name:    "wpsdica",
	Label:   "Sub-band ICA (WPSDICA)",
	Summary: "For sources that are alike overall but independent in some band of frequencies, such as in their fine detail.",
	fit:     fitWPSDICA,
}

var tfMethod = Method{
	Name:    "tf",
	Label:   "Time-frequency clustering (TF)",
	Summary: "For sounds such as speech, in which each source is alone at some times and frequencies.",
	fit:     fitTF,
}

func fitFastICA(p *problem) (*solution, error) {
	n, err := p.independentCount()
	if err != nil {
		return nil, err
	}
	found, err := p.linearICA(n)
	if err != nil {
		return nil, err
	}
	return p.independentSolution("fastica", found), nil
}

func fitSOBI(p *problem) (*solution, error) {
	n, err := p.independentCount()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Looking for sources with different spectra", 0)
	found, alike, err := ica.SOBI(p.x, n, p.rng)
	if err != nil {
		return nil, err
	}
	if alike > 0 {
		p.report.warn("equal-spectra", "%d of the %d sources have the same spectrum as another, so they may still be mixed. Try another method.", alike, n)
	}
	return linearSolution("sobi", found.Basis, found.Converged), nil
}

func fitWPSDICA(p *problem) (*solution, error) {
	n, err := p.independentCount()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Looking for the most independent band", 0)
	height, width := p.plane()
	found, _, err := ica.WPSDICA(p.x, height, width, n, p.rng)
	if err != nil {
		return nil, err
	}
	p.reportGaussians(found.Gaussians, n)
	return linearSolution("wpsdica", found.Basis, found.Converged), nil
}

func fitTF(p *problem) (*solution, error) {
	n, err := p.independentCount()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Looking for where each source is alone", 0)
	basis, found, err := ica.TF(p.x, n, p.rng)
	if err != nil {
		return nil, err
	}
	if found < n-1 {
		p.report.warn("never-alone", "Only %d of the %d sources are ever alone in time and frequency, so all of them may still be mixed. "+
			"Try another method, or ask for fewer sources.", found, n)
	}
	return linearSolution("tf", basis, true), nil
}

func (p *problem) linearICA(n int) (ica.Result, error) {
	p.listener.tell("Looking for independent sources", 0)
	return ica.FastICA(p.x, n, p.rng)
}

// independentSolution returns what ICA found, and reports how far the data bear out its assumptions.
func (p *problem) independentSolution(method MethodName, found ica.Result) *solution {
	_, n := found.Mixing.Dims()
	p.reportGaussians(found.Gaussians, n)
	p.reportIndependence(found.Components(p.subsample), linearRemedy)
	return linearSolution(method, found.Basis, found.Converged)
}

// plane returns the size of the data's images, or 1 and the length of a series.
func (p *problem) plane() (height, width int) {
	shape := p.data.Shape
	if p.data.Image {
		return shape[len(shape)-2], shape[len(shape)-1]
	}
	_, count := p.x.Dims()
	return 1, count
}

func linearSolution(method MethodName, b ica.Basis, converged bool) *solution {
	return &solution{method: method, mixing: b.Mixing, offset: offsetOutside(b), unconverged: !converged}
}

// offsetOutside returns the part of the channels' mean that no mean of the sources can explain. The rest stays
// in the sources, so that a picture keeps its black level.
func offsetOutside(b ica.Basis) []float64 {
	channels, n := b.Mixing.Dims()
	if channels == n {
		return nil
	}
	explained := linalg.Mul(b.Mixing, linalg.Mul(b.Unmixing, slices.Collect(slices.Chunk(b.Mean, 1))))
	return floats.SubTo(make([]float64, channels), b.Mean, explained.Column(0))
}
