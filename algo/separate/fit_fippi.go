package separate

import "unblend/algo/purepixel"

var fippiMethod = Method{
	Name:    "fippi",
	Label:   "ATGP-FIPPI",
	Summary: "Picks the purest samples of nonnegative sources. Exact without noise, if each source is somewhere alone.",
	fit:     fitFIPPI,
}

func fitFIPPI(p *problem) (*solution, error) {
	subspace, n, err := p.subspace()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Picking the purest samples", 0)
	mixing, err := purepixel.FIPPI(p.x, subspace, n)
	return &solution{method: "fippi", mixing: mixing, nonnegative: true}, err
}
