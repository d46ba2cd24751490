package separate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/depend"
	"unblend/algo/ica"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// independentCandidate is the method for signals, tried on nonnegative samples in no order and on mixed pictures.
var independentCandidate = candidate{
	name: "picard", estimate: estimateIndependent,
	reason: "The sources are never clearly absent, but they vary independently of each other, and were told apart by that.",
}

// Neighbouring pixels are no independent draws, so pictures are judged by the strength of their dependence, as in depend.Pair.
const (
	// Unrelated pictures stay below chanceDependence once ICA has separated them. Aligned faces stay far above it.
	chanceDependence = 0.01
	// Sums and differences of unrelated pictures exceed clearDependence.
	clearDependence = 0.03
)

// estimateIndependent holds if the sources that ICA finds are independent, and none is Gaussian.
func estimateIndependent(s *surveyed, p nonneg.Problem) (*nonneg.Estimate, error) {
	// Beyond mostSources, testing every pair takes longer than the fit. Each needs fewestPerSource samples.
	const mostSources, fewestPerSource = 16, 200
	// Even a slight dependence rules ICA out once it is proved, for photon noise hides most of what there is.
	const provedPValue = 1e-4
	if len(p.Known) > 0 || p.Sources < 2 || p.Sources > mostSources || p.Bins.Len() < fewestPerSource*p.Sources {
		return nil, nil
	}
	if p.Survey.Ordered && (!s.priors.Layers || !s.holdsUnrelatedPictures(p)) {
		return nil, nil
	}
	found, err := ica.Signals(s.x, ica.Settings{Objective: ica.Information, Sources: p.Sources}, p.Rand)
	if err != nil || found.Gaussians > 0 || (!p.Survey.Ordered && depend.Strongest(found.Outputs).PValue < provedPValue) {
		return nil, nil //nolint:nilerr // Data that ICA refuses are left to the next candidate.
	}
	columns, errors := samples.Matrix(linalg.Rows(found.Mixing)).Transposed(), samples.Matrix(linalg.Rows(found.Errors)).Transposed()
	// A source's sign is that of its mean.
	for k, mean := range linalg.MulVec(linalg.Rows(found.Unmixing), floats.SubTo(make([]float64, len(found.Mean)), found.Mean, p.Survey.Offset)) {
		floats.Scale(math.Copysign(1, mean), columns[k])
		floats.Add(errors[k], columns[k])
	}
	columns, moved := linalg.ScaleColumns(columns, p.Survey.Gains), linalg.ScaleColumns(errors, p.Survey.Gains)
	if p.NonnegativeMixing {
		columns = nonneg.Project(columns, 0)
	}
	return &nonneg.Estimate{Columns: columns, Refits: []samples.Matrix{moved}, Holds: true, Converged: found.Converged}, nil
}

// holdsUnrelatedPictures reports whether a quick ICA of a subsample finds pictures that are independent pixel by pixel.
func (s *surveyed) holdsUnrelatedPictures(p nonneg.Problem) bool {
	found, err := ica.FastICA(s.subsample, p.Sources, p.Rand)
	return err == nil && depend.Strongest(linalg.Mul(found.Unmixing, s.subsample)).Strength < chanceDependence
}

// isRefutedByICA reports whether e leaves pictures dependent that ICA makes independent. The edges of stripes, such
// as fingerprints, are not sparse, and those of their sums and differences can pass for independent.
func (s *surveyed) isRefutedByICA(e *nonneg.Estimate) bool {
	if !slices.Contains(s.priors.Candidates, independentCandidate.id()) {
		return false
	}
	sources := linalg.Product(nonneg.Unmixing(s.shared.Survey.Ungained(e.Columns)), s.subsample)
	if depend.Strongest(sources).Strength < clearDependence {
		return false
	}
	rival, _ := s.run(independentCandidate)
	return rival != nil
}
