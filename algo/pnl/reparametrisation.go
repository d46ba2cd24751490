package pnl

import (
	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// reparametrisation gives coordinates about a separator in which the criteria have about unit curvature, so that a descent needs
// few steps. Each source has a row of them: a relative change of its row of the matrix, a change of its density's shape,
// and a move of one channel's curve.
type reparametrisation struct {
	origin separator
	// directions has, for each channel, the changes of its coefficients that the coordinates stand for.
	directions []samples.Matrix
}

const (
	// usualInformation stands for the Fisher information of a source of unit variance. Measuring it saves no steps.
	usualInformation = 3
	// unit is the change of a matrix entry or a shape that has about unit curvature: near 1/√usualInformation.
	unit = 0.6
)

// reparametrise standardises s, and returns the reparametrisation about it.
func (o *objective) reparametrise(s separator) (c reparametrisation, err error) {
	o.standardise(s)
	c.origin = s.clone()
	for k, channel := range o.channels {
		column := mat.Col(nil, k, s.matrix)
		directions, err := channel.directions(usualInformation * kernel.Dot(column, column))
		if err != nil {
			return c, err
		}
		if s.straight[k] {
			directions = samples.NewMatrix(directions.Dims())
		}
		c.directions = append(c.directions, directions)
	}
	return c, nil
}

func (c reparametrisation) rowLen() int { return len(c.directions) + shapeLen + terms - 1 }

func (c reparametrisation) len() int { return len(c.directions) * c.rowLen() }

// split returns the three parts of source k's coordinates, each as a matrix of one row.
func (c reparametrisation) split(coordinates []float64, k int) (matrix, shape, curve [][]float64) {
	n, row := len(c.directions), coordinates[k*c.rowLen():][:c.rowLen()]
	return [][]float64{row[:n]}, [][]float64{row[n : n+shapeLen]}, [][]float64{row[n+shapeLen:]}
}

// place sets s to the separator at the coordinates.
func (c reparametrisation) place(s separator, coordinates []float64) {
	rows, origin := linalg.Rows(s.matrix), linalg.Rows(c.origin.matrix)
	for k, directions := range c.directions {
		matrix, shape, curve := c.split(coordinates, k)
		kernel.Mul(rows[k:k+1], matrix, origin)
		kernel.Affine(rows[k], rows[k], unit, 0)
		kernel.AddScaled(rows[k], origin[k], 1)
		kernel.Affine(s.shapes[k], shape[0], unit, 0)
		kernel.AddScaled(s.shapes[k], c.origin.shapes[k], 1)
		kernel.Mul(s.coefficients[k:k+1], curve, directions)
		kernel.AddScaled(s.coefficients[k], c.origin.coefficients[k], 1)
	}
}

// pullBack sets dst to the gradient in the coordinates.
func (c reparametrisation) pullBack(dst []float64, gradient separator) {
	clear(dst)
	for k, directions := range c.directions {
		matrix, shape, curve := c.split(dst, k)
		kernel.AddCross(matrix, linalg.Rows(gradient.matrix)[k:k+1], linalg.Rows(c.origin.matrix))
		kernel.Affine(matrix[0], matrix[0], unit, 0)
		kernel.Affine(shape[0], gradient.shapes[k], unit, 0)
		kernel.AddCross(curve, gradient.coefficients[k:k+1], directions)
	}
}
