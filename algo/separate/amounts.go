package separate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
)

// constrainAmounts sets the constraint under which the model's sources are solved for. nonnegative says that the
// method took them to be so.
func (p *problem) constrainAmounts(fitted *Fitted, nonnegative bool) {
	m, asked := &fitted.Model, p.options.Amounts
	m.Amounts = cmp.Or(asked, Unconstrained)
	_, n := m.Dims()
	switch {
	case asked == "" && nonnegative && len(p.kept) > n:
		m.Amounts = Nonnegative
	case m.Amounts == Unconstrained:
	case p.options.Kind == kind.Spectra && p.options.SpectraAlong == model.AlongSamples:
		constrainMixing(fitted)
	case asked == SumToOne:
		m.Scales = model.PureAmounts(*m, p.data, p.rng)
	}
}

// mostClosureSpread is how far the mixtures' totals may vary, as a standard deviation, before closure is in doubt.
const mostClosureSpread = 0.1

// constrainMixing is for a table whose channels are mixtures. Its sources are spectra, and the amounts that the user
// wants to be nonnegative, or to sum to one in each mixture (closure), are the rows of the mixing.
func constrainMixing(fitted *Fitted) {
	m := &fitted.Model
	for c, row := range m.Mixing {
		for j := range row {
			changeEntry(fitted, c, j, func(v float64) float64 { return math.Max(v, 0) })
		}
	}
	if m.Amounts != SumToOne {
		return
	}
	m.Amounts = Nonnegative
	amounts := samples.Matrix(m.Mixing).Transposed()
	scales, spread := model.ClosureScales(amounts.Where(func(c int) bool { return floats.Sum(m.Mixing[c]) > 0 }))
	if scales == nil {
		scales = slices.Repeat([]float64{1}, len(amounts))
	}
	if spread > mostClosureSpread {
		fitted.Report.warn("no-closure", "The mixtures do not all hold the same total, so making their amounts sum to one distorts "+
			"the spectra. Use nonnegative amounts, or scale the mixtures alike first.")
	}
	for c, row := range m.Mixing {
		total := floats.Sum(floats.DivTo(make([]float64, len(row)), row, scales))
		for j, scale := range scales {
			changeEntry(fitted, c, j, func(v float64) float64 { return v / (scale * cmp.Or(total, 1)) })
		}
	}
}

// changeEntry applies a rising function to one entry of the mixing, and to the ends of its range.
func changeEntry(fitted *Fitted, c, j int, change func(float64) float64) {
	fitted.Model.Mixing[c][j] = change(fitted.Model.Mixing[c][j])
	if j < len(fitted.Report.Sources) && fitted.Report.Sources[j].Low != nil {
		trust := fitted.Report.Sources[j]
		trust.Low[c], trust.High[c] = change(trust.Low[c]), change(trust.High[c])
	}
}
