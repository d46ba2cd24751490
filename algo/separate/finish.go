package separate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/correct"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/pnl"
	"unblend/algo/samples"
)

// finish turns a solution into a model of the caller's channels, with its sources scaled and ordered.
func (p *problem) finish(s *solution) Fitted {
	m := p.inCallersChannels(s)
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

// inCallersChannels restores the dropped channels and undoes the gains.
func (p *problem) inCallersChannels(s *solution) Model {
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
	order, peakChannel, centre := make([]int, n), make([]int, n), make([]float64, n)
	for j := range order {
		order[j] = j
		size := mixing.Column(j)
		for c, v := range size {
			size[c] = math.Abs(v)
		}
		peakChannel[j] = floats.MaxIdx(size)
		peak, total := mixing[peakChannel[j]][j], floats.Sum(size)
		if keepSigns {
			peak = math.Abs(peak)
		}
		for c, row := range mixing {
			row[j] /= peak
			centre[j] += float64(c) * size[c] / total
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(peakChannel[a], peakChannel[b]), cmp.Compare(centre[a], centre[b]))
	})
	copy(mixing, mixing.Gather(order))
	return order
}

// nameSources fills in the empty names of m's sources: common stains by their colour, and the rest by their number.
func (p *problem) nameSources(m *Model) {
	found := make([]string, len(m.Sources))
	if p.options.Kind == kind.Stains && len(m.Mixing) == 3 && len(p.kept) == 3 {
		found = kind.NameStains(m.Mixing, samples.Present(p.subsample))
	}
	for j, name := range found {
		if slices.Contains(m.Sources, name) {
			name = ""
		}
		m.Sources[j] = cmp.Or(m.Sources[j], name, fmt.Sprintf("Source %d", j+1))
	}
}

// addCorrections adds the corrections and the options to the model, and what was measured to the report.
func (fitted *Fitted) addCorrections(corrected *correct.Result, o Options) error {
	// A frame is large, so the record of the options does not repeat it.
	o.Corrections = slices.Clone(o.Corrections)
	for i := range o.Corrections {
		o.Corrections[i].Frame = nil
	}
	fitted.Model.Options, fitted.Model.Corrections, fitted.Report.Alignments = &o, corrected.Kept, corrected.Alignments
	if corrected.Saturated > allowedFlawed {
		fitted.Report.warn("saturated",
			"%.1f%% of the samples are saturated. They were left out of the fit, and the result is unreliable there.", 100*corrected.Saturated)
	}
	lowered, err := corrected.WithoutBaselines(fitted.Model.Mixing)
	for c, row := range lowered {
		for j, entry := range row {
			if j < len(fitted.Report.Sources) && fitted.Report.Sources[j].Known {
				continue
			}
			change := entry - fitted.Model.Mixing[c][j]
			changeEntry(fitted, c, j, func(v float64) float64 { return max(v+change, 0) })
		}
	}
	return err
}

// describeTable adds what users of curve resolution expect to be told about a table of spectra.
func (p *problem) describeTable(fitted *Fitted) {
	m := &fitted.Model
	m.SpectraAlong = p.options.SpectraAlong
	const mostValues = 1 << 21
	subsample := samples.SubsampleRuns(p.data.Samples, mostValues/len(m.Mixing), p.stream("lack of fit"))
	fitted.Report.LackOfFit = model.LackOfFit(*m, subsample)
}
