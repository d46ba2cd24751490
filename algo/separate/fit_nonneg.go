package separate

import (
	"cmp"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/nonneg"
	"unblend/algo/nonneg/stains"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// surveyed is a problem with nonnegative sources after its survey, ready for the candidates.
type surveyed struct {
	*problem
	priors kind.Priors
	// shared is what every candidate is given.
	shared nonneg.Problem
	// table holds all of x where its transpose was surveyed, and is otherwise nil.
	table samples.Matrix
	// estimates holds what the candidates have found so far.
	estimates map[attempt]*nonneg.Estimate
}

// candidate is an estimator of nonnegative sources, which can be asked for as a method.
type candidate struct {
	name MethodName
	// variant tells apart estimators that share a method's name, or is empty.
	variant        string
	label, summary string
	// takesKnown says that it fits around known columns.
	takesKnown bool
	// estimate returns nil where it does not apply, and needs says what it then lacks.
	estimate func(*surveyed, nonneg.Problem) (*nonneg.Estimate, error)
	needs    string
	// reason says what its assumption means for the user, once the data have borne it out.
	reason string
}

// id is how a kind's priors name it.
func (c candidate) id() string { return cmp.Or(c.variant, string(c.name)) }

func (c candidate) method() Method {
	options := []string{"offset"}
	if c.takesKnown {
		options = []string{"known", "offset"}
	}
	return Method{Name: c.name, Label: c.label, Summary: c.summary, Options: options, fit: func(p *problem) (*solution, error) {
		return p.fitNonnegative(func(s *surveyed) (candidate, *nonneg.Estimate, error) {
			chosen, e, err := s.firstThatHolds(c.name)
			if e != nil || err != nil {
				return chosen, e, err
			}
			e, err = s.run(c)
			if e == nil && err == nil {
				err = fault.New(fault.NoSolution, "%s needs %s. Use the automatic method.", c.label, c.needs)
			}
			return c, e, err
		})
	}}
}

// fitNonnegative surveys the data, has choose fit them, and reports how far the answer can be trusted.
func (p *problem) fitNonnegative(choose func(*surveyed) (candidate, *nonneg.Estimate, error)) (*solution, error) {
	s, err := p.survey()
	if err != nil {
		return nil, err
	}
	chosen, e := coneCandidate, &nonneg.Estimate{Columns: s.shared.Known, Converged: true}
	if len(s.shared.Known) < s.shared.Sources {
		chosen, e, err = choose(s)
		if err != nil {
			return nil, err
		}
	}
	if nonneg.Unmixing(e.Columns) == nil {
		return nil, fault.New(fault.RankDeficient, "The samples do not show %d different sources. Ask for fewer sources.", s.shared.Sources)
	}
	found := &solution{
		method: chosen.name, mixing: linalg.Dense(s.inChannels(e.Columns).Transposed()),
		nonnegative: true, unconverged: !e.Converged, names: make([]string, len(e.Columns)),
	}
	for k, known := range p.options.Known {
		found.names[k] = known.Name
	}
	if s.table == nil {
		found.offset, found.weights = slices.Clone(s.shared.Survey.Offset), s.shared.Survey.Gains
		if e.Shift != nil {
			floats.Add(found.offset, s.shared.Survey.Ungained(samples.Matrix{e.Shift})[0])
		}
	} else {
		// The survey's offset is each mixture's own level. The model can hold only what they have in common.
		found.offset = slices.Repeat([]float64{samples.Quantile(s.shared.Survey.Offset, 0.5)}, len(s.kept))
	}
	diagnosis, err := nonneg.Diagnose(s.shared.Bins, e.Columns, e.Shift)
	if err != nil {
		return nil, err
	}
	found.trust = s.trustIn(e, diagnosis)
	found.explain = func(fitted *Fitted) { s.explain(fitted, diagnosis) }
	return found, nil
}

// stream returns the random stream of one stage, so that a candidate gives the same answer whatever ran before it.
func (p *problem) stream(stage string) *rand.Rand {
	hash := fnv.New64()
	hash.Write([]byte(stage))
	return samples.Rand(hash.Sum64() + uint64(p.options.Seed))
}

// linearAbsorbance is where stray light and the last few grey levels start to bend the Beer–Lambert law.
const linearAbsorbance = 1.3

func (p *problem) survey() (*surveyed, error) {
	s := &surveyed{problem: p, priors: p.options.Kind.Traits().Priors, estimates: map[attempt]*nonneg.Estimate{}}
	in := survey.Input{Samples: p.x, Sources: p.options.Sources, Priors: s.priors.Priors}
	if p.data.Image {
		in.Width = p.data.Width()
	}
	if p.options.Offset != nil {
		in.Offset = p.prepared(p.options.Offset)
	}
	if p.options.Transfer == Absorbance {
		in.Limits = p.prepared(slices.Repeat([]float64{linearAbsorbance}, len(p.curves.White)))
	}
	channels, count := p.x.Dims()
	isWideTable := s.priors.EitherSide && !p.data.Image && channels > count
	if isWideTable && s.eitherSide() {
		// A table is surveyed with its longer axis as the samples, so the answer does not depend on how it lies.
		s.table = samples.Present(samples.ReadAll(p.x))
		in.Samples, in.Limits = s.table.Transposed(), nil
	}
	if in.Offset == nil && p.removesBaselines() {
		// A constant is part of a baseline, so what looks like an offset now is the wings of the peaks.
		surveyedChannels, _ := in.Samples.Dims()
		in.Offset = make([]float64, surveyedChannels)
	}
	p.listener.tell("Measuring the noise", 0)
	found, err := survey.New(in, p.stream("survey"))
	if err != nil {
		return nil, err
	}
	if isWideTable && s.table == nil && in.Sources == 0 && p.options.Offset == nil {
		// Known spectra fix the way that the table is fitted, but its few samples show the noise too poorly for a count.
		in.Samples, in.Limits, in.Offset = samples.Present(samples.ReadAll(p.x)).Transposed(), nil, nil
		turned, err := survey.New(in, p.stream("survey"))
		if err != nil {
			return nil, err
		}
		found.Count = turned.Count
	}
	s.shared = nonneg.Problem{
		Survey: found, Bins: found.Bins, Sources: max(found.Count.Sources, len(p.options.Known)),
		NonnegativeMixing: s.priors.NonnegativeMixing && found.Bins.Nonnegative(), FixedLeaks: p.fixedLeaks(),
	}
	s.shared.Known, err = s.knownColumns()
	if err != nil {
		return nil, err
	}
	if p.options.Sources == 0 {
		p.reportCount(found.Count)
	}
	if p.options.Sources == 0 && s.priors.Layers {
		s.settleLayers()
	} else if p.options.Sources == 0 && s.priors.OwnChannels {
		s.admitFaintDyes()
	}
	if s.priors.TwoStains && stains.Applies(s.shared) {
		err = s.keepTissue()
	}
	return s, err
}

func (p *problem) removesBaselines() bool {
	return slices.ContainsFunc(p.options.Corrections, func(c model.Correction) bool { return c.Kind == model.Baseline })
}

// eitherSide reports whether the table may be fitted the other way round. What the user knows holds for one way only.
func (s *surveyed) eitherSide() bool {
	return s.priors.EitherSide && !s.data.Image && s.options.Known == nil && s.options.Offset == nil
}

// knownColumns returns the user's columns in the gained channels.
func (s *surveyed) knownColumns() (known samples.Matrix, err error) {
	const leastIndependence = 1e-7
	for _, source := range s.options.Known {
		column := s.prepared(source.Column)
		if peak := floats.Norm(column, math.Inf(1)); peak > 0 {
			floats.Scale(1/peak, column)
		}
		kernel.Product(column, column, s.shared.Survey.Gains)
		known = append(known, column)
	}
	if linalg.Orthonormalise(samples.ReadAll(known)) < leastIndependence {
		return nil, fault.New(fault.BadOption, "One of the known sources is a mixture of the others. Remove it.")
	}
	return known, nil
}

// prepared returns values that the caller gave, one a channel, in the channels and units of x.
func (p *problem) prepared(values []float64) []float64 {
	out := make([]float64, len(p.kept))
	for i, c := range p.kept {
		out[i] = values[c] * p.gains[i]
	}
	return out
}

// inChannels returns an estimator's columns, as rows, in the channels and units of x.
func (s *surveyed) inChannels(columns samples.Matrix) samples.Matrix {
	if s.table == nil {
		return s.shared.Survey.Ungained(columns)
	}
	gained := linalg.ScaleColumns(s.table, s.shared.Survey.Gains).Transposed()
	for c, row := range gained {
		floats.AddConst(-s.shared.Survey.Offset[c]*s.shared.Survey.Gains[c], row)
	}
	return nonneg.OtherFactor(columns, gained, s.shared.NonnegativeMixing)
}
