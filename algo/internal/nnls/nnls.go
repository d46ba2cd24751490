// Package nnls turns least-squares solutions into nonnegative least-squares solutions, for many samples
// that share one matrix.
//
// With the free solution f and the covariance H of its errors, the nonnegative one is s = f + H·λ, where s ≥ 0,
// λ ≥ 0, and λ is zero wherever s is not. Block principal pivoting (Júdice and Pires) finds the set on
// which s is zero in a few steps. With few sources a step is a product with a matrix from a table; with many, it
// is a Cholesky solve. Two sources have a closed form.
package nnls

import (
	"math"
	"math/bits"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// set has a bit for each source, so there are at most 64.
type set = uint64

// cacheBits sizes the cache of factorisations, which samples with the same zeros share.
const cacheBits = 10

const (
	// rounding is the share of a sample's total below which a negative amount counts as zero.
	rounding = 1e-13
	// blockTries is how often exchanging all the wrong sources may fail to lessen them. Júdice and Pires use the same.
	blockTries = 3
	// stepsPerSource is far more than a solution takes. It only stops a cycle that rounding causes.
	stepsPerSource = 100
	// goldenRatioHash is 2⁶⁴/φ. Multiplying by it spreads the sets evenly over the cache.
	goldenRatioHash = 0x9e3779b97f4a7c15
	// leastPivot is the share of a diagonal entry that rounding leaves in a Cholesky pivot.
	leastPivot = 1e-16
)

// Solver projects the samples of one problem. It is not safe for concurrent use.
type Solver struct {
	covariance samples.Matrix
	cache      []factor
	table      table
	// The rest is scratch space. held is the solution with some sources held at zero, and multipliers are their λ.
	free, held, multipliers []float64
}

// factor is the Cholesky factor of the covariance among the members of a set.
type factor struct {
	of      set
	members []int
	// lower holds the triangle row by row, with the reciprocals of its diagonal.
	lower []float64
}

// New returns a solver for free solutions with this covariance (n × n, at any scale). It may be singular
// along a constraint, such as a fixed sum, that the free solutions meet and the nonnegative ones must keep.
func New(covariance samples.Matrix) *Solver {
	n := len(covariance)
	return &Solver{
		covariance: covariance, cache: make([]factor, 1<<min(n, cacheBits)),
		free: make([]float64, n), held: make([]float64, n), multipliers: make([]float64, n),
	}
}

// Project replaces each free solution in amounts (n × N) by the nonnegative one. NaN stays.
// A sample's result does not depend on the other samples.
func (s *Solver) Project(amounts samples.Matrix) {
	switch n, count := amounts.Dims(); {
	case n == 1:
		kernel.AtLeast(amounts[0], amounts[0], 0)
	case n == 2:
		projectPair(amounts[0], amounts[1], s.covariance)
	case n <= mostTabulated:
		for from := 0; from < count; from += batchLen {
			s.projectTabulated(amounts, from, min(from+batchLen, count))
		}
	default:
		for t := range count {
			for j, row := range amounts {
				s.free[j] = row[t]
			}
			for j, v := range s.projectOne() {
				amounts[j][t] = v
			}
		}
	}
}

// projectOne returns the nonnegative solution for free.
func (s *Solver) projectOne() []float64 {
	var zeros set
	size := 0.0
	for j, v := range s.free {
		size += math.Abs(v)
		if v < 0 {
			zeros |= 1 << j
		}
	}
	if zeros == 0 {
		return s.free
	}
	s.pivot(zeros, rounding*size)
	kernel.AtLeast(s.held, s.held, 0)
	return s.held
}

// pivot leaves the solution for free in held, starting from a guess at its zeros.
func (s *Solver) pivot(zeros set, tolerance float64) {
	fewest, patience := len(s.free)+1, 0
	for range stepsPerSource * len(s.free) {
		wrong := s.hold(zeros, tolerance)
		if wrong == 0 {
			return
		}
		// Exchanging every wrong source at once may cycle. Exchanging only the last cannot.
		switch count := bits.OnesCount64(wrong); {
		case count < fewest:
			fewest, patience = count, blockTries
		case patience > 0:
			patience--
		default:
			wrong = 1 << (bits.Len64(wrong) - 1)
		}
		zeros ^= wrong
	}
}

// hold solves with the sources in zeros held at zero. It returns those that break a condition for the optimum.
func (s *Solver) hold(zeros set, tolerance float64) (wrong set) {
	f := s.factorFor(zeros)
	held, multipliers, lower := s.held, s.multipliers[:len(f.members)], f.lower
	at := 0
	for i, j := range f.members {
		sum := -s.free[j]
		for _, multiplier := range multipliers[:i] {
			sum -= lower[at] * multiplier
			at++
		}
		multipliers[i] = sum * lower[at]
		at++
	}
	for j, v := range s.free { //nolint:staticcheck // In WebAssembly, copy is a call that costs more than these few moves.
		held[j] = v
	}
	for i := len(multipliers) - 1; i >= 0; i-- {
		at -= i + 1
		multiplier := multipliers[i] * lower[at+i]
		for k, l := range lower[at : at+i] {
			multipliers[k] -= l * multiplier
		}
		j := f.members[i]
		multipliers[i] = multiplier
		row := s.covariance[j][:len(held)]
		for k, h := range row {
			held[k] += h * multiplier
		}
		if multiplier*row[j] < -tolerance {
			wrong |= 1 << j
		}
	}
	for j, v := range held {
		if zeros>>j&1 == 1 {
			held[j] = 0
		} else if v < -tolerance {
			wrong |= 1 << j
		}
	}
	return wrong
}

func (s *Solver) factorFor(zeros set) *factor {
	place := zeros
	if len(s.free) > cacheBits {
		place = zeros * goldenRatioHash >> (64 - cacheBits)
	}
	f := &s.cache[place]
	if f.of != zeros {
		f.factorise(zeros, s.covariance)
	}
	return f
}

func (f *factor) factorise(of set, covariance samples.Matrix) {
	f.of, f.members, f.lower = of, f.members[:0], f.lower[:0]
	for ; of != 0; of &= of - 1 {
		f.members = append(f.members, bits.TrailingZeros64(of))
	}
	for i, a := range f.members {
		start, above := len(f.lower), 0
		for k, b := range f.members[:i+1] {
			sum := covariance[a][b]
			other := f.lower[above : above+k]
			for c, l := range f.lower[start : start+k] {
				sum -= l * other[c]
			}
			above += k + 1
			if k < i {
				f.lower = append(f.lower, sum*f.lower[above-1])
			} else {
				// Nearly dependent sources can round a pivot to zero or less.
				f.lower = append(f.lower, 1/math.Sqrt(max(sum, leastPivot*covariance[a][a])))
			}
		}
	}
}
