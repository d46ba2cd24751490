package baseline

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// Start returns a remover for the spectra x, none missing, before anything is fitted. The known spectra and the most
// extreme of x stand in for the pure ones. If sources is 0, they are counted on the peaks.
func Start(p Polynomials, x, known samples.Matrix, sources int, priors survey.Priors, rng *rand.Rand) (*Remover, error) {
	peaks, err := withoutSpiked(p.peaksOf(capSpikes(x)))
	if err != nil {
		return nil, err
	}
	if sources == 0 {
		longer := peaks
		if len(peaks) > len(peaks[0]) {
			longer = peaks.Transposed()
		}
		found, err := survey.New(survey.Input{Samples: longer, Offset: make([]float64, len(longer)), Priors: priors}, rng)
		if err != nil {
			return nil, err
		}
		sources = found.Count.Sources
	}
	if sources > len(peaks[0]) {
		return nil, fault.New(fault.TooFewSamples, "%d spectra cannot give %d sources. Ask for fewer sources.", len(peaks[0]), sources)
	}
	pure := known
	if sources > len(known) {
		_, axes, err := linalg.LeadingAxes(peaks, sources)
		if err != nil {
			return nil, err
		}
		scores := linalg.Product(axes, peaks)
		var given samples.Matrix
		for _, spectrum := range known {
			given = append(given, linalg.MulVec(axes, spectrum))
		}
		extremes := nonneg.SuccessiveProjection(scores, given, sources-len(known))
		pure = slices.Concat(known, linalg.Product(scores.Gather(extremes).Transposed(), axes))
	}
	lowered, err := Pure(p, x, pure)
	if err != nil {
		return nil, err
	}
	return NewRemover(p, slices.Concat(known, lowered[len(known):]))
}

// ForAmounts returns the remover for the spectra x, none missing, whose amounts (sources × spectra) are known.
func ForAmounts(p Polynomials, x, amounts samples.Matrix) (*Remover, error) {
	rough, err := regress(capSpikes(x), amounts)
	if err != nil {
		return nil, err
	}
	r, err := NewRemover(p, rough)
	if err != nil {
		return nil, err
	}
	x = samples.ReadAll(x)
	r.RemoveSpikes(x)
	pure, err := p.pureFor(x, amounts)
	if err != nil {
		return nil, err
	}
	return NewRemover(p, pure)
}

// Spectra returns the pure spectra that r takes its mixtures to be made of.
func (r *Remover) Spectra() samples.Matrix { return r.pure }

// Pure returns the pure spectra of x, none missing, with no baseline. Only the peaks of rough need be right.
func Pure(p Polynomials, x, rough samples.Matrix) (samples.Matrix, error) {
	r, err := NewRemover(p, rough)
	if err != nil {
		return nil, err
	}
	x = samples.ReadAll(x)
	r.RemoveSpikes(x)
	return p.pureFor(x, r.Amounts(x))
}

// regress returns the pure spectra that best give x from the amounts. They hold some of the baselines.
func regress(x, amounts samples.Matrix) (samples.Matrix, error) {
	inverse := nonneg.Unmixing(amounts)
	if inverse == nil {
		return nil, fault.New(fault.RankDeficient, "The spectra's peaks do not show %d different sources. Ask for fewer sources.", len(amounts))
	}
	return linalg.Cross(inverse, x), nil
}

// mostFootAngle is how far, in degrees, a spectrum turns when the feet of its overlapping peaks are cut off.
const mostFootAngle = 18

// parabolaTerms is the number of polynomials up to the degree 2.
const parabolaTerms = 3

// pureFor returns the pure spectra of x, which has no spikes, with no baseline.
//
// A regression on the amounts leaves some baseline in each spectrum, and two estimates take it out. One lowers the
// spectrum by the baselines' mean shape, which is all that is left of those that vary apart from the amounts. The other
// lowers it by every shape that they show. Their errors differ, so they are averaged. A baseline that never varies
// shows no shape, so where a parabola takes off far more than the feet of peaks, that is used as well.
func (p Polynomials) pureFor(x, amounts samples.Matrix) (samples.Matrix, error) {
	pure, err := regress(x, amounts)
	if err != nil {
		return nil, err
	}
	rest := samples.ReadAll(x)
	subtract(rest, linalg.Product(pure.Transposed(), amounts))
	mean, shapes, err := p.shapesOf(rest)
	if err != nil {
		return nil, err
	}
	for j, spectrum := range pure {
		pure[j] = rested(spectrum, slices.Concat(samples.Matrix(p)[:min(parabolaTerms, len(p))], shapes))
		byShapes := rested(spectrum, shapes)
		if linalg.Degrees(byShapes, pure[j]) < mostFootAngle {
			pure[j] = byShapes
		}
		byMean := rested(spectrum, mean)
		if linalg.Degrees(byMean, pure[j]) < mostFootAngle {
			floats.Add(pure[j], byMean)
			floats.Scale(0.5, pure[j])
		}
	}
	return pure, nil
}

// shapesOf returns the mean shape of the baselines in rest, and all their shapes. Both are nil if they are lost in the noise.
func (p Polynomials) shapesOf(rest samples.Matrix) (mean, shapes samples.Matrix, err error) {
	// A shape counts if it has leastPower times the noise's power, and as much as leastShare of the first one's.
	const leastPower, leastShare = 9, 1e-6
	basis := samples.Matrix(p)
	terms := linalg.Product(basis, rest)
	noise := kernel.Sum(linalg.SquaredLengths(p.peaksOf(rest))) / float64(len(rest)*len(rest[0]))
	powers, axes, err := linalg.LeadingAxes(terms, len(terms))
	if err != nil {
		return nil, nil, err
	}
	for k, power := range powers {
		if power > max(leastPower*noise, leastShare*powers[0]) {
			shapes = append(shapes, linalg.Combine(axes[k], basis))
		}
	}
	if shapes != nil {
		mean = samples.Matrix{linalg.Combine(linalg.MulVec(terms, linalg.Ones(len(terms[0]))), basis)}
		linalg.Normalise(mean[0])
	}
	return mean, shapes, nil
}

const (
	// A spectrum has empty stretches if leastEmpty of its bands are below emptyLevel of its highest peak.
	leastEmpty, emptyLevel = 1. / 3, 0.02
	// Without them its peaks are crowded, and their wings fill the valleys to about wingShare of the mean height nearby,
	// which is over a share nearby of the bands to either side. The share was set on measured Raman spectra, and also
	// takes about a tenth off the error on simulated Lorentzian peaks.
	wingShare, nearby = 0.2, 1. / 30
)

// rested returns the spectrum lowered by the shapes until it rests on zero, or on the wings of its peaks if they are crowded.
func rested(spectrum []float64, shapes samples.Matrix) []float64 {
	if shapes == nil {
		return spectrum
	}
	touching := lowered(spectrum, shapes)
	if samples.Quantile(touching, leastEmpty) < emptyLevel*floats.Max(touching) {
		return touching
	}
	wings := samples.MovingAverage(touching, int(nearby*float64(len(spectrum))))
	floats.Scale(wingShare, wings)
	return floats.AddTo(wings, wings, lowered(floats.SubTo(touching, spectrum, wings), shapes))
}

// lowered returns the spectrum less the sum of shapes, each of length 1, that lies highest under it. That is found by
// asymmetric least squares (Eilers and Boelens 2005), in which the bands above the sum hardly count.
func lowered(spectrum []float64, shapes samples.Matrix) []float64 {
	// The ridge settles shapes that repeat each other.
	const weightAbove, ridge, mostRounds = 5e-4, 1e-10, 50
	weights, left := linalg.Ones(len(spectrum)), make([]float64, len(spectrum))
	for range mostRounds {
		floats.SubTo(left, spectrum, linalg.Combine(linalg.Regress(shapes, spectrum, weights, ridge), shapes))
		before := slices.Clone(weights)
		for band, v := range left {
			weights[band] = 1
			if v > 0 {
				weights[band] = weightAbove
			}
		}
		if slices.Equal(before, weights) {
			break
		}
	}
	return left
}
