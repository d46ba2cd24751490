package nonneg

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// Subspace is the span of the sources, with coordinates in which the bins are about white.
type Subspace struct {
	// Project (n × channels) takes a bin to those coordinates, and the rows of Lift (n × channels) are the way back.
	Project, Lift samples.Matrix
	// Known holds the given columns in those coordinates. They are the first sources.
	Known samples.Matrix
	// Placeholders holds a column for each further source, which lies below the noise floor and has no coordinate.
	Placeholders samples.Matrix
	// Misfit is the power along the strongest axis off the span that the noise does not explain, as a share of the
	// bins' power. Real spectra vary, and are taken to vary as much within the span.
	Misfit float64
	// NoiseMeasured says that spare channels or alike neighbours have told the noise from the sources.
	NoiseMeasured bool
	// NoiseShare is the share of the surveyed noise that can be noise. It is 1 where that was measured.
	NoiseShare float64
}

const (
	// rounding is the share of the power below which an axis holds nothing.
	rounding = 1e-14
	// Spare channels measure the noise once there are fewestBins bins.
	fewestBins = 64
	// An axis with less than visible times the noise's power is too noisy to place a source by.
	visible = 1.3
)

// NewSubspace spans the known columns and the leading axes of what they leave of the bins.
func NewSubspace(p Problem) (*Subspace, error) {
	channels, count := p.Bins.Values.Dims()
	basis, free := samples.ReadAll(p.Known), p.Sources-len(p.Known)
	linalg.Orthonormalise(basis)
	powers, axes, err := p.Bins.Without(basis).LeadingAxes(free + 1)
	if err != nil {
		return nil, err
	}
	power := kernel.Sum(linalg.SquaredLengths(p.Bins.Values)) / float64(count)
	if !(powers[free-1] > rounding*power) {
		return nil, fault.New(fault.RankDeficient,
			"The channels hold fewer than %d independent patterns, so they cannot give as many sources. Ask for fewer sources, or add channels.", p.Sources)
	}
	noise := func(k int) float64 { return p.Bins.NoisePower(axes[k], channels-p.Sources+1) }
	s := &Subspace{NoiseMeasured: p.Bins.NoiseMeasured || (channels > p.Sources && count >= fewestBins), NoiseShare: 1}
	if !p.Bins.NoiseMeasured {
		// With few channels to spare, the survey saw mostly the sources. Noise is no stronger than the weakest axis.
		weakest := free - 1
		if s.NoiseMeasured {
			weakest = free
		}
		s.NoiseShare = min(powers[weakest]/noise(weakest), 1)
	}
	if channels > p.Sources {
		s.Misfit = max(powers[free]-survey.AboveNoise*noise(free), 0) / power
	}
	seen := free
	for s.NoiseMeasured && len(p.Known)+seen > 1 && seen > 0 && powers[seen-1] < visible*s.NoiseShare*noise(seen-1) {
		seen--
	}
	for _, axis := range axes[seen:free] {
		s.Placeholders = append(s.Placeholders, placeholder(axis))
	}
	basis = append(basis, samples.ReadAll(axes[:seen])...)
	linalg.Orthonormalise(basis)
	if err := s.whiten(p.Bins, basis); err != nil {
		return nil, err
	}
	for _, column := range p.Known {
		s.Known = append(s.Known, linalg.MulVec(s.Project, column))
	}
	return s, nil
}

// Varies reports whether the sources' spectra vary from place to place, by more than noise.
func (s *Subspace) Varies() bool {
	// Rounding, and errors in the noise model, can leave this much amplitude unexplained.
	const negligible = 2e-3
	return s.Misfit > negligible*negligible
}

// placeholder returns the stronger side of an axis. It is nonnegative, and takes little from the other sources.
func placeholder(axis []float64) []float64 {
	sides := samples.ReadAll(samples.Matrix{axis, axis})
	kernel.Affine(sides[1], axis, -1, 0)
	if low, high := kernel.Range(axis); -low > high {
		return Project(sides, 0)[1]
	}
	return Project(sides, 0)[0]
}

// whiten sets Project and Lift from an orthonormal basis.
func (s *Subspace) whiten(bins survey.Bins, basis samples.Matrix) error {
	total := kernel.Sum(bins.Weights)
	roots := make([]float64, bins.Len())
	for t, weight := range bins.Weights {
		roots[t] = math.Sqrt(weight * float64(bins.Len()) / total)
	}
	powers, rotation, err := linalg.LeadingAxes(linalg.ScaleColumns(linalg.Product(basis, bins.Values), roots), len(basis))
	if err != nil {
		return err
	}
	s.Project, s.Lift = linalg.Product(rotation, basis), linalg.Product(rotation, basis)
	for i, power := range powers {
		noise := s.NoiseShare * bins.NoisePower(s.Lift[i], 0)
		scale := math.Sqrt(power + rounding*powers[0] + survey.WhiteningFloor*noise)
		kernel.Affine(s.Project[i], s.Project[i], 1/scale, 0)
		kernel.Affine(s.Lift[i], s.Lift[i], scale, 0)
	}
	return nil
}

// Columns returns the columns whose amounts the rows of unmixing give, and then the placeholders.
func (s *Subspace) Columns(unmixing samples.Matrix) samples.Matrix {
	mixing, _ := linalg.Inverse(unmixing.Slice(0, len(unmixing)))
	return slices.Concat(linalg.Product(mixing.Transposed(), s.Lift), s.Placeholders)
}
