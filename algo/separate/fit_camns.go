package separate

import "unblend/algo/purepixel"

var camnsMethod = Method{
	Name:    "camns",
	Label:   "CAMNS-LP",
	Summary: "Finds nonnegative sources by linear programs. Exact without noise, if each source is somewhere alone.",
	fit:     fitCAMNS,
}

func fitCAMNS(p *problem) (*solution, error) {
	subspace, n, err := p.subspace()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Solving the linear programs", 0)
	mixing, err := purepixel.CAMNS(p.x, subspace, n, p.rng)
	return &solution{method: "camns", mixing: mixing, nonnegative: true}, err
}
