package linalg

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// leastScale keeps the power of two that rescales a matrix of zeros finite.
	leastScale = 0x1p-1000
	// negligibleLength is a length, in a matrix of entries near 1, below which a reflection would underflow.
	negligibleLength = 0x1p-200
	// epsilon is the relative rounding error of a float64.
	epsilon = 0x1p-53
	// maxSweeps is the most QL steps for each eigenvalue. Two or three are usual.
	maxSweeps = 50
)

// Principal returns the eigenvalues of moments (m × m), largest first and none negative,
// and the eigenvectors as the rows of an m × m matrix in that order.
//
// It is the usual tridiagonal QL method, on kernel's loops. In WebAssembly, gonum's EigenSym takes more than twice as
// long with 200 channels and nearly four times with 600: see BenchmarkEigensolvers.
func Principal(moments mat.Symmetric) (eigenvalues []float64, axes *mat.Dense, err error) {
	m := moments.SymmetricDim()
	a := mat.DenseCopyOf(moments)
	entries := a.RawMatrix().Data
	// Scaling by a power of two is exact, and keeps squares in range.
	low, high := kernel.Range(entries)
	_, exponent := math.Frexp(max(-low, high, leastScale))
	kernel.Affine(entries, entries, math.Ldexp(1, -exponent), 0)
	diagonal, beside, vectors := tridiagonalise(Rows(a))
	if !kernel.Finite(diagonal) || !diagonalise(diagonal, beside, vectors) {
		return nil, nil, fault.New(fault.NoSolution, "The channels' covariance could not be decomposed. Check for extreme values.")
	}
	order := make([]int, m)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(diagonal[j], diagonal[i]) })
	eigenvalues = make([]float64, m)
	for rank, i := range order {
		eigenvalues[rank] = math.Ldexp(max(diagonal[i], 0), exponent)
		a.SetRow(rank, vectors[i])
	}
	return eigenvalues, a, nil
}

// tridiagonalise overwrites the symmetric a, and returns T and the orthogonal Q with a = Qᵀ·T·Q.
// beside[i] joins rows i and i+1 of T.
func tridiagonalise(a samples.Matrix) (diagonal, beside []float64, q samples.Matrix) {
	m := len(a)
	diagonal, beside = make([]float64, m), make([]float64, m)
	product := make([]float64, m)
	for k, row := range a {
		// The rest of row k becomes v, the normal of the reflection I − v·vᵀ that clears it.
		v, rest := row[k+1:], a[k+1:].Slice(k+1, m)
		diagonal[k] = row[k]
		length := math.Sqrt(kernel.Dot(v, v))
		if !(length > negligibleLength) {
			clear(v)
			continue
		}
		beside[k] = -math.Copysign(length, v[0])
		v[0] -= beside[k]
		kernel.Affine(v, v, 1/math.Sqrt(length*math.Abs(v[0])), 0)
		w := product[:len(v)]
		kernel.Mul([][]float64{w}, [][]float64{v}, rest)
		kernel.AddScaled(w, v, -kernel.Dot(w, v)/2)
		for i, r := range rest {
			kernel.AddScaled(r, w, -v[i])
			kernel.AddScaled(r, v, -w[i])
		}
	}
	q = Rows(Identity(m))
	for k := m - 2; k >= 0; k-- {
		v := a[k][k+1:]
		for _, row := range q[k+1:] {
			kernel.AddScaled(row[k+1:], v, -kernel.Dot(row[k+1:], v))
		}
	}
	return diagonal, beside, q
}

// diagonalise leaves the eigenvalues in diagonal, and turns the rows of q into their eigenvectors.
// It reports whether it converged.
func diagonalise(diagonal, beside []float64, q samples.Matrix) bool {
	negligible := epsilon * math.Sqrt((kernel.Dot(diagonal, diagonal)+2*kernel.Dot(beside, beside))/float64(len(q)))
	for first, sweeps := 0, 0; first < len(q); sweeps++ {
		last := first
		for math.Abs(beside[last]) > negligible {
			last++
		}
		switch {
		case last == first:
			first++
		case sweeps > maxSweeps*len(q):
			return false
		default:
			sweep(diagonal[first:last+1], beside[first:last+1], q[first:last+1])
		}
	}
	return true
}

// sweep is one implicit QL step, with Wilkinson's shift, on a block that has no negligible entry beside its diagonal.
func sweep(diagonal, beside []float64, q samples.Matrix) {
	last := len(q) - 1
	gap := (diagonal[1] - diagonal[0]) / (2 * beside[0])
	pivot := diagonal[last] - diagonal[0] + beside[0]/(gap+math.Copysign(math.Sqrt(gap*gap+1), gap))
	sin, cos, moved := 1.0, 1.0, 0.0
	for i := last - 1; i >= 0; i-- {
		bulge, kept := sin*beside[i], cos*beside[i]
		radius := math.Hypot(bulge, pivot)
		beside[i+1] = radius
		sin, cos = 0, 1
		if radius > 0 {
			sin, cos = bulge/radius, pivot/radius
		}
		below := diagonal[i+1] - moved
		change := (diagonal[i]-below)*sin + 2*cos*kept
		moved = sin * change
		diagonal[i+1], pivot = below+moved, cos*change-kept
		kernel.Rotate(q[i], q[i+1], cos, sin)
	}
	diagonal[0] -= moved
	beside[0], beside[last] = pivot, 0
}
