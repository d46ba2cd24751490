package cone

import (
	"math"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// space is the span of the sources that stand above the noise, in coordinates in which the bins have about unit
// power in every direction.
type space struct {
	// project (n × channels) takes a gained bin there, and the rows of lift (n × channels) are the way back.
	project, lift samples.Matrix
	// known holds the given mixing columns as rows, in these coordinates. They are the first sources.
	known samples.Matrix
	// drowned holds an axis of the gained channels for each further source, which the noise hides.
	drowned samples.Matrix
	// misfit is the power along the strongest axis off the span that the noise does not explain, as a share of the
	// bins' power. Real spectra vary, and are taken to vary as much within the span.
	misfit float64
	// measured says that spare channels or alike neighbours have told the noise from the sources.
	measured bool
	// believed is the share of the surveyed noise that can be noise. It is 1 where that was measured.
	believed float64
}

// newSpace spans the known columns (as rows, gained) and the leading axes of what they leave of the bins.
func newSpace(g gathered, s *survey, known samples.Matrix, sources int) (*space, error) {
	channels, count := g.bins.Dims()
	basis, rest := samples.ReadAll(known), g.bins
	if len(known) > 0 {
		orthonormalise(basis)
		rest = times(basis.Transposed(), times(basis, g.bins))
		for c, row := range rest {
			kernel.AddScaled(row, g.bins[c], -1)
		}
	}
	free := sources - len(known)
	powers, axes, err := leadingAxes(rest, free+1)
	if err != nil {
		return nil, err
	}
	power := 0.0
	variances, slopes := s.binNoise(g.offset)
	for c, row := range g.bins {
		power += kernel.Dot(row, row) / float64(count)
		variances[c] += slopes[c] * max(kernel.Sum(row)/float64(count), 0)
	}
	if !(powers[free-1] > 1e-14*power) {
		return nil, fault.New(fault.RankDeficient,
			"The channels hold fewer than %d independent patterns, so they cannot give as many sources. Ask for fewer sources, or add channels.", sources)
	}
	// Among so many channels, noise alone has an axis with this much power (Marchenko and Pastur).
	chance := func(axis int) float64 {
		along := cross(scaled(axes[axis:axis+1], variances), axes[axis:axis+1])[0][0]
		return along * math.Pow(1+math.Sqrt(float64(channels-sources+1)/float64(count)), 2)
	}
	sp := &space{measured: (channels > sources && count >= 64) || s.smooth, believed: 1}
	if !sp.measured {
		// The survey saw mostly the sources. Noise is no stronger than the weakest of them.
		sp.believed = min(powers[free-1]/chance(free-1), 1)
	}
	if channels > sources {
		sp.misfit = max(powers[free]-2*chance(free), 0) / power
	}
	seen := free
	for sp.measured && seen > 0 && len(known)+seen > 1 && powers[seen-1] < 1.3*chance(seen-1) {
		seen--
	}
	sp.drowned = axes[seen:free]
	basis = append(basis, axes[:seen]...)
	orthonormalise(basis)
	if err := sp.whiten(g, basis, math.Ldexp(sp.believed, -s.level)); err != nil {
		return nil, err
	}
	for _, column := range known {
		sp.known = append(sp.known, apply(sp.project, column))
	}
	return sp, nil
}

// whiten sets project and lift from an orthonormal basis.
func (sp *space) whiten(g gathered, basis samples.Matrix, binNoise float64) error {
	z := times(basis, g.bins)
	powers, turn, err := linalg.Principal(symmetric(cross(scaled(z, g.stands), z)))
	if err != nil {
		return err
	}
	sp.project, sp.lift = times(linalg.Rows(turn), basis), times(linalg.Rows(turn), basis)
	for i, power := range powers {
		scale := math.Sqrt((power+1e-14*powers[0])/kernel.Sum(g.stands) + quietest*binNoise)
		kernel.Affine(sp.project[i], sp.project[i], 1/scale, 0)
		kernel.Affine(sp.lift[i], sp.lift[i], scale, 0)
	}
	return nil
}
