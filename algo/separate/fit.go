package separate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/pnl"
	"unblend/algo/samples"
)

// Fitted is a model with the report on its fit.
type Fitted struct {
	Model  Model  `json:"model"`
	Report Report `json:"report"`
}

// solution is what a method finds, in the channels and units of problem.x.
type solution struct {
	// method is the name of the method that found it.
	method MethodName
	// mixing is channels × sources, in any order and at any scale.
	mixing *mat.Dense
	// offset has one entry a channel, or is nil for none.
	offset []float64
	// weights are as in Model, or nil.
	weights []float64
	// splines has one curve a channel, or is nil. With them, mixing and offset are in the curves' units.
	splines []pnl.Curve
	// nonnegative says that the sources are nonnegative, which fixes each column's sign.
	nonnegative bool
	// unconverged says that the fit stopped at its iteration cap.
	unconverged bool
	// names and trust have one entry a source, or are nil.
	names []string
	trust []SourceTrust
	// explain, if not nil, adds to the report once the sources have their order and their names.
	explain func(*Fitted)
}

// Separate fits a model to d and returns the sources (sources × samples) with it.
func Separate(d Data, o Options) (samples.Matrix, Fitted, error) {
	fitted, err := Fit(d, o, nil)
	if err != nil {
		return nil, fitted, err
	}
	_, count := d.Samples.Dims()
	sources := samples.NewMatrix(fitted.Model.Outputs(), count)
	return sources, fitted, Apply(fitted.Model, d, sources, nil)
}

// Fit finds the model of d.
func Fit(d Data, o Options, listener Listener) (Fitted, error) { return FitAll([]Data{d}, o, listener) }

// FitAll finds one model for several recordings with the same channels. The first decides the kind.
func FitAll(recordings []Data, o Options, listener Listener) (fitted Fitted, err error) {
	defer fault.Recover(&err)
	if len(recordings) == 0 {
		return fitted, fault.New(fault.BadInput, "The list of recordings is empty.")
	}
	o, method, err := o.Resolve(recordings[0])
	if err != nil {
		return fitted, err
	}
	if err := checkAlike(recordings); err != nil {
		return fitted, err
	}
	recordings = slices.Clone(recordings)
	for i, d := range recordings {
		recordings[i] = d.WithoutMarkers()
	}
	listener.tell("Looking at the data", 0)
	return method.fitCorrected(recordings, o, o.unaskedAlignment(recordings), listener)
}

// fitCorrected corrects and fits recordings that have been checked.
func (method Method) fitCorrected(recordings []Data, o Options, unasked []model.Correction, listener Listener) (fitted Fitted, err error) {
	corrected, err := o.correct(recordings, unasked)
	if err != nil {
		return fitted, err
	}
	p, err := prepare(corrected.data, o, listener)
	if err != nil {
		return fitted, err
	}
	s, err := method.solve(p)
	if err != nil {
		return fitted, err
	}
	fitted = p.finish(s)
	if corrected.alignedInVain(fitted.Model) {
		return method.fitCorrected(recordings, o, nil, listener)
	}
	if err := corrected.record(&fitted, o); err != nil {
		return Fitted{}, err
	}
	if err := fitted.Model.Check(); err != nil {
		return Fitted{}, fault.New(fault.NoSolution,
			"The method '%s' found no usable mixing matrix in these samples. Ask for fewer sources, or use another method.", s.method)
	}
	if o.Kind == kind.Spectra {
		p.describeTable(&fitted)
	}
	return fitted, nil
}

// solve runs the method, under the constraints that hold for all methods alike.
func (method Method) solve(p *problem) (*solution, error) {
	if slices.Contains(method.Options, "offset") {
		p.options.Offset = p.options.givenOffset(len(p.kept) + len(p.report.Dropped))
	}
	s, err := method.fit(p)
	if err != nil {
		return nil, err
	}
	if err := p.makeUnimodal(s); err != nil {
		return nil, err
	}
	return p.holdLeaks(method, s)
}

// describeTable adds what users of curve resolution expect to be told about a table of spectra.
func (p *problem) describeTable(fitted *Fitted) {
	m := &fitted.Model
	m.SpectraAlong = p.options.SpectraAlong
	subsample := samples.SubsampleRuns(p.data.Samples, mostSpectralValues/len(m.Mixing), p.stream("lack of fit"))
	fitted.Report.LackOfFit = model.LackOfFit(*m, subsample)
}

// finish turns a solution into a model of the caller's channels, with its sources scaled and ordered.
func (p *problem) finish(s *solution) Fitted {
	m := p.widen(s)
	_, n := m.Dims()
	unscaled := samples.ReadAll(samples.Matrix(m.Mixing))
	order := arrangeSources(m.Mixing, s.nonnegative)
	report := p.report
	report.Kind, report.Method, report.Converged = p.options.Kind, m.Method, !s.unconverged
	if report.Count != nil {
		report.Count.Suggested = n
	}
	if s.unconverged {
		report.warn("not-converged", "The fit stopped before it had settled, so the sources may still be mixed.")
	}
	for j, from := range order {
		name := ""
		if s.names != nil {
			name = s.names[from]
		}
		m.Sources = append(m.Sources, name)
		if s.trust != nil {
			report.Sources = append(report.Sources, p.rescaleRange(s.trust[from], unscaled.Column(from), samples.Matrix(m.Mixing).Column(j)))
		}
	}
	p.nameSources(&m)
	fitted := Fitted{m, report}
	if s.explain != nil {
		s.explain(&fitted)
	}
	p.constrainAmounts(&fitted, s.nonnegative)
	fitted.Model.Describe(p.data)
	return fitted
}

// rescaleRange takes the range in trust from the channels and units of the solution to those of the model.
// unscaled and column are the source's column in the model's channels, before and after it was scaled.
func (p *problem) rescaleRange(trust SourceTrust, unscaled, column []float64) SourceTrust {
	if trust.Low == nil {
		return trust
	}
	peak := floats.MaxIdx(floats.MulTo(make([]float64, len(column)), column, column))
	low, high := make([]float64, len(column)), make([]float64, len(column))
	for i, c := range p.kept {
		scale := column[peak] / unscaled[peak] / p.gains[i]
		a, b := scale*trust.Low[i], scale*trust.High[i]
		low[c], high[c] = min(a, b, column[c]), max(a, b, column[c])
	}
	trust.Low, trust.High = low, high
	return trust
}

// widen restores the dropped channels and undoes the gains.
func (p *problem) widen(s *solution) Model {
	channels, _ := p.data.Samples.Dims()
	_, n := s.mixing.Dims()
	m := Model{
		Version: model.Version, Release: Release, Method: string(s.method),
		Mixing: samples.NewMatrix(channels, n), Offset: make([]float64, channels), Weights: make([]float64, channels),
		Curves: p.curves, Carried: slices.Compact(slices.Sorted(slices.Values(p.options.Carry))),
	}
	if s.splines != nil {
		identity := pnl.Identity()
		m.Curves = Curves{Kind: SplineCurves, Splines: slices.Repeat([]pnl.Curve{identity}, channels)}
	}
	for i, c := range p.kept {
		gain := p.gains[i]
		if s.splines != nil {
			m.Curves.Splines[c], gain = s.splines[i].OfScaled(gain), 1
		}
		floats.ScaleTo(m.Mixing[c], 1/gain, s.mixing.RawRowView(i))
		m.Weights[c] = gain
		if s.offset != nil {
			m.Offset[c] = s.offset[i] / gain
		}
		if s.weights != nil {
			m.Weights[c] *= s.weights[i]
		}
	}
	if slices.Min(m.Weights) == slices.Max(m.Weights) {
		m.Weights = nil
	}
	return m
}

// arrangeSources scales and orders the columns of mixing in place, and returns where each came from.
func arrangeSources(mixing samples.Matrix, keepSigns bool) []int {
	_, n := mixing.Dims()
	order, strongest, centre := make([]int, n), make([]int, n), make([]float64, n)
	for j := range order {
		order[j] = j
		size := mixing.Column(j)
		for c, v := range size {
			size[c] = math.Abs(v)
		}
		strongest[j] = floats.MaxIdx(size)
		peak, total := mixing[strongest[j]][j], floats.Sum(size)
		if keepSigns {
			peak = math.Abs(peak)
		}
		for c, row := range mixing {
			row[j] /= peak
			centre[j] += float64(c) * size[c] / total
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(strongest[a], strongest[b]), cmp.Compare(centre[a], centre[b]))
	})
	copy(mixing, mixing.Gather(order))
	return order
}
