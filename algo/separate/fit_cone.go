package separate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/cone"
	"unblend/algo/internal/linalg"
)

var coneMethod = Method{
	Name:    "cone",
	Label:   "Cone",
	Summary: "Fits noisy mixtures of nonnegative sources, which may overlap and need not be anywhere alone.",
	Options: []string{"known", "offset"},
	fit:     fitCone,
}

// linearAbsorbance is where stray light and the last few grey levels start to bend Beer and Lambert's law.
const linearAbsorbance = 1.3

func fitCone(p *problem) (*solution, error) {
	n, err := p.sourceCount()
	if err != nil {
		return nil, err
	}
	asked := cone.Problem{Samples: p.x, Sources: n}
	if p.data.Image {
		asked.Width = p.data.Shape[len(p.data.Shape)-1]
	}
	if p.options.Offset != nil {
		asked.Offset = p.prepared(p.options.Offset)
	}
	if p.options.Transfer == Absorbance {
		asked.Limits = p.prepared(slices.Repeat([]float64{linearAbsorbance}, len(p.curves.White)))
	}
	names := make([]string, n)
	for k, known := range p.options.Known {
		column := p.prepared(known.Column)
		if peak := floats.Norm(column, math.Inf(1)); peak > 0 {
			floats.Scale(1/peak, column)
		}
		asked.Known, names[k] = append(asked.Known, column), known.Name
	}
	p.listener.tell("Fitting the cone", 0)
	found, err := cone.Fit(asked, p.rng)
	if err != nil {
		return nil, err
	}
	p.reportCone(found)
	return &solution{
		method: "cone", mixing: mat.DenseCopyOf(linalg.Dense(found.Columns).T()), offset: found.Offset, weights: found.Weights,
		nonnegative: true, unconverged: !found.Converged, names: names, trust: trustIn(found),
	}, nil
}

// prepared returns values that the caller gave, one a channel, in the channels and units of x.
func (p *problem) prepared(values []float64) []float64 {
	out := make([]float64, len(p.kept))
	for i, c := range p.kept {
		out[i] = values[c] * p.gains[i]
	}
	return out
}
