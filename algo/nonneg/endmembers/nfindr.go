package endmembers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// scene holds the bins in the span of their leading principal axes. It is in the caller's units, since a material is
// told by the whole of its spectrum, and not by its least noisy bands.
type scene struct {
	// coordinates are the bins', and known the given columns' (as rows).
	coordinates, known samples.Matrix
	weights            []float64
	problem            nonneg.Problem
}

func newScene(p nonneg.Problem) (*scene, error) {
	// Amounts are solved for along a few more axes than there are sources, which is as good as along all.
	const spareAxes = 8
	x := p.Survey.Ungained(p.Bins.Values.Transposed()).Transposed()
	_, axes, err := linalg.LeadingAxes(x, p.Sources+spareAxes)
	if err != nil {
		return nil, err
	}
	s := &scene{coordinates: linalg.Product(axes, x), weights: p.Bins.Weights, problem: p}
	for _, column := range p.Survey.Ungained(p.Known) {
		s.known = append(s.known, linalg.MulVec(axes, column))
	}
	return s, nil
}

const (
	// A sample is among a material's purest if it has purity times the greatest share of it.
	purity = 0.8
	// The variants show how far the spectra move with these purities.
	lowPurity, highPurity = 0.7, 0.95
	// meanRounds lets the means settle on the bulk of each material. Many more would let them drift into mixtures.
	meanRounds = 3
)

// NFINDR returns the typical spectra of the materials at the corners of the largest simplex. It holds if the
// materials vary: otherwise a material may lie beyond all the pixels.
func NFINDR(p nonneg.Problem) (*nonneg.Estimate, error) {
	subspace, err := nonneg.NewSubspace(p)
	if err != nil || (p.OnTrial && !subspace.Varies()) {
		return nil, err
	}
	s, err := newScene(p)
	if err != nil {
		return nil, err
	}
	// Shade adds a dimension to the simplex, and scaling the samples takes it out again, but magnifies a dark material's
	// variation. So both are tried, and the scaled one is taken only if it explains the samples clearly better.
	// The other widens the ranges if it explains them nearly as well.
	const clearly, nearly = 0.8, 2
	affine, err := homogeneous(s.coordinates, p.Sources)
	if err != nil {
		return nil, err
	}
	best, other := s.typical(affine), s.typical(withoutShade(s.coordinates[:p.Sources]))
	if other.residual < clearly*best.residual {
		best, other = other, best
	}
	members, chosen := best.members, s.purest(best.members, purity)
	e := &nonneg.Estimate{Columns: s.columns(chosen), Holds: subspace.Varies(), Converged: best.converged}
	if other.residual < nearly*best.residual {
		e.Variants = append(e.Variants, nonneg.Paired(e.Columns, s.columns(s.purest(other.members, purity))))
	}
	e.Refits = nonneg.Refits(p.Rand, func(inHalf func(t, count int) bool) samples.Matrix {
		half := samples.ReadAll(chosen)
		for k, row := range half {
			for t := range row {
				if !inHalf(t, len(row)) {
					row[t] = 0
				}
			}
			if kernel.Sum(row) == 0 {
				half[k] = chosen[k]
			}
		}
		return s.columns(half)
	})
	e.Variants = append(e.Variants, s.columns(s.purest(members, lowPurity)), s.columns(s.purest(members, highPurity)))
	return e, nil
}

// materials weighs the samples that are typical of each material.
type materials struct {
	members samples.Matrix
	// residual is the total length of what their spectra leave unexplained, or +Inf if they are dependent.
	residual  float64
	converged bool
}

// typical returns the materials at the corners of the largest simplex of points, which stand for the samples.
func (s *scene) typical(points samples.Matrix) materials {
	corners, converged := largestSimplex(points)
	members := samples.NewMatrix(len(corners), len(s.weights))
	for k, t := range corners {
		members[k][t] = 1
	}
	members = s.withoutKnown(members)
	for range meanRounds - 1 {
		members = s.purest(members, purity)
	}
	spectra, residual := s.spectra(members), 0.0
	for t, squared := range linalg.SquaredLengths(less(s.coordinates, spectra, nonneg.OtherFactor(spectra, s.coordinates, true))) {
		residual += s.weights[t] * math.Sqrt(squared)
	}
	if math.IsNaN(residual) {
		residual = math.Inf(1)
	}
	return materials{members, residual, converged}
}

// withoutShade returns x with its samples at nearly one length. The darkest stay short, since they are mostly noise.
func withoutShade(x samples.Matrix) samples.Matrix {
	const dark = 0.3
	lengths := linalg.SquaredLengths(x)
	least := dark * math.Sqrt(kernel.Sum(lengths)/float64(len(lengths)))
	for t, squared := range lengths {
		lengths[t] = 1 / (math.Sqrt(squared) + least)
	}
	return linalg.ScaleColumns(x, lengths)
}

// spectra returns the known spectra and the members' means, at unit length.
func (s *scene) spectra(members samples.Matrix) samples.Matrix {
	spectra := slices.Concat(samples.ReadAll(s.known), linalg.Cross(members, s.coordinates))
	for _, spectrum := range spectra {
		linalg.Normalise(spectrum)
	}
	return spectra
}

// homogeneous returns the n − 1 leading components of x about its mean, and a constant.
func homogeneous(x samples.Matrix, n int) (samples.Matrix, error) {
	centred := samples.ReadAll(x)
	linalg.Centre(centred)
	powers, axes, err := linalg.LeadingAxes(centred, n)
	if err != nil {
		return nil, err
	}
	return append(linalg.Product(axes[:n-1], centred), slices.Repeat([]float64{math.Sqrt(powers[0])}, len(x[0]))), nil
}

// largestSimplex returns the places of the n columns of points (n × count) with the greatest determinant, and whether
// no other column enlarges it.
func largestSimplex(points samples.Matrix) (corners []int, converged bool) {
	const mostSweeps, gain = 20, 1 + 1e-9
	corners = nonneg.SuccessiveProjection(points, nil, len(points))
	for range mostSweeps {
		converged = true
		for k := range corners {
			// By Cramer's rule, a sample's barycentric coordinate is the factor by which it would change the volume.
			inverse, _ := linalg.Inverse(points.Gather(corners))
			factors := linalg.SquaredLengths(linalg.Product(inverse[k:k+1], points))
			if best := floats.MaxIdx(factors); factors[best] > gain {
				corners[k], converged = best, false
			}
		}
		if converged {
			break
		}
	}
	return corners, converged
}

// withoutKnown drops, for each known column, the material that is most like it. members weighs the samples of each.
func (s *scene) withoutKnown(members samples.Matrix) samples.Matrix {
	for _, column := range s.known {
		var angles []float64
		for _, spectrum := range linalg.Cross(members, s.coordinates) {
			angles = append(angles, linalg.Degrees(column, spectrum))
		}
		nearest := floats.MinIdx(angles)
		members = slices.Delete(members, nearest, nearest+1)
	}
	return members
}

// purest returns the weights of the samples that are nearly the purest in each material, given those materials' present
// members. Shares are of spectra at unit length, so shade does not matter.
func (s *scene) purest(members samples.Matrix, purity float64) samples.Matrix {
	// The purest sample is taken at this quantile, so that one stray does not set the standard.
	const greatest = 0.999
	amounts := nonneg.OtherFactor(s.spectra(members), s.coordinates, true)
	if !kernel.Finite(amounts[0]) {
		return members
	}
	totals := samples.Totals(amounts)
	shares := amounts[len(s.known):]
	for k, row := range shares {
		for t, total := range totals {
			row[t] /= total + math.SmallestNonzeroFloat64
		}
		least := purity * samples.Quantile(row, greatest)
		for t, share := range row {
			row[t] = 0
			if share > least {
				row[t] = s.weights[t]
			}
		}
		if kernel.Sum(row) == 0 {
			shares[k] = members[k]
		}
	}
	return shares
}

// columns returns the known columns and the weighted sums of the bins.
func (s *scene) columns(members samples.Matrix) samples.Matrix {
	return slices.Concat(s.problem.Known, linalg.Cross(members, s.problem.Bins.Values))
}
