package separate

import "unblend/algo/purepixel"

var pursuitMethod = Method{
	Name:    "pp",
	Label:   "Projection pursuit",
	Summary: "Exact for noise-free mixtures of nonnegative sources in which each source is somewhere alone.",
	fit:     fitPursuit,
}

func fitPursuit(p *problem) (*solution, error) {
	subspace, n, err := p.subspace()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Pursuing the pure samples", 0)
	mixing, err := purepixel.ProjectionPursuit(p.x, subspace, n, p.rng)
	return &solution{method: "pp", mixing: mixing, nonnegative: true}, err
}
