package baseline

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

const (
	// MaxDegree limits a baseline's polynomial.
	MaxDegree = 40
	// By default there is one degree for every bandsPerDegree bands, so that a baseline cannot follow a peak. At
	// mostUsualDegree it follows a hump that is a quarter of the spectrum wide.
	bandsPerDegree  = 16
	mostUsualDegree = 20
	// A spectrum needs leastBandsPerTerm bands for each term of the polynomial, to leave some for the peaks.
	leastBandsPerTerm = 4
)

// Polynomials is an orthonormal basis of the baselines, by rising degree.
type Polynomials samples.Matrix

// NewPolynomials returns the basis at the given places along the spectrum, which rise. A degree of 0 means the default.
func NewPolynomials(bands []int, degree int) (Polynomials, error) {
	if degree == 0 {
		degree = min(max(len(bands)/bandsPerDegree, 2), mostUsualDegree)
	}
	needed := leastBandsPerTerm * (degree + 1)
	if len(bands) < needed {
		return nil, fault.New(fault.BadOption,
			"A baseline of degree %d needs spectra of at least %d bands, and these have %d.", degree, needed, len(bands))
	}
	basis := samples.NewMatrix(degree+1, len(bands))
	for i, band := range bands {
		// Chebyshev's polynomials are nearly orthogonal already, so little is lost to rounding.
		angle := math.Acos(2*float64(band-bands[0])/float64(bands[len(bands)-1]-bands[0]) - 1)
		for k, row := range basis {
			row[i] = math.Cos(float64(k) * angle)
		}
	}
	linalg.Orthonormalise(basis)
	return Polynomials(basis), nil
}

// peaksOf returns a copy of the spectra x without what the polynomials can follow.
func (p Polynomials) peaksOf(x samples.Matrix) samples.Matrix {
	x = samples.ReadAll(x)
	linalg.ProjectOut(x, samples.Matrix(p))
	return x
}

// Remover corrects mixtures of some pure spectra.
type Remover struct {
	polynomials Polynomials
	pure        samples.Matrix
	// unmixing gives the amounts in a spectrum, whatever its baseline.
	unmixing samples.Matrix
	// span is an orthonormal basis of the polynomials and the pure spectra.
	span samples.Matrix
	// buffer is kept from one block of spectra to the next.
	buffer samples.Matrix
}

// NewRemover returns the remover for mixtures of the pure spectra.
func NewRemover(p Polynomials, pure samples.Matrix) (*Remover, error) {
	const leastIndependence = 1e-7
	r := &Remover{polynomials: p, pure: pure, span: samples.ReadAll(slices.Concat(samples.Matrix(p), pure))}
	r.unmixing = nonneg.Unmixing(p.peaksOf(pure.Transposed()).Transposed())
	if r.unmixing == nil || !(linalg.Orthonormalise(r.span) > leastIndependence) {
		return nil, fault.New(fault.RankDeficient,
			"The spectra have too few peaks to tell their sources from a baseline. Ask for fewer sources, or a baseline of a lower degree.")
	}
	return r, nil
}

// Amounts returns how much of each pure spectrum the spectra x hold.
func (r *Remover) Amounts(x samples.Matrix) samples.Matrix { return linalg.Product(r.unmixing, x) }

// Remove takes the spikes and the baselines out of the spectra x, in place.
func (r *Remover) Remove(x samples.Matrix) {
	r.RemoveSpikes(x)
	basis := samples.Matrix(r.polynomials)
	terms := linalg.Product(basis, x)
	subtract(terms, linalg.Product(linalg.Cross(basis, r.pure), r.Amounts(x)))
	subtract(x, r.product(basis, terms))
}

// product returns the spectra that hold the given terms of each shape. They are valid until the next call.
func (r *Remover) product(shapes, terms samples.Matrix) samples.Matrix {
	if len(r.buffer) == 0 || len(r.buffer[0]) < len(terms[0]) {
		r.buffer = samples.NewMatrix(len(shapes[0]), len(terms[0]))
	}
	spectra := r.buffer.Slice(0, len(terms[0]))
	kernel.Mul(spectra, shapes.Transposed(), terms)
	return spectra
}

func subtract(x, y samples.Matrix) {
	for i, row := range x {
		kernel.AddScaled(row, y[i], -1)
	}
}
