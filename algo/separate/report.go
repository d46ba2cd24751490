package separate

import (
	"fmt"

	"unblend/algo/align"
	"unblend/algo/kind"
)

// Report says how a fit went, and how far to trust it.
type Report struct {
	// Kind is the kind that the data were taken for: the one given, or else the guess.
	Kind kind.Kind `json:"kind"`
	// Method is the method that found the mixing; never 'auto'.
	Method string `json:"method"`
	// Reason says in plain words why 'auto' chose that method.
	Reason string `json:"reason,omitempty"`
	// Converged is false if the fit stopped at its iteration cap.
	Converged bool `json:"converged"`
	// Cached is true if the model came from the cache.
	Cached bool `json:"cached"`
	// Warnings are things that the user should know before using the result.
	Warnings []Warning `json:"warnings"`
	// Dropped lists the channels that the fit left out.
	Dropped []DroppedChannel `json:"dropped,omitempty"`
	// Alignments has, for each recording that was aligned, the transform of each channel.
	Alignments [][]align.Transform `json:"alignments,omitempty"`
	// LackOfFit is, for 'spectra', the size of what the model leaves unexplained, in percent of the corrected table's.
	LackOfFit *float64 `json:"lackOfFit,omitempty"`
	// Count is the evidence on the number of sources. It is there when that number was estimated from noisy data.
	Count *SourceCount `json:"count,omitempty"`
	// Sources says how far to trust each source, in the model's order.
	Sources []SourceTrust `json:"sources,omitempty"`
	// Assumptions lists what the method takes for granted, and whether the data bear it out.
	Assumptions []Assumption `json:"assumptions,omitempty"`
}

// Warning is a doubt about a result.
type Warning struct {
	// Code is stable, and meant for programs.
	Code string `json:"code"`
	// Message names the cause and what to do.
	Message string `json:"message"`
}

// SourceCount is the evidence on how many sources there are.
type SourceCount struct {
	// Suggested is the estimate.
	Suggested int `json:"suggested"`
	// Strengths are the amplitudes of the leading principal components, largest first and relative to the first.
	Strengths []float64 `json:"strengths"`
	// Noise is the strength that noise alone reaches, or 0 if no noise could be told from the sources.
	Noise float64 `json:"noise"`
}

// SourceTrust says how well the data determine one source.
type SourceTrust struct {
	// Spread is how far its column moves over refits on other samples, in degrees.
	Spread float64 `json:"spread"`
	// Low and High bound each entry of its column. They have one entry a channel, in the scale of the model's mixing.
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`
	// Determined is false if the data leave its column open.
	Determined bool `json:"determined"`
	// Weak is true if it barely exceeds the noise.
	Weak bool `json:"weak"`
	// Known is true if the user gave its column.
	Known bool `json:"known"`
}

// Assumption is something that a method relies on.
type Assumption struct {
	// Code is stable, and meant for programs.
	Code string `json:"code"`
	// Holds is whether the data bear it out.
	Holds bool `json:"holds"`
	// Message states the finding in plain words.
	Message string `json:"message"`
}

func (r *Report) warn(code, format string, args ...any) {
	r.Warnings = append(r.Warnings, Warning{code, fmt.Sprintf(format, args...)})
}

// finding is an assumption's message if it holds, and if it fails. A failure is also a warning, if that has a code.
type finding struct{ code, warning, holds, fails string }

func (r *Report) record(holds bool, f finding) {
	if holds {
		r.Assumptions = append(r.Assumptions, Assumption{f.code, true, f.holds})
		return
	}
	r.Assumptions = append(r.Assumptions, Assumption{f.code, false, f.fails})
	if f.warning != "" {
		r.Warnings = append(r.Warnings, Warning{f.warning, f.fails})
	}
}
