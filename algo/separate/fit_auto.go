package separate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/depend"
	"unblend/algo/fault"
	"unblend/algo/ica"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/kind"
	"unblend/algo/purepixel"
	"unblend/algo/samples"
)

var autoMethod = Method{
	Name:    "auto",
	Label:   "Automatic",
	Summary: "Tries the methods that suit the kind of data, and takes the first whose assumption holds.",
	Options: []string{"known", "offset"},
	fit:     fitAuto,
}

func fitAuto(p *problem) (*solution, error) {
	if len(p.options.Known) > 0 || p.options.Offset != nil {
		// Only the methods for nonnegative sources use them.
		return p.fitNonnegative(choose)
	}
	if mixing := p.exactMixing(); mixing != nil {
		p.report.Reason = "The data have no noise, and each source is somewhere alone, so the answer is exact."
		return &solution{method: "pp", mixing: mixing, nonnegative: true, trust: exactTrust(mixing)}, nil
	}
	if p.options.Kind == kind.Signals {
		return fitSignals(p)
	}
	if s := p.bentIntoHalfSpace(); s != nil {
		p.report.Reason = "A channel swings about zero, so the sources take both signs. " + bentReason
		return s, nil
	}
	s, err := p.fitNonnegative(choose)
	if fault.CodeOf(err) != fault.NoHalfSpace {
		return s, err
	}
	s, err = fitSignals(p)
	if err == nil {
		p.report.Reason = "The values lie on all sides of zero, so the sources cannot be nonnegative. " + p.report.Reason
	}
	return s, err
}

// exactMixing returns the mixing of data that have no noise and a pure sample of each source, and otherwise nil.
func (p *problem) exactMixing() *mat.Dense {
	if p.options.Transfer != Linear && p.data.FullScale > 0 {
		// Whole numbers are rounded, so no curve makes them an exact mixture.
		return nil
	}
	p.listener.tell("Looking for pure samples", 0)
	mixing := purepixel.ExactMixing(p.x, p.subsample, cmp.Or(p.options.Sources, MaxSources), p.stream("exact"))
	if mixing == nil {
		return nil
	}
	_, n := mixing.Dims()
	// Two square waves on a baseline have edges as sharp as a cone's.
	if n < p.options.Sources || (n == 2 && p.ridesOnBaseline()) {
		return nil
	}
	return mixing
}

// exactTrust gives each column a range of no width.
func exactTrust(mixing *mat.Dense) (trust []SourceTrust) {
	channels, n := mixing.Dims()
	for j := range n {
		trust = append(trust, trustInColumn(mat.Col(nil, j, mixing), make([]float64, channels)))
	}
	return trust
}

// ridesOnBaseline reports whether a series of two sources is nonnegative only through a constant level, such as a
// converter's midpoint: they are independent, and one swings evenly about a level that keeps it from resting on zero.
func (p *problem) ridesOnBaseline() bool {
	// A source's range leaves out tail at each end. Its mean is within evenness of the middle, and zero is farther from
	// its ends than clearance, both as shares of that range.
	const tail, evenness, clearance = 0.05, 0.05, 0.2
	if p.data.Image {
		return false
	}
	rng := p.stream("baseline")
	x := samples.Subsample(p.x, 2*subsampleLen, rng)
	found, err := ica.FastICA(x, 2, rng)
	if err != nil || found.Gaussians > 0 {
		return false
	}
	sources := linalg.Mul(found.Unmixing, x)
	return slices.ContainsFunc(sources, func(row []float64) bool {
		low, high := samples.Quantile(row, tail), samples.Quantile(row, 1-tail)
		mean := kernel.Sum(row) / float64(len(row))
		even := math.Abs(mean-(low+high)/2) < evenness*(high-low)
		return even && min(math.Abs(low), math.Abs(high)) > clearance*(high-low)
	}) && !depend.Strongest(sources).Dependent()
}
