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
}

func fitFastICA(p *problem) (*solution, error) {
	s, _, err := fitIndependent(p, p.options.Sources)
	return s, err
}

// fitIndependent is the branch of 'auto' for n independent sources, or for n = 0 as many as the data have
// dimensions. It gives its reason for the method that it chose.
func fitIndependent(p *problem, n int) (s *solution, reason string, err error) {
	p.listener.tell("Looking for independent sources", 0)
	if channels, _ := p.x.Dims(); n == 0 && channels > MaxSources {
		if _, n, err = p.subspace(); err != nil {
			return nil, "", err
		}
	}
	found, err := ica.FastICA(p.x, n, p.rng)
	if err != nil {
		return nil, "", err
	}
	s = &solution{method: "fastica", mixing: found.Mixing, offset: offsetOutside(found.Basis), unconverged: !found.Converged}
	return s, "The sources are taken to be independent and linearly mixed.", nil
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
