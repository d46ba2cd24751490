package estimator

import "unblend/algo/internal/kernel"

// pairRun is the number of pairs whose kernels are computed at a time.
const pairRun = 512

// A ring holds samples in a circle, to sum the product kernel over pairs of them in O(N) memory.
// Turning the ring by one offset pairs every sample with one other, so any set of offsets treats all samples alike.
type ring struct {
	kernel    Kernel
	bandwidth float64
	count     int
	// u is z/h. Its rows go on past the end with their own beginning, so that no run of pairs has to wrap.
	u [][]float64
	// onProgress, unless nil, hears what share of each turn is done.
	onProgress func(fraction float64)

	backing, extended, points []float64
	pointRows                 [][]float64
	values, gaps              [pairRun]float64
}

func (r *ring) set(k Kernel, bandwidth float64, z [][]float64) {
	r.kernel, r.bandwidth, r.count = k, bandwidth, len(z[0])
	r.backing = resized(r.backing, len(z)*r.extendedLen())
	r.u = rowsOf(r.u, r.backing, len(z))
	for v, row := range z {
		kernel.Affine(r.u[v], row, 1/bandwidth, 0)
		r.wrap(r.u[v])
	}
}

func (r *ring) extendedLen() int { return r.count + min(r.count, pairRun) }

func (r *ring) wrap(row []float64) { copy(row[r.count:], row) }

// offsets is the number of offsets, from 1 on, that together make every pair.
func (r *ring) offsets() int { return r.count / 2 }

// turn yields the product kernel of the variables u between the samples i+n and j+n, for each offset from ≤ d < to.
// Each pair comes once.
func (r *ring) turn(u [][]float64, from, to int, yield func(d, i, j int, values []float64)) {
	for i := 0; i < r.count; i += pairRun {
		for d := from; d < to; d++ {
			end := r.count
			if 2*d == r.count {
				// Half a turn meets each pair twice.
				end = d
			}
			if i < end {
				values, j := r.values[:min(pairRun, end-i)], (i+d)%r.count
				r.kernel.between(values, u, i, u, j)
				yield(d, i, j, values)
			}
		}
		if r.onProgress != nil {
			r.onProgress(float64(min(i+pairRun, r.count)) / float64(r.count))
		}
	}
}

// mean returns the mean of the product kernel over all i and j.
func (r *ring) mean() float64 {
	sum, count := 0.0, float64(r.count)
	r.turn(r.u, 1, r.offsets()+1, func(_, _, _ int, values []float64) { sum += kernel.Sum(values) })
	return (count + 2*sum) / (count * count)
}

// rowMeans sets dst[i] to the mean over j of the product kernel of the variables u, which are rows of r.u.
func (r *ring) rowMeans(dst []float64, u [][]float64) {
	r.extended = zeroed(r.extended, r.extendedLen())
	r.turn(u, 1, r.offsets()+1, func(_, i, j int, values []float64) {
		kernel.AddScaled(r.extended[i:], values, 1)
		kernel.AddScaled(r.extended[j:], values, 1)
	})
	kernel.AddScaled(r.extended, r.extended[r.count:], 1)
	kernel.Affine(dst, r.extended[:r.count], 1/float64(r.count), 1/float64(r.count))
}

// field evaluates meanⱼ weights[j]·ΠGₖ(z, j) at each of the points z, over so many samples j of the ring.
// It adds the values to value and the gradients to slope. Any of value, slope and weights may be nil.
func (r *ring) field(value []float64, slope, z [][]float64, weights []float64, partners int) {
	r.points = resized(r.points, len(z)*len(z[0]))
	r.pointRows = rowsOf(r.pointRows, r.points, len(z))
	for k, row := range z {
		kernel.Affine(r.pointRows[k], row, 1/r.bandwidth, 0)
	}
	if weights != nil {
		r.extended = resized(r.extended, r.extendedLen())
		copy(r.extended, weights)
		r.wrap(r.extended)
	}
	length, share := min(pairRun, r.count), 1/float64(partners)
	for i := 0; i < len(z[0]); i += length {
		values := r.values[:min(length, len(z[0])-i)]
		for j := range partners {
			r.kernel.between(values, r.pointRows, i, r.u, j)
			if weights != nil {
				kernel.Product(values, values, r.extended[j:])
			}
			if value != nil {
				kernel.AddScaled(value[i:], values, share)
			}
			for k := range slope {
				gaps := r.gaps[:len(values)]
				copy(gaps, r.pointRows[k][i:])
				kernel.AddScaled(gaps, r.u[k][j:j+len(gaps)], -1)
				r.kernel.logSlope(gaps)
				kernel.Product(gaps, gaps, values)
				kernel.AddScaled(slope[k][i:], gaps, share/r.bandwidth)
			}
		}
	}
}

// PairWork is about the cost of the kernel of one pair of samples: an exponential, and a squared gap for each variable.
func PairWork(variables int) float64 {
	const exponentialWork, gapWork = 12, 3
	return float64(exponentialWork + gapWork*variables)
}

// overPasses turns the progress of each of count equal passes into the progress of them all.
func overPasses(onProgress func(float64), count int) func(float64) {
	if onProgress == nil {
		return nil
	}
	done := 0
	return func(fraction float64) {
		onProgress((float64(done) + fraction) / float64(count))
		if fraction == 1 {
			done++
		}
	}
}
