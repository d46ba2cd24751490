package purepixel

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Subspace is the space that a mixture's samples span, by uncentred PCA of a subsample.
type Subspace struct {
	// Subsample holds the samples that it was found from (channels × few). They span all the others.
	Subsample samples.Matrix
	// Eigenvalues are the leading eigenvalues of Subsample's second moments, largest first, with the channels at equal power.
	Eigenvalues []float64

	axes  *mat.Dense
	gains []float64
}

// FindSubspace starts from a subsample of x, none missing, and adds any samples that lie outside its span,
// so that a source that is present in a single sample still counts. It may stop beyond wanted dimensions.
func FindSubspace(x samples.Reader, subsample samples.Matrix, wanted int, rng *rand.Rand) (*Subspace, error) {
	s, err := subspaceOf(subsample, wanted)
	_, count := x.Dims()
	for err == nil && s.Rank() < min(len(subsample), wanted) && len(subsample[0]) < count {
		// Any sample outside the span has a nonzero projection on a random direction orthogonal to it.
		across := make([]float64, len(subsample))
		for c := range across {
			across[c] = rng.NormFloat64()
		}
		across = linalg.OrthogonalTo(linalg.Rows(s.axes)[:s.Rank()], across)
		kernel.Product(across, across, s.gains)
		var wider *Subspace
		wider, err = subspaceOf(s.Subsample.Append(farthestAlong(x, across)), wanted)
		if err != nil || wider.Rank() <= s.Rank() {
			break
		}
		s = wider
	}
	if err == nil && s.Rank() == 0 {
		return nil, fault.New(fault.RankDeficient, "Every sample that has a value in all channels is zero. Check the input and the mask.")
	}
	return s, err
}

func subspaceOf(subsample samples.Matrix, wanted int) (*Subspace, error) {
	s := &Subspace{Subsample: subsample, gains: make([]float64, len(subsample))}
	for c, row := range subsample {
		s.gains[c] = 1
		power := kernel.Dot(row, row) / float64(len(row))
		if power > 0 {
			s.gains[c] = 1 / math.Sqrt(power)
		}
	}
	var err error
	s.Eigenvalues, s.axes, err = linalg.Leading(subsample, s.gains, wanted)
	return s, err
}

// farthestAlong returns the sample of x with the largest absolute projection on direction.
func farthestAlong(x samples.Reader, direction []float64) []float64 {
	found := newExtremes(1)
	for block, projections := range project(x, [][]float64{direction}) {
		found.update(0, projections[0], block)
	}
	return found.farther(0).sample
}

// Rank is the number of dimensions that are more than rounding.
func (s *Subspace) Rank() int { return linalg.Rank(s.Eigenvalues) }

// Whitener returns the n × channels matrix that takes a sample to its n leading components, each of unit power.
func (s *Subspace) Whitener(n int) (*mat.Dense, error) {
	if n > s.Rank() {
		return nil, fault.New(fault.RankDeficient,
			"Only %d of the channels are linearly independent, so they cannot give %d sources. Ask for fewer sources, or add channels.",
			s.Rank(), n)
	}
	whitener := mat.NewDense(n, len(s.gains), nil)
	whitener.Apply(func(i, c int, _ float64) float64 {
		return s.axes.At(i, c) * s.gains[c] / math.Sqrt(s.Eigenvalues[i])
	}, whitener)
	return whitener, nil
}

// Mixing returns samples (channels × n) as a mixing matrix, less their noise outside the n leading components.
func (s *Subspace) Mixing(columns samples.Matrix) *mat.Dense {
	mixing := linalg.Dense(columns)
	_, n := mixing.Dims()
	if s.Rank() <= n {
		// There is no such noise, and projecting would only add rounding.
		return mixing
	}
	leading := linalg.Dense(linalg.Rows(s.axes)[:n])
	reduced := linalg.Mul(leading, linalg.Rows(linalg.ScaleRows(mixing, s.gains)))
	sizes := make([]float64, len(s.gains))
	kernel.Reciprocal(sizes, s.gains)
	return linalg.ScaleRows(linalg.Dense(linalg.Mul(leading.T(), reduced)), sizes)
}
