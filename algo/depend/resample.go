package depend

import (
	"cmp"
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// resampleBudget is about the most multiplications that one statistic of one permutation takes.
	resampleBudget = 1 << 20
	// permutedLimit is the most samples that are permuted.
	permutedLimit = 1 << 17
	// smoothLimit is the number of samples that stand for data so smooth that they are still alike.
	smoothLimit = 1 << 12
)

// resamplesFor returns the number of permutations or shifts, each of which takes so much work.
func resamplesFor(o TestOptions, work float64) int {
	if work > 2*resampleBudget {
		return cmp.Or(o.Permutations, 199)
	}
	return cmp.Or(o.Permutations, 999)
}

// planResampled returns the statistics of x that are quick enough to repeat, and their work.
func (in *input) planResampled(x *standardised, o TestOptions) (statistics []*statistic, work float64) {
	joint, pairwise := planStatistics(x, o, coarseStep, resampleBudget)
	if pairwise != nil {
		joint = joint[:1]
	} else if joint[0].count < x.count {
		joint, _ = planStatistics(x, o, coarseStep, 16*resampleBudget)
	}
	statistics = slices.Concat(joint, pairwise)
	used := 0
	for _, s := range statistics {
		work, used = work+s.work, max(used, s.count)
	}
	if used < x.count/2 {
		in.warn("subsampled", "Only %d random samples could be resampled in a reasonable time, so weak dependence may be missed. "+
			"Use fewer channels or a wider bandwidth.", used)
	}
	return statistics, work
}

// byPermutations spoils x.
func (in *input) byPermutations(x *standardised, o TestOptions) finding {
	x = x.shuffle(permutedLimit, in.rng).first(permutedLimit)
	statistics, work := in.planResampled(x, o)
	var next func(dst []float64)
	if x.count <= gramLimit && len(x.z)*x.count*x.count <= maxHeld/2 {
		statistics = slices.DeleteFunc(statistics, func(s *statistic) bool { return s.pairwise })
		for _, s := range statistics {
			s.count = x.count
		}
		g := newGrams(x, statistics)
		work = g.work()
		next = func(dst []float64) {
			g.values(dst)
			g.permute(in.rng)
		}
	} else {
		moved := x.holding(samples.ReadAll(x.z))
		next = func(dst []float64) {
			for i, s := range statistics {
				dst[i] = s.value(moved)
			}
			// The first variable moves too, so that a statistic on the first samples sees the same law each time.
			for k := range moved.z {
				moved.holding(moved.z[k:k+1]).shuffle(moved.count, in.rng)
			}
		}
	}
	found := resample(statistics, resamplesFor(o, work), next, o.OnProgress)
	found.settle(Permutation, x)
	return found
}

// byShifts slides every variable but the first over the lattice, mirrored at its edges.
// Wrapping round instead would put a seam in each, and make the observed statistic look rarer than it is.
func (in *input) byShifts(l *lattice, o TestOptions) (finding, error) {
	if len(l.z[0]) > smoothLimit {
		if small := in.lattice(in.bounds().shrunk(smoothLimit, true)); small.alike(strongCorrelation) {
			l = small
		}
	}
	places := l.present()
	if len(places) < MinSamples {
		return finding{}, errScattered
	}
	// Some statistics use only the first samples.
	in.rng.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	x := in.holding(l.z.Gather(places))
	moved, fields := in.holding(l.z.Gather(places)), samples.ReadAll(l.z)
	for _, row := range fields {
		field{l.shape, row}.filled()
	}
	statistics, work := in.planResampled(x, o)
	sources := make([]int, len(fields[0]))
	found := resample(statistics, resamplesFor(o, work), func(dst []float64) {
		for i, s := range statistics {
			dst[i] = s.value(moved)
		}
		for k := 1; k < len(fields); k++ {
			in.shift(sources, l.shape)
			row, from := moved.z[k], fields[k]
			for i, place := range places {
				row[i] = from[sources[place]]
			}
		}
	}, o.OnProgress)
	if found.settle(Shift, x); found.count == x.count {
		found.inflation = inflationOn(found, l)
	}
	return found, nil
}

// settle works the chosen statistic out again for the data x, more finely than the resamples needed.
func (f *finding) settle(method TestMethod, x *standardised) {
	fine := f.refine(x)
	if f.observed > 0 {
		f.threshold *= fine / f.observed
	}
	f.method, f.observed = method, fine
}

// shift sets sources to the place from which each takes its value under a random shift.
func (in *input) shift(sources, shape []int) {
	sources[0] = 0
	for axis, size := len(shape)-1, 1; axis >= 0; axis, size = axis-1, size*shape[axis] {
		length := shape[axis]
		offset := in.rng.IntN(2 * length)
		// The first slice is the pattern of the others, so it changes last.
		for i := length - 1; i >= 0; i-- {
			from := i + offset
			if from >= 2*length {
				from -= 2 * length
			}
			from = size * min(from, 2*length-1-from)
			for j, inner := range sources[:size] {
				sources[i*size+j] = from + inner
			}
		}
	}
}

func variance(x []float64) float64 {
	x = slices.Clone(x)
	centre(x)
	return kernel.Dot(x, x) / float64(len(x))
}

// resample returns p = (1 + b)/(1 + B), where b of the B resamples look at least as dependent as the data.
// next sets the statistics of the data on its first call, and of a new resample on each later one.
// Data and resamples are treated alike, each judged by its most telling statistic, so the choice costs the level nothing.
func resample(statistics []*statistic, resamples int, next func(dst []float64), onProgress func(float64)) finding {
	values, current := samples.NewMatrix(len(statistics), 1+resamples), make([]float64, len(statistics))
	for b := range 1 + resamples {
		next(current)
		for i, value := range current {
			values[i][b] = value
		}
		if onProgress != nil {
			onProgress(float64(b) / float64(resamples))
		}
	}

	// The cube root of γχ² is nearly normal, which puts the statistics on one scale.
	scores, best := slices.Repeat([]float64{math.Inf(-1)}, 1+resamples), 0
	centres, spreads := make([]float64, len(values)), make([]float64, len(values))
	for i, row := range values {
		roots := make([]float64, len(row))
		for b, value := range row {
			roots[b] = math.Cbrt(value)
		}
		centres[i] = mean(roots)
		// The floor keeps rounding from counting, where no resample changes the statistic.
		spreads[i] = max(math.Sqrt(variance(roots)), 1e-6*centres[i], 1e-100)
		for b, root := range roots {
			if score := (root - centres[i]) / spreads[i]; score > scores[b] {
				if scores[b] = score; b == 0 {
					best = i
				}
			}
		}
	}
	const tie = 1e-6
	observed := scores[0]
	slices.Sort(scores[1:])
	below, _ := slices.BinarySearch(scores[1:], observed-tie)
	allowed := max(1, int(level*float64(1+resamples)))
	root := centres[best] + spreads[best]*(scores[1+resamples-allowed]+tie)
	return finding{
		statistic: statistics[best], resamples: resamples, observed: values[best][0], threshold: root * root * root,
		pValue: float64(1+resamples-below) / float64(1+resamples), null: variance(values[best][1:]), inflation: 1,
	}
}
