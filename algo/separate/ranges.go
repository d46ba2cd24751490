package separate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/nonneg/leaks"
	"unblend/algo/samples"
)

const (
	// A column is determined if its range turns it by no more than determinedDegrees, and leaves no leak open.
	determinedDegrees = 10
	// rangeErrors is how many standard errors a range reaches either way. On simulated mixtures 95% then hold the truth.
	rangeErrors = 2.5
	// With more than mostNegative of the signal below zero, the model is too wrong for any column to be believed.
	mostNegative = 0.2
)

// trustIn returns the range of each of e's columns, in the channels and units of x.
func (s *surveyed) trustIn(e *nonneg.Estimate, diagnosis nonneg.Diagnosis) []SourceTrust {
	columns, refits, variants := s.inChannels(e.Columns), s.usable(e.Refits), s.usable(e.Variants)
	trust, turns := make([]SourceTrust, len(columns)), s.sourceTurns(e)
	for k, column := range columns {
		if k < len(s.shared.Known) {
			trust[k] = SourceTrust{Low: column, High: column, Determined: true, Known: true, Weak: diagnosis.Weak[k]}
			continue
		}
		errors := make([]float64, len(column))
		for _, refit := range refits {
			for c, v := range scaledLike(refit[k], column) {
				errors[c] = math.Hypot(errors[c], (v-column[c])/math.Sqrt(float64(len(refits))))
			}
		}
		t := trustInColumn(column, errors)
		turn := turns[k]
		for _, variant := range variants {
			other := scaledLike(variant[k], column)
			turn = max(turn, linalg.Degrees(column, other))
			for c, v := range other {
				t.Low[c], t.High[c] = min(t.Low[c], v-rangeErrors*errors[c]), max(t.High[c], v+rangeErrors*errors[c])
			}
		}
		if s.shared.NonnegativeMixing {
			t.Low = nonneg.Project(samples.Matrix{t.Low}, 0)[0]
		}
		t.Weak = diagnosis.Weak[k]
		t.Determined = math.Hypot(turn, rangeErrors*t.Spread) <= determinedDegrees && !t.Weak && diagnosis.Negative < mostNegative &&
			(!s.hasLeaks() || len(openLeaks(column, t)) == 0)
		t.Spread = math.Hypot(t.Spread, turn/rangeErrors)
		trust[k] = t
	}
	return trust
}

// trustInColumn returns the range of a mixing column whose entries have the given standard errors.
func trustInColumn(column, errors []float64) SourceTrust {
	spread := math.Atan2(floats.Norm(errors, 2), floats.Norm(column, 2)) * 180 / math.Pi
	return SourceTrust{
		Spread: spread, Determined: rangeErrors*spread <= determinedDegrees,
		Low:  floats.AddScaledTo(make([]float64, len(column)), column, -rangeErrors, errors),
		High: floats.AddScaledTo(make([]float64, len(column)), column, rangeErrors, errors),
	}
}

// usable returns the sets of columns that are finite, in the channels and units of x.
func (s *surveyed) usable(sets []samples.Matrix) (converted []samples.Matrix) {
	for _, columns := range sets {
		columns = s.inChannels(columns)
		if kernel.Finite(slices.Concat(columns...)) {
			converted = append(converted, columns)
		}
	}
	return converted
}

// scaledLike returns other at the scale of column: equal in column's strongest channel, unless other is weak there.
func scaledLike(other, column []float64) []float64 {
	peak := floats.MaxIdx(linalg.SquaredLengths(samples.Matrix{column}))
	size := max(math.Abs(other[peak]), floats.Norm(other, math.Inf(1))/2, math.SmallestNonzeroFloat32)
	return floats.ScaleTo(make([]float64, len(other)), math.Abs(column[peak])/size, other)
}

// sourceTurns returns, for a table, how far the variants turn each compound's other factor, in degrees. Its
// spectrum and its amounts are both answers there. For other data it returns zeros.
func (s *surveyed) sourceTurns(e *nonneg.Estimate) []float64 {
	turns := make([]float64, len(e.Columns))
	if !s.priors.EitherSide {
		return turns
	}
	sources := nonneg.OtherFactor(e.Columns, s.shared.Bins.Values, false)
	for _, variant := range e.Variants {
		for k, other := range nonneg.OtherFactor(variant, s.shared.Bins.Values, false) {
			turns[k] = max(turns[k], min(linalg.Degrees(sources[k], other), 90), linalg.Degrees(e.Columns[k], variant[k]))
		}
	}
	for k, turn := range turns {
		if math.IsNaN(turn) {
			turns[k] = 90
		}
	}
	return turns
}

// hasLeaks reports whether each source has a channel of its own, so that its other entries are leaks.
func (s *surveyed) hasLeaks() bool {
	return s.priors.OwnChannels && len(s.kept) < 2*s.shared.Sources
}

// openLeaks returns the channels in which the range of a column reaches far from it.
func openLeaks(column []float64, t SourceTrust) (channels []int) {
	most := leaks.Determined * floats.Norm(column, math.Inf(1))
	for c, v := range column {
		if max(t.High[c]-v, v-t.Low[c]) > most {
			channels = append(channels, c)
		}
	}
	return channels
}
