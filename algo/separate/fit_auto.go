package separate

import "unblend/algo/nonneg"

var autoMethod = Method{
	Name:     "auto",
	Label:    "Automatic",
	Summary:  "Chooses a method from the geometry of the samples.",
	Options:  []string{"known", "offset"},
	Revision: 1,
	fit:      fitAuto,
}

func fitAuto(p *problem) (*solution, error) {
	if len(p.options.Known) > 0 || p.options.Offset != nil {
		p.report.Reason = "Known sources or an offset were given, so the sources are taken to be nonnegative, and their cone was fitted."
		return fitCone(p)
	}
	subspace, n, err := p.subspace()
	if err != nil {
		return nil, err
	}
	p.listener.tell("Looking for pure samples", 0)
	if mixing := nonneg.ExactMixing(p.x, subspace, n, p.rng); mixing != nil {
		p.report.Reason = "The data have no noise, and one pure sample of each source encloses all the others, so the exact method applies."
		return &solution{method: "pp", mixing: mixing, nonnegative: true}, nil
	}
	if n, err = p.sourceCount(); err != nil {
		return nil, err
	}
	inCone, err := nonneg.InHalfSpace(p.survey(), subspace, min(n, max(subspace.Rank(), p.options.Sources)))
	if err != nil {
		return nil, err
	}
	if inCone {
		p.report.Reason = "Up to noise the samples lie to one side of zero, as mixtures of nonnegative sources do. " +
			"No few of them enclose the rest exactly, so their cone was fitted with the noise allowed for."
		return fitCone(p)
	}
	if n, err = p.signalCount(); err != nil {
		return nil, err
	}
	s, reason, err := fitIndependent(p, n)
	p.report.Reason = "The samples lie on all sides of zero, so the sources take both signs. " + reason
	return s, err
}
