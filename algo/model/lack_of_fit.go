package model

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// LackOfFit returns 100 · √(Σ residual² / Σ value²) over the corrected samples x, as curve resolution reports it. The
// values are those of the channels in use, after the curves. It is nil with no more channels than sources, or no samples.
func LackOfFit(m Model, x samples.Matrix) *float64 {
	m.Corrections = nil
	_, n := m.Dims()
	d, residuals := samples.Data{Samples: x}, samples.NewMatrix(1, len(x[0]))
	if len(m.Used()) <= n || Residual(m, d, residuals, nil) != nil {
		return nil
	}
	// Residual gives each sample's root mean square over the channels.
	kernel.Product(residuals[0], residuals[0], residuals[0])
	values := samples.ReadAll(samples.Select(m.Curves.Straighten(d), m.Used()))
	squares := samples.Present(samples.Matrix{residuals[0], linalg.SquaredLengths(values)})
	share := float64(len(values)) * kernel.Sum(squares[0]) / kernel.Sum(squares[1])
	if !(share < math.Inf(1)) {
		return nil
	}
	return new(100 * math.Sqrt(share))
}
