package separate

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
)

// FixedLeak is one entry of the mixing that the user knows.
type FixedLeak struct {
	// From is the channel in which the dye is strongest, and To the one that it leaks into. They count from 0.
	From int `json:"from"`
	To   int `json:"to"`
	// Value is the dye's signal in the other channel, as a share of that in its own: at least 0, and less than 1.
	Value float64 `json:"value"`
}

func (o Options) checkLeaks(channels int) error {
	for i, leak := range o.Leaks {
		switch {
		case min(leak.From, leak.To) < 0 || max(leak.From, leak.To) >= channels || leak.From == leak.To:
			return fault.New(fault.BadOption, "Each of 'leaks' needs two different channels, 'from' and 'to', as numbers from 0 to %d.", channels-1)
		case !(leak.Value >= 0 && leak.Value < 1):
			return fault.New(fault.BadOption, "A leak cannot be %g. It is a share of the dye's own signal: at least 0, and less than 1.", leak.Value)
		case slices.ContainsFunc(o.Leaks[:i], func(other FixedLeak) bool { return other.From == leak.From && other.To == leak.To }):
			return fault.New(fault.BadOption, "The leak from channel %d into channel %d is given twice.", leak.From+1, leak.To+1)
		}
	}
	return nil
}

// fixedLeaks returns the user's leaks in the channels and units of x, by the dye's own channel and the other one.
// A leak from or into a channel that is left out has no part in the fit.
func (p *problem) fixedLeaks() map[[2]int]float64 {
	fixed := map[[2]int]float64{}
	for _, leak := range p.options.Leaks {
		from, to := slices.Index(p.kept, leak.From), slices.Index(p.kept, leak.To)
		if from >= 0 && to >= 0 {
			fixed[[2]int{from, to}] = leak.Value * p.gains[to] / p.gains[from]
		}
	}
	return fixed
}

// holdLeaks returns s if it has the fixed leaks, as an estimator that measures leaks one by one gives it. Otherwise it
// sets them, and fits the other columns again around those that it changed.
func (p *problem) holdLeaks(method Method, s *solution) (*solution, error) {
	changed, err := p.setLeaks(s)
	if err != nil || changed == nil {
		return s, err
	}
	_, n := s.mixing.Dims()
	var held []int
	for j := range n {
		// The user's own columns come first in a solution.
		if j < len(p.options.Known) || slices.Contains(changed, j) {
			held = append(held, j)
		}
	}
	asked := p.options
	defer func() { p.options = asked }()
	p.options.Sources, p.options.Known = n, nil
	for _, j := range held {
		known := KnownSource{Column: p.inCallersUnits(mat.Col(nil, j, s.mixing))}
		if s.names != nil {
			known.Name = s.names[j]
		}
		p.options.Known = append(p.options.Known, known)
	}
	refitted, err := method.fit(p)
	if err != nil {
		return nil, err
	}
	if len(held) == n {
		refitted.method = s.method
	}
	// A held column keeps the ranges of its other entries.
	for k, j := range held {
		refitted.mixing.SetCol(k, mat.Col(nil, j, s.mixing))
		refitted.trust[k] = s.trust[j]
	}
	return refitted, nil
}

// setLeaks writes the fixed leaks into s, and returns the columns that had others.
func (p *problem) setLeaks(s *solution) (changed []int, err error) {
	// A leak within rounding of the fixed one is that one.
	const rounding = 1e-9
	if len(p.options.Leaks) > 0 && !s.nonnegative {
		return nil, fault.New(fault.BadOption, "The option 'leaks' is for nonnegative sources, such as dyes, and these take both signs.")
	}
	fixed := p.fixedLeaks()
	for _, pair := range slices.SortedFunc(maps.Keys(fixed), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		from, to, leak := pair[0], pair[1], fixed[pair]
		j, err := p.dyeOf(s, from)
		if err != nil {
			return nil, err
		}
		own := s.mixing.At(from, j)
		if math.Abs(s.mixing.At(to, j)/own-leak) > rounding {
			changed = append(changed, j)
		}
		s.mixing.Set(to, j, leak*own)
		t := &s.trust[j]
		t.Low, t.High = slices.Clone(t.Low), slices.Clone(t.High)
		t.Low[to], t.High[to] = leak*own, leak*own
	}
	return changed, nil
}

// dyeOf returns the source whose own channel is channel c of x. Of several that are strongest there, it is the one
// with the least elsewhere.
func (p *problem) dyeOf(s *solution, c int) (int, error) {
	_, n := s.mixing.Dims()
	shares := make([]float64, n)
	for j := range shares {
		column := p.inCallersUnits(mat.Col(nil, j, s.mixing))
		if floats.MaxIdx(column) == p.kept[c] {
			shares[j] = column[p.kept[c]] / floats.Norm(column, 1)
		}
	}
	if floats.Max(shares) <= 0 {
		return 0, fault.New(fault.BadOption,
			"%s has a fixed leak, but no source is strongest in it. Ask for more sources, or remove that leak.", p.channelName(p.kept[c]))
	}
	return floats.MaxIdx(shares), nil
}

// inCallersUnits returns values in the channels and units of x in those of the caller, with 0 for channels that are left out.
func (p *problem) inCallersUnits(values []float64) []float64 {
	channels, _ := p.data.Samples.Dims()
	out := make([]float64, channels)
	for i, c := range p.kept {
		out[c] = values[i] / p.gains[i]
	}
	return out
}
