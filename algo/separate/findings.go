package separate

import (
	"fmt"
	"slices"
	"strings"

	"unblend/algo/nonneg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// The limits within which nonnegative sources are taken to explain the data.
const (
	allowedNegative    = 0.01 // the share of the signal in samples with a negative amount
	allowedUnexplained = 0.05 // the strongest unexplained pattern's share of the signal's amplitude
	allowedFlawed      = 0.05 // the share of the samples that are saturated or spikes
	// mostListed is how many open leaks or sources a message names.
	mostListed = 6
)

// shownStrengths is how many principal components the report lists beyond the suggested number.
const shownStrengths = 12

func (p *problem) reportCount(count survey.Count) {
	p.report.Count = &SourceCount{Strengths: count.Strengths[:min(len(count.Strengths), count.Sources+shownStrengths)], Noise: count.Noise}
}

// explain tells the user which assumptions the data bear out, and what to do about the others.
func (s *surveyed) explain(fitted *Fitted, d nonneg.Diagnosis) {
	r, noun := &fitted.Report, s.options.Kind.Traits().Source
	if !slices.ContainsFunc(r.Sources, func(t SourceTrust) bool { return !t.Known }) {
		r.record(true, finding{code: "determined", holds: "Every " + noun + " was given, so none was fitted."})
		return
	}
	r.record(d.Negative <= allowedNegative, finding{
		code: "nonnegative", holds: "No " + noun + " comes out negative by more than the noise.",
		fails: fmt.Sprintf("In %.0f%% of the signal, a %s comes out negative. One may be missing, or the background level may be wrong.", 100*d.Negative, noun),
	})
	open, weak := s.whatIsOpen(fitted)
	remedy := " Check them against a measurement of each alone before you rely on the result."
	if s.hasLeaks() {
		remedy = " Only what the data prove was removed. Add a single-dye control to settle it."
	}
	r.record(open == "", finding{"determined", "undetermined-source", "The data fix how each " + noun + " appears in the channels.", open + remedy})
	r.record(weak == "", finding{
		"above-noise", "weak-source", "Every " + noun + " stands above the noise.",
		"Barely above the noise: " + weak + ". There may be fewer " + noun + "s.",
	})
	if len(s.shared.Bins.Values) > len(r.Sources) {
		s.explainResidual(r, d.Unexplained, noun)
	}
	saturated, spikes := s.shared.Survey.Saturated, s.shared.Survey.Spikes
	flawed := fmt.Sprintf("%.1f%% of the samples are saturated and %.1f%% are hot pixels or spikes. They were left out of the fit", 100*saturated, 100*spikes)
	r.record(saturated+spikes <= allowedFlawed, finding{code: "unsaturated", holds: flawed + ".", fails: flawed + ", and the result is unreliable there."})
}

// explainResidual says what the sources leave unexplained, so that none is dropped in silence.
func (s *surveyed) explainResidual(r *Report, unexplained float64, noun string) {
	count := s.shared.Survey.Count
	leftOut := count.Sources+count.Faint > len(r.Sources) && !s.priors.TwoStains
	if leftOut && unexplained == 0 && !s.shared.Bins.NoiseMeasured && len(r.Sources) < len(count.Strengths) {
		// With no neighbours and few spare channels, the pattern was itself measured as the noise.
		unexplained = count.Strengths[len(r.Sources)]
	}
	pattern := fmt.Sprintf("A pattern of %.2g%% of the signal is left unexplained. ", 100*unexplained)
	f := finding{
		"linear", "unexplained", "What the " + noun + "s leave unexplained looks like noise.",
		pattern + "There may be another " + noun + ", or they may vary from place to place.",
	}
	if unexplained > 0 {
		f.holds = pattern + "It is faint, so it was taken for variation within the " + noun + "s."
	}
	r.record(unexplained <= allowedUnexplained, f)
	if leftOut && unexplained > 0 && unexplained <= allowedUnexplained {
		r.warn("left-out", "%s If you expect more than %d, ask for more.", f.holds, len(r.Sources))
	}
}

// whatIsOpen returns a sentence on what the data do not determine, and a list of the weak sources. Either may be empty.
func (s *surveyed) whatIsOpen(fitted *Fitted) (open, weak string) {
	var leaks, sources, weakOnes []string
	for k, t := range fitted.Report.Sources {
		name, column := fitted.Model.Sources[k], samples.Matrix(fitted.Model.Mixing).Column(k)
		channels := openLeaks(column, t)
		switch {
		case t.Weak:
			weakOnes = append(weakOnes, name)
		case t.Determined:
		case !s.hasLeaks() || channels == nil:
			sources = append(sources, name)
		default:
			for _, c := range channels {
				leaks = append(leaks, fmt.Sprintf("%s into %s (%.0f to %.0f%%)", name, s.channelLabel(c), 100*t.Low[c], 100*t.High[c]))
			}
		}
	}
	if leaks != nil {
		open = "The data cannot tell bleed-through from co-localisation for " + list(leaks) + ". "
	}
	if sources != nil {
		open += "The data do not fix how these appear in the channels: " + list(sources) + "."
	}
	return strings.TrimSpace(open), list(weakOnes)
}

func (p *problem) channelLabel(c int) string {
	if p.data.Names != nil {
		return p.data.Names[c]
	}
	return fmt.Sprintf("channel %d", c+1)
}

func list(items []string) string {
	if len(items) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:mostListed], ", "), len(items)-mostListed)
	}
	return strings.Join(items, ", ")
}
