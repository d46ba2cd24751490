package leaks

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// slopes are the regressions of one channel on one dye in the patches of one scale.
type slopes struct {
	values, variances []float64
	// unrelated is the power of the channel's detail that is neither the dye's nor noise, over the dye's.
	unrelated []float64
	// alone says that the dye explains all of the channel's detail, and dominant is as in litPatch.
	alone, dominant []bool
	// mean, its standard error and the scatter are those of a random-effects model.
	mean, standardError, scatter float64
	// bias is how far a slight relation between the dyes would move the mean.
	bias float64
}

const (
	// freedom is the degrees of freedom of a patch's residual. The Laplacian ties neighbouring bins together.
	freedom = 10
	// leastError is the error of a slope that the detectors' nonlinearity and the channels' alignment leave.
	leastError = 0.01
	// A dye is alone if it leaves less than aloneNoise times the noise's power, plus aloneShare of the amplitude it explains.
	aloneNoise = 2
	aloneShare = 0.1
	// slightCorrelation is how far the fine detail of two dyes that mark different structures is correlated.
	slightCorrelation = 0.08
)

// regress returns the slopes of dye c on dye j, in units of the leak: a slope b stands for the leak current + b/scale.
func (b band) regress(lit []litPatch, j, c int, current, scale float64) *slopes {
	numbers := samples.NewMatrix(3, len(lit))
	s := &slopes{values: numbers[0], variances: numbers[1], unrelated: numbers[2], alone: make([]bool, len(lit)), dominant: make([]bool, len(lit))}
	for i, p := range lit {
		cross, signal := product(b.detail, j, c, p.index), p.power-p.noise
		residual := (product(b.detail, c, c, p.index) - cross*cross/p.power) / (scale * scale)
		noise := product(b.noise, c, c, p.index) / (scale * scale)
		slope := current + (cross-product(b.noise, j, c, p.index))/signal/scale
		s.values[i], s.unrelated[i], s.dominant[i] = slope, (residual-noise)/signal, p.dominant
		s.alone[i] = residual < aloneNoise*noise+aloneShare*aloneShare*slope*slope*signal
		if residual < noise/2 {
			// It is so small only by chance.
			residual = noise / 2
		}
		s.variances[i] = residual*p.power/(signal*signal*freedom) + leastError*leastError
	}
	s.pool()
	return s
}

// pool fits the random-effects model by reweighting, with Student's tails so that a few patches cannot decide it.
func (s *slopes) pool() {
	const rounds, tails = 12, 4
	mean, between := samples.Quantile(s.values, 0.5), 0.0
	var precision, unrelated float64
	for range rounds {
		var weights, moved, squaredWeights, excess float64
		precision, unrelated = 0, 0
		for p, value := range s.values {
			weight, gap := 1/(s.variances[p]+between), value-mean
			typical := (tails + 1) / (tails + gap*gap*weight)
			weights += typical * weight
			moved += typical * weight * gap
			squaredWeights += weight * weight
			excess += weight * weight * (typical*gap*gap - s.variances[p])
			precision += weight
			unrelated += weight * s.unrelated[p]
		}
		mean += moved / weights
		between = max(excess/squaredWeights, 0)
	}
	s.mean, s.standardError, s.scatter = mean, 1/math.Sqrt(precision), math.Sqrt(between)
	s.bias = slightCorrelation * math.Sqrt(max(unrelated/precision, 0))
}

// gridStep is the spacing of the leaks at which a point mass is looked for.
const gridStep = leastError

const (
	// Co-localisation varies by at least leastVariation of its mean, and by leastScatter. That keeps the slab wide.
	leastVariation = 0.3
	leastScatter   = 0.1
	// reach is how many standard errors from a slope its spike is worth adding.
	reach = 6
	// batch is how many patches' ratios can be multiplied without overflow.
	batch = 16
)

// massShares are the shares of the patches that are tried for the point mass.
var massShares = []float64{0.03, 0.2, 0.7}

// addSupport adds to support[i] the log-likelihood ratio for a point mass at the leak i·gridStep.
func (s *slopes) addSupport(support []float64) {
	width := max(s.scatter, leastVariation*math.Abs(s.mean), leastScatter)
	sums, products := samples.NewMatrix(len(massShares), len(support)), samples.NewMatrix(len(massShares), len(support))
	flush := func() {
		for m, row := range products {
			kernel.Log(row, row)
			kernel.AddScaled(sums[m], row, 1)
			kernel.Affine(row, row, 0, 1)
		}
	}
	for _, row := range products {
		kernel.Affine(row, row, 0, 1)
	}
	count := 0
	for p, value := range s.values {
		if !s.alone[p] {
			continue
		}
		variance := s.variances[p]
		slab, span := studentDensity(value-s.mean, variance+width*width, 3), reach*math.Sqrt(variance)
		from, to := math.Max((value-span)/gridStep, 0), math.Min((value+span)/gridStep+1, float64(len(support)))
		for i := from; i < to; i++ {
			ratio := studentDensity(value-math.Floor(i)*gridStep, variance, 7) / slab
			for m, share := range massShares {
				products[m][int(i)] *= 1 + share/(1-share)*ratio
			}
		}
		count++
		if count%batch == 0 {
			flush()
		}
	}
	flush()
	for i := range support {
		best := math.Inf(-1)
		for m, share := range massShares {
			best = max(best, sums[m][i]+float64(count)*math.Log(1-share))
		}
		support[i] += best
	}
}

// studentDensity is Student's density for 3 or 7 degrees of freedom, less a constant factor that is nearly the same for both.
func studentDensity(gap, variance, tails float64) float64 {
	fall := 1 + gap*gap/(variance*tails)
	fall *= fall
	if tails == 7 {
		fall *= fall
	}
	return 1 / (fall * math.Sqrt(variance))
}
