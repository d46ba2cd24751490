package nonneg

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/internal/nnls"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// Problem is what an estimator is given.
type Problem struct {
	// Survey describes the data, and reads more of them for estimators that use neighbours.
	Survey *survey.Survey
	// Bins are the samples to fit: the survey's, some of them, or their transpose.
	Bins survey.Bins
	// Sources is their number: at least 1, more than are known, and no more than there are channels.
	Sources int
	// Known holds columns that are not to be fitted.
	Known samples.Matrix
	// FixedLeaks holds the leaks that the user knows, in the caller's units, by the dye's own channel and the other one.
	FixedLeaks map[[2]int]float64
	// NonnegativeMixing says that no entry of a fitted column may be negative.
	NonnegativeMixing bool
	// OnTrial says that an estimate is of no use unless it holds, so the estimator may give up early and return nil.
	OnTrial bool
	// Rand is the estimator's own random stream.
	Rand *rand.Rand
}

// Estimate is what an estimator finds.
type Estimate struct {
	// Columns holds the known columns and then the fitted ones, at any positive scale.
	Columns samples.Matrix
	// Refits are the columns that halves of the data give, and Variants those at the ends of what the estimator's
	// assumption leaves open. Each set is in the order of Columns.
	Refits, Variants []samples.Matrix
	// Shift is what to add to the survey's offset, in gained channels, or nil.
	Shift []float64
	// Holds says that samples which the estimator was not fitted on bear out its assumption.
	Holds bool
	// Converged is false if an iteration stopped at its cap.
	Converged bool
}

// An Estimator fits a problem. It returns nil where it does not apply.
type Estimator func(Problem) (*Estimate, error)

// Refits calls refit on halves of the data, and returns what is not nil. refit is told to which half each of some
// equal stretches of the data belongs. A half's error against the whole is as large as the whole's against the truth.
func Refits(rng *rand.Rand, refit func(inHalf func(t, count int) bool) samples.Matrix) (refits []samples.Matrix) {
	const splits, stretches = 2, 32
	for range splits {
		order := rng.Perm(stretches)
		for half := range 2 {
			columns := refit(func(t, count int) bool { return order[t*stretches/count]%2 == half })
			if columns != nil {
				refits = append(refits, columns)
			}
		}
	}
	return refits
}

// Project returns columns with the negative entries of all but the first known ones set to zero. It is the last step
// of a fit under NonnegativeMixing, whose penalty leaves them small.
func Project(columns samples.Matrix, known int) samples.Matrix {
	columns = samples.ReadAll(columns)
	for _, column := range columns[known:] {
		if _, high := kernel.Range(column); high > 0 {
			for _, c := range kernel.AppendBelow(nil, column, 0) {
				column[c] = 0
			}
		}
	}
	return columns
}

// NegativeShare returns the share of a column's power that is in its negative entries.
func NegativeShare(column []float64) float64 {
	negative := 0.0
	for _, v := range column {
		if v < 0 {
			negative += v * v
		}
	}
	return negative / kernel.Dot(column, column)
}

// Unmixing returns the rows that take a bin to its least-squares amounts of the columns, or nil if they are dependent.
func Unmixing(columns samples.Matrix) samples.Matrix {
	unmixing, err := linalg.PseudoInverse(linalg.Dense(columns).T())
	if err != nil {
		return nil
	}
	return linalg.Rows(unmixing)
}

// SuccessiveProjection returns the places of n columns of x that span much of it: the longest, then the one farthest
// from its span, and so on (Araújo et al. 2001). It starts from the span of the given rows.
func SuccessiveProjection(x, given samples.Matrix, n int) []int {
	rest, basis := samples.ReadAll(x), samples.ReadAll(given)
	linalg.Orthonormalise(basis)
	linalg.ProjectOut(rest, basis)
	places := make([]int, n)
	for i := range places {
		places[i] = floats.MaxIdx(linalg.SquaredLengths(rest))
		direction := rest.Column(places[i])
		linalg.Normalise(direction)
		linalg.ProjectOut(rest, samples.Matrix{direction})
	}
	return places
}

// Paired returns other's columns in the order that best matches columns.
func Paired(columns, other samples.Matrix) samples.Matrix {
	_, order := metric.Angles(linalg.Dense(columns).T(), linalg.Dense(other).T())
	return other.Transposed().Gather(order).Transposed()
}

// OtherFactor returns the least-squares amounts of the columns in x, which are the columns of its transpose. They are
// NaN if the columns are dependent.
func OtherFactor(columns, x samples.Matrix, nonnegative bool) samples.Matrix {
	unmixing := Unmixing(columns)
	if unmixing == nil {
		return slices.Repeat(samples.Matrix{slices.Repeat([]float64{math.NaN()}, len(x[0]))}, len(columns))
	}
	amounts := linalg.Product(unmixing, x)
	if nonnegative {
		nnls.New(linalg.Cross(unmixing, unmixing)).Project(amounts)
	}
	return amounts
}
