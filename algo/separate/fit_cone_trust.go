package separate

import (
	"fmt"
	"slices"

	"unblend/algo/cone"
)

// The limits within which a cone is trusted.
const (
	steadyDegrees = 5    // how far refits may move a column
	mostOutside   = 0.01 // the share of the signal that may lie outside the cone
	lostOutside   = 0.2  // the share outside from which no column is believed
	mostMisfit    = 0.05 // the strongest unexplained pattern's share of the signal's amplitude
	mostFlawed    = 0.05 // the share of the samples that may be saturated or hot
)

func trustIn(found *cone.Result) []SourceTrust {
	trust := make([]SourceTrust, len(found.Sources))
	for k, s := range found.Sources {
		trust[k] = SourceTrust{
			Spread: s.Spread, Determined: s.Basis == cone.Given || (s.Basis > cone.Open && s.Spread <= steadyDegrees && !s.Weak && found.Outside < lostOutside), Weak: s.Weak, Known: s.Basis == cone.Given,
		}
	}
	return trust
}

// reportCone states which of the method's assumptions the data bear out.
func (p *problem) reportCone(found *cone.Result) {
	trust := trustIn(found)
	if !slices.ContainsFunc(trust, func(s SourceTrust) bool { return !s.Known }) {
		p.assume("determined", true, "Every column was given, so none was fitted.", "")
		return
	}
	open, weak := 0, 0
	for _, s := range trust {
		if s.Weak {
			weak++
		} else if !s.Determined {
			open++
		}
	}
	p.assume("nonnegative", found.Outside <= mostOutside,
		"The samples lie inside the cone, up to noise.",
		fmt.Sprintf("%.0f%% of the signal lies outside the cone, where a source is negative. There may be more sources, or another offset.", 100*found.Outside))
	held := "Each source is absent from enough samples to fix the other sources' columns."
	if slices.ContainsFunc(found.Sources, func(s cone.Source) bool { return s.Basis == cone.Detail || s.Basis == cone.Zeros }) {
		held = "The sources are never quite absent, but their fine detail or the zeros of the mixing fix the columns."
	}
	p.assume("determined", open == 0, held, fmt.Sprintf(
		"The data leave %d of the %d columns open: where such a source is, another is too. Give its column from a control, as 'known'.", open, len(trust)))
	p.assume("above-noise", weak == 0, "Every source stands above the noise.",
		fmt.Sprintf("%d of the %d sources barely exceed the noise. There may be fewer sources.", weak, len(trust)))
	if len(p.kept) > len(trust) {
		p.assume("linear", found.Misfit <= mostMisfit, "The sources and the noise explain the channels.", fmt.Sprintf(
			"A pattern of %.0f%% of the signal is left unexplained. There may be another source, or the spectra may vary.", 100*found.Misfit))
	}
	flawed := fmt.Sprintf("%.2g%% of the samples are saturated and %.2g%% are hot pixels. They were left out of the fit", 100*found.Saturated, 100*found.Hot)
	sound := flawed + "."
	if found.Saturated+found.Hot < 1e-4 {
		sound = "Few samples, if any, are saturated or hot pixels."
	}
	p.assume("unsaturated", found.Saturated+found.Hot <= mostFlawed, sound, flawed+", and the sources are unreliable there.")
	if open > 0 {
		p.report.warn("undetermined-source", "The data do not determine %d of the %d mixing columns. Check them against a control before you publish them.", open, len(trust))
	}
	if weak > 0 {
		p.report.warn("weak-source", "%d of the %d sources barely exceed the noise. Try fewer sources.", weak, len(trust))
	}
}

func (p *problem) assume(code string, holds bool, yes, no string) {
	if !holds {
		yes = no
	}
	p.report.Assumptions = append(p.report.Assumptions, Assumption{code, holds, yes})
}
