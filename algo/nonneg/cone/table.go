package cone

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

const (
	// An axis with manyFeatures distinct points places facets well. Spectra of sharp peaks have about a hundred, and
	// those of broad bands about ten.
	manyFeatures = 40
	// An axis with under featuresPerSource always seems to rest on the facets around it.
	featuresPerSource = 4
)

// FitEitherSide is Fit for a table in which either factor may hold the zeros. Sharp peaks have theirs in the spectra,
// and broad bands in the concentrations. p has the longer axis as its samples, and no known columns.
//
// It fits both sides, and takes the likelier. But a few points are likelier than many by chance. So a long axis with
// many distinct points is taken unless only the other's facets are supported, or unless the table has negative bands.
func FitEitherSide(p nonneg.Problem) (*nonneg.Estimate, error) {
	_, axes, err := linalg.LeadingAxes(p.Bins.Values, 2)
	if err != nil {
		return nil, err
	}
	turned := p
	turned.Bins = p.Bins.Transposed()
	long, longErr := newFit(p)
	short, shortErr := newFit(turned)
	takeShort := shortErr == nil
	if longErr == nil && shortErr == nil {
		takeShort = short.cost < long.cost
		if p.NonnegativeMixing && features(linalg.Product(axes, p.Bins.Values)) >= manyFeatures {
			enough := features(p.Survey.Ungained(axes)) >= featuresPerSource*float64(p.Sources)
			takeShort = enough && short.allSupported() && !long.allSupported()
		}
	}
	if takeShort {
		return otherFactors(short.estimate(turned), turned), nil
	}
	if longErr != nil {
		return nil, longErr
	}
	return long.estimate(p), nil
}

// features returns about how many times the rows change by their own size along their length.
func features(rows samples.Matrix) (mean float64) {
	for _, row := range rows {
		power := kernel.Dot(row, row)
		change := 2*(power-kernel.Dot(row[1:], row[:len(row)-1])) - row[0]*row[0] - math.Pow(row[len(row)-1], 2)
		mean += float64(len(row)) * math.Sqrt(max(change, 0)/power) / float64(len(rows))
	}
	return mean
}

// otherFactors turns an estimate for the transposed table p into one for the table itself.
func otherFactors(e *nonneg.Estimate, p nonneg.Problem) *nonneg.Estimate {
	e.Columns = nonneg.OtherFactor(e.Columns, p.Bins.Values, p.NonnegativeMixing)
	for _, sets := range [][]samples.Matrix{e.Refits, e.Variants} {
		for i, set := range sets {
			sets[i] = nonneg.OtherFactor(set, p.Bins.Values, p.NonnegativeMixing)
		}
	}
	return e
}
