package lab

import (
	"unblend/algo/purepixel"
	"unblend/algo/samples"
	"unblend/algo/separate"
)

// Geometry is Figure 1 of the pursuit paper: a mixture seen along u, before and after the mapping.
type Geometry struct {
	Before Scatter `json:"before"`
	After  Scatter `json:"after"`
	// Found holds the columns that projection pursuit finds, after the mapping.
	Found [][]float64 `json:"found"`
}

// Scatter is points in one dimension fewer than there are sources. Each field has one row a coordinate.
type Scatter struct {
	Samples [][]float64 `json:"samples"`
	// Columns are those of the true mixing matrix.
	Columns [][]float64 `json:"columns"`
}

// Geometry maps the mixture, and its true and found mixing columns with it.
func (m *Mixture) Geometry() (Geometry, error) {
	fitted, err := separate.Fit(m.data(m.Mixed), m.options("pp"), nil)
	if err != nil {
		return Geometry{}, err
	}
	n, count := m.Mixed.Dims()
	points := m.Mixed
	for _, mixing := range []samples.Matrix{m.Mixing, fitted.Model.Mixing} {
		for j := range n {
			points = points.Append(mixing.Column(j))
		}
	}
	before, after, err := purepixel.AcrossMapping(points)
	scatter := func(all samples.Matrix) Scatter { return Scatter{all.Slice(0, count), all.Slice(count, count+n)} }
	return Geometry{scatter(before), scatter(after), after.Slice(count+n, count+2*n)}, err
}
