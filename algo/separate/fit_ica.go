package separate

import (
	"gonum.org/v1/gonum/mat"

	"unblend/algo/ica"
)

var independentMethods = []Method{
	{
		Name:     "fastica",
		Label:    "FastICA",
		Summary:  "For linear mixtures of independent sources of any sign, such as voices or heartbeats.",
		Revision: 1,
		fit:      fitFastICA,
	},
	{
		Name:     "wpsdica",
		Label:    "Sub-band ICA (WPSDICA)",
		Summary:  "For sources that are alike overall but independent in some band of frequencies, such as in their fine detail.",
		Revision: 1,
		fit:      fitWPSDICA,
	},
	{
		Name:     "tf",
		Label:    "Time-frequency clustering (TF)",
		Summary:  "For sounds such as speech, in which each source is alone at some times and frequencies.",
		Revision: 1,
		fit:      fitTF,
	},
}

func fitFastICA(p *problem) (*solution, error) {
	n, err := p.independentSources()
	if err != nil {
		return nil, err
	}
	s, _, err := fitIndependent(p, n)
	return s, err
}

func fitWPSDICA(p *problem) (*solution, error) {
	n, err := p.independentSources()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Looking for the most independent band", 0)
	height, width := p.plane()
	found, _, err := ica.WPSDICA(p.x, height, width, n, p.rng)
	if err != nil {
		return nil, err
	}
	return linearSolution("wpsdica", found.Basis, found.Converged), nil
}

func fitTF(p *problem) (*solution, error) {
	n, err := p.independentSources()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Looking for where each source is alone", 0)
	basis, found, err := ica.TF(p.x, n, p.rng)
	if err != nil {
		return nil, err
	}
	if _, n = basis.Mixing.Dims(); found < n {
		p.report.warn("never-alone", "Only %d of the %d sources are ever alone in time and frequency, so all of them may still be mixed. "+
			"Use the method 'fastica', or ask for fewer sources.", found, n)
	}
	return linearSolution("tf", basis, true), nil
}

// independentSources returns the number of sources to look for, or 0 for as many as the data have dimensions.
func (p *problem) independentSources() (n int, err error) {
	if n = p.options.Sources; n == 0 && len(p.kept) > MaxSources {
		_, n, err = p.subspace()
	}
	return n, err
}

// plane returns the size of the data's images, or 1 and the length of a series.
func (p *problem) plane() (height, width int) {
	if shape := p.data.Shape; p.data.Image {
		return shape[len(shape)-2], shape[len(shape)-1]
	}
	_, count := p.x.Dims()
	return 1, count
}

func linearSolution(method MethodName, b ica.Basis, converged bool) *solution {
	return &solution{method: method, mixing: b.Mixing, offset: offsetOutside(b), unconverged: !converged}
}

// fitIndependent is the branch of 'auto' for n independent sources, or for n = 0 as many as the data have
// dimensions. It gives its reason for the method that it chose.
func fitIndependent(p *problem, n int) (s *solution, reason string, err error) {
	p.listener.tell("Looking for independent sources", 0)
	found, err := ica.FastICA(p.x, n, p.rng)
	if err != nil {
		return nil, "", err
	}
	return linearSolution("fastica", found.Basis, found.Converged), "The sources are taken to be independent and linearly mixed.", nil
}

// offsetOutside returns the part of the channels' mean that no mean of the sources can explain. The rest stays
// in the sources, so that a picture keeps its black level.
func offsetOutside(b ica.Basis) []float64 {
	channels, n := b.Mixing.Dims()
	if channels == n {
		return nil
	}
	var means, offset mat.VecDense
	mean := mat.NewVecDense(channels, b.Mean)
	means.MulVec(b.Unmixing, mean)
	offset.MulVec(b.Mixing, &means)
	offset.SubVec(mean, &offset)
	return offset.RawVector().Data
}
