package depend

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
)

// A neighbourhood says whether samples that lie near each other are alike, as in most images and series.
// That matters only if it is so in two variables or more.
type neighbourhood struct {
	// whole spans all the data, and patch is a part of it with no sample skipped. For small data they are one.
	whole, patch *lattice
	// far is whether neighbours in whole are alike, and near whether those in either are.
	near, far bool
}

// latticeLimit is the most samples in a lattice, with few variables.
const latticeLimit = 1 << 16

func (in *input) neighbourhood() neighbourhood {
	all, limit := in.bounds(), min(latticeLimit, 16*latticeLimit/len(in.units))
	n := neighbourhood{whole: in.lattice(all.shrunk(limit, true))}
	n.patch, n.far = n.whole, n.whole.alike(0)
	if k := slices.IndexFunc(n.whole.z, isSorted); n.far && len(in.shape) == 1 && k >= 0 {
		in.warn("sorted", "Channel %d only rises or only falls, so the samples were taken as independent draws that were sorted by it. "+
			"If they are a series in time, leave that channel out or remove its trend.", k+1)
		n.far = false
		return n
	}
	if n.near = n.far; !n.far && all.size() > limit {
		n.patch = in.lattice(all.shrunk(limit/2, false))
		n.near = n.patch.alike(0)
	}
	return n
}

func isSorted(row []float64) bool {
	rises, falls, last := false, false, math.NaN()
	for _, v := range row {
		if rises, falls = rises || v > last, falls || v < last; rises && falls {
			return false
		}
		if !math.IsNaN(v) {
			last = v
		}
	}
	return rises || falls
}

// alike reports whether two variables or more have neighbours that are alike, by a likeness above least.
func (l *lattice) alike(least float64) bool {
	count := len(l.z[0])
	level, size, scratch := make([]float64, count), make([]float64, count), make([]float64, count)
	// The more variables there are, the more of them reach a given score by chance.
	found, search := 0, likenessSearch{l.thinning, 2 * math.Log(float64(len(l.z))/2), scratch}
	for k, row := range l.z {
		if found == 2 || found+len(l.z)-k < 2 {
			break
		}
		// Two bounded features stand for the kernel's: one follows the sign, and one the magnitude.
		kernel.Product(size, row, row)
		kernel.Affine(size, size, 0.25, 1)
		kernel.Reciprocal(size, size)
		kernel.Product(level, size, row)
		if search.in(field{l.shape, level}) > least || search.in(field{l.shape, size}) > least {
			found++
		}
	}
	return found == 2
}

// centre subtracts the mean of the values that are not NaN, and puts zero for those that are.
func centre(values []float64) {
	if kernel.Finite(values) {
		kernel.Affine(values, values, 1, -mean(values))
		return
	}
	var sum, count float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum, count = sum+v, count+1
		}
	}
	for i, v := range values {
		if values[i] = v - sum/count; math.IsNaN(v) {
			values[i] = 0
		}
	}
}

const (
	// A correlation counts if it is so many standard errors from zero, or fewer if it is strong and between direct neighbours.
	clearScore, strongScore, strongCorrelation = 3.7, 2.3, 0.3
	// harmless is the share by which correlations may raise the statistic and still be passed over.
	harmless = 0.02
	// seasonLags is the longest lag that is tried along a series, before its samples are pooled.
	seasonLags = 12
)

// A likenessSearch looks at the fields of one lattice.
type likenessSearch struct {
	// thinning is the lattice's, and penalty is taken from each squared score.
	thinning, penalty float64
	scratch           []float64
}

// in returns the first correlation between neighbours that is both real and large enough to matter, or 0.
// It pools the samples into ever larger blocks, since a faint likeness matters if it reaches far, and divides
// the correlation of blocks by their size. It spoils f.
func (s likenessSearch) in(f field) float64 {
	centre(f.values)
	energy := kernel.Dot(f.values, f.values)
	for pooled := 1.0; len(f.values) >= 8 && energy > 0; f, pooled = f.halved(), 2*pooled {
		lags := 1
		if pooled == 1 {
			lags = max(2, seasonLags/(len(f.shape)*len(f.shape)))
		}
		for lag := 1; lag <= lags; lag++ {
			for axis, length := range f.shape {
				if lag >= length {
					continue
				}
				ahead := f.values[lag*strideOf(f.shape, axis):]
				sum := math.Abs(kernel.Dot(ahead, f.values))
				correlation := sum / energy
				if 2*correlation*correlation*s.thinning/pooled <= harmless {
					continue
				}
				products := s.scratch[:len(ahead)]
				kernel.Product(products, ahead, f.values)
				score := math.Sqrt(max(0, sum*sum/kernel.Dot(products, products)-s.penalty))
				if score > clearScore || (pooled == 1 && lag == 1 && score > strongScore && correlation > strongCorrelation) {
					return correlation / pooled
				}
			}
		}
	}
	return 0
}

// inflation returns how many times the variance of f's mean exceeds that of independent samples.
// It takes the sums of a few dozen blocks as nearly independent. It spoils f.
func (f field) inflation() float64 {
	const blocks = 40
	centre(f.values)
	energy := kernel.Dot(f.values, f.values)
	for len(f.values) > blocks {
		f = f.halved()
	}
	adjacent := 0.0
	for axis := range f.shape {
		adjacent += kernel.Dot(f.values[strideOf(f.shape, axis):], f.values)
	}
	// The last factor is for the mean that was removed, and for Student's law with so few blocks.
	pooled := (kernel.Dot(f.values, f.values) + max(0, adjacent)) * (1 + 4/float64(len(f.values)))
	if !(pooled > energy) {
		return 1
	}
	return pooled / energy
}
