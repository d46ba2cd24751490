// Package quality says how well a model suits data that it was not fitted on, such as each file of a batch.
package quality

import (
	"fmt"
	"math"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/survey"
)

// Quality is measured on a subsample of the input, in the channels that the model uses.
type Quality struct {
	// Residual is the root mean square of what the model leaves unexplained, in the channels' units after their curves.
	// It is absent where there are no more channels than sources, since it then proves nothing.
	Residual *float64 `json:"residual,omitempty"`
	// LackOfFit is the size of that residual, in percent of the channels'.
	LackOfFit *float64 `json:"lackOfFit,omitempty"`
	// Negative is the share of the unconstrained sources' total size that is below zero. It grows when a leak is overcorrected.
	Negative float64 `json:"negative"`
	// Saturated is the share of the values that the detector has clipped.
	Saturated float64 `json:"saturated"`
	// Missing is the share of the samples that have no sources.
	Missing float64 `json:"missing,omitempty"`
	// Backgrounds has one entry for each channel in use.
	Backgrounds []Background `json:"backgrounds,omitempty"`
	// Warnings say what is amiss. There are none if the model suits the input.
	Warnings []separate.Warning `json:"warnings"`
}

// Background is the level of a channel's lowest values, after its curve. A detector's offset sets it.
type Background struct {
	// Channel counts from 0.
	Channel int `json:"channel"`
	// Level is the channel's first percentile.
	Level float64 `json:"level"`
	// Tolerance is how far noise and the choice of field may move the level.
	Tolerance float64 `json:"tolerance"`
}

const (
	// The subsample has up to subsampleLen samples and subsampleValues values.
	subsampleLen    = 1 << 15
	subsampleValues = 1 << 20
	// A background's tolerance is twice the distance from the first to the tenth percentile, which for noise alone is
	// two standard deviations. It is at least leastTolerance of the channel's range, for backgrounds clipped at zero.
	leastTolerance = 0.01
)

// Measure returns the quality of m on d. usual is its quality on the data that it was fitted on, or nil. Without it,
// only saturation and missing data give warnings.
func Measure(m model.Model, d samples.Data, usual *Quality) (q Quality, err error) {
	defer fault.Recover(&err)
	corrected, err := m.Prepare(d)
	if err != nil {
		return q, err
	}
	take := func(d samples.Data) samples.Matrix {
		return samples.SubsampleRuns(d.Samples, min(subsampleLen, subsampleValues/len(m.Mixing)), samples.Rand(0))
	}
	// Clipping shows in the values as they were recorded.
	recorded, x := take(d.WithoutMarkers()), take(corrected)
	m.Corrections, q.LackOfFit = nil, model.LackOfFit(m, x)
	subsample := samples.Data{Samples: x}
	if err := q.measureSources(m, subsample); err != nil {
		return q, err
	}
	linearised := samples.ReadAll(m.Curves.Straighten(subsample))
	for _, c := range m.Used() {
		q.Saturated += saturatedShare(recorded[c]) / float64(len(m.Used()))
		values := samples.Present(linearised[c : c+1])[0]
		if len(values) > 0 {
			q.Backgrounds = append(q.Backgrounds, backgroundOf(c, values))
		}
	}
	// The lowest level of a band in a table depends on which mixtures it holds, and is no background.
	q.judge(usual, m.SpectraAlong != model.AlongChannels)
	return q, nil
}

func (q *Quality) measureSources(m model.Model, d samples.Data) error {
	_, n := m.Dims()
	_, count := d.Samples.Dims()
	residuals, sources := samples.NewMatrix(1, count), samples.NewMatrix(n, count)
	if err := model.Residual(m, d, residuals, nil); err != nil {
		return err
	}
	present := samples.Present(residuals)[0]
	q.Missing = 1 - float64(len(present))/float64(count)
	if len(m.Used()) > n && len(present) > 0 {
		q.Residual = new(math.Sqrt(kernel.Dot(present, present) / float64(len(present))))
	}
	m.Amounts = model.Unconstrained
	if err := model.Apply(m, d, sources, nil); err != nil {
		return err
	}
	var negative, all float64
	for _, row := range samples.Present(sources) {
		for _, v := range row {
			negative += math.Max(-v, 0)
			all += math.Abs(v)
		}
	}
	if all > 0 {
		q.Negative = negative / all
	}
	return nil
}

func saturatedShare(values []float64) float64 {
	level := survey.SaturationLevel(values)
	var saturated float64
	for _, v := range values {
		if v >= level && !math.IsInf(v, 1) {
			saturated++
		}
	}
	return saturated / float64(len(values))
}

func backgroundOf(channel int, values []float64) Background {
	percentile := func(which float64) float64 { return samples.Quantile(values, which/100) }
	level := percentile(1)
	tolerance := max(2*(percentile(10)-level), leastTolerance*(percentile(99)-level))
	return Background{channel, level, tolerance}
}

// How far an input may differ from the usual one without a warning. Fields of one experiment stay within these.
const (
	mostGrowth         = 2    // the factor on the residual and on the negative share
	mostMoreNegative   = 0.02 // and a margin on the latter, for sources that are usually not negative at all
	mostMoreSaturated  = 0.01 // the further share of saturated values
	mostMoreMissing    = 0.5  // the further share of missing samples
	leastResidualShare = 1e-4 // a residual below this share of a background's tolerance is only rounding
)

// judge sets the warnings.
func (q *Quality) judge(usual *Quality, hasBackground bool) {
	q.Warnings = []separate.Warning{}
	if usual == nil {
		usual = &Quality{Negative: q.Negative}
	}
	if q.Missing > usual.Missing+mostMoreMissing || q.Missing == 1 {
		q.warn("missing", "%.0f%% of the samples have no value in some channel, and so have no sources.", 100*q.Missing)
	}
	if q.Saturated > usual.Saturated+mostMoreSaturated {
		q.warn("saturated", "%.1f%% of the values are saturated. The sources are unreliable there.", 100*q.Saturated)
	}
	if q.Residual != nil && usual.Residual != nil && *q.Residual > max(*usual.Residual*mostGrowth, q.rounding()) {
		q.warn("residual", "The model explains this input less well than the one it was fitted on. It may hold another source.")
	}
	if q.Negative > mostGrowth*usual.Negative+mostMoreNegative {
		q.warn("negative", "The sources go further below zero than usual, so the model may remove too much. Check the gains.")
	}
	for i, now := range q.Backgrounds[:min(len(q.Backgrounds), len(usual.Backgrounds))] {
		before := usual.Backgrounds[i]
		if hasBackground && now.Channel == before.Channel && math.Abs(now.Level-before.Level) > max(now.Tolerance, before.Tolerance) {
			q.warn("offset", "The background of channel %d is %.4g, and was %.4g when the model was fitted. Check the detector's offset, and for a picture the lighting.",
				now.Channel+1, now.Level, before.Level)
			break
		}
	}
}

// rounding returns the residual that the rounding of exact data can give.
func (q *Quality) rounding() (residual float64) {
	for _, background := range q.Backgrounds {
		residual = max(residual, leastResidualShare*background.Tolerance)
	}
	return residual
}

func (q *Quality) warn(code, format string, args ...any) {
	q.Warnings = append(q.Warnings, separate.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}
