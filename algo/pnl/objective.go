package pnl

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/descent"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// longestStep bounds a step of any coordinate. A longer one changes the outputs beyond where their densities were fitted.
const longestStep = 0.2

// separator is a point of the search: curves and a matrix.
type separator struct {
	// coefficients is channels × terms.
	coefficients samples.Matrix
	// straight marks the curves that are held straight.
	straight []bool
	matrix   *mat.Dense
	// shapes is outputs × shapeLen: the variables of the outputs' densities.
	shapes samples.Matrix
}

func (s separator) clone() separator {
	return separator{samples.ReadAll(s.coefficients), slices.Clone(s.straight), mat.DenseCopyOf(s.matrix), samples.ReadAll(s.shapes)}
}

// objective evaluates separators on one set of samples.
type objective struct {
	channels []*channel
	count    float64
	// z and y belong to the separator that was last evaluated.
	z, y, byY samples.Matrix
	room      *scratch
}

func newObjective(families []*family, x samples.Matrix) *objective {
	o := &objective{
		count: float64(len(x[0])), room: newScratch(len(x[0])),
		z: samples.NewMatrix(x.Dims()), y: samples.NewMatrix(x.Dims()), byY: samples.NewMatrix(x.Dims()),
	}
	for k, f := range families {
		o.channels = append(o.channels, newChannel(f, x[k]))
	}
	return o
}

// outputs sets z and y, and returns the sum of the curves' mean log slopes.
func (o *objective) outputs(s separator) (logSlope float64) {
	for k, c := range o.channels {
		logSlope += c.straighten(o.z[k], s.coefficients[k])
	}
	kernel.Mul(o.y, linalg.Rows(s.matrix), o.z)
	return logSlope
}

// evaluate returns the measure plus the curves' prior at s, and sets gradient. It spoils y.
func (o *objective) evaluate(m measure, s, gradient separator) float64 {
	logSlope := o.outputs(s)
	for _, byShape := range gradient.shapes {
		clear(byShape)
	}
	value := m.weight * m.ofOutputs(o.y, o.byY, s.shapes, gradient.shapes)
	inverse, err := linalg.PseudoInverse(s.matrix)
	if err != nil || math.IsNaN(value) {
		return math.Inf(1)
	}
	gradient.matrix.Zero()
	kernel.AddCross(linalg.Rows(gradient.matrix), o.byY, o.z)
	gradient.matrix.Scale(m.weight, gradient.matrix)
	byLogSlope := 0.0
	if m.jacobian {
		logDet, _ := mat.LogDet(s.matrix)
		value, byLogSlope = value-logDet-logSlope, -1
		gradient.matrix.Sub(gradient.matrix, inverse.T())
	}
	var back mat.Dense
	back.Scale(m.weight, s.matrix.T())
	byZ := o.y
	kernel.Mul(byZ, linalg.Rows(&back), o.byY)
	for k, c := range o.channels {
		c.pullBack(gradient.coefficients[k], byZ[k], byLogSlope)
		value += roughness(s.coefficients[k], gradient.coefficients[k], 1/o.count)
	}
	return value
}

// dependence tests the outputs of s.
func (o *objective) dependence(s separator) dependence {
	o.outputs(s)
	return dependenceOf(o.y)
}

// value is evaluate without the gradient.
func (o *objective) value(m measure, s separator) float64 { return o.evaluate(m, s, s.clone()) }

// standardise rescales the curves and the matrix so that z and y have unit variance, which changes no criterion.
func (o *objective) standardise(s separator) {
	o.outputs(s)
	linalg.Centre(o.z)
	linalg.Centre(o.y)
	deviation := func(row []float64) float64 { return math.Sqrt(kernel.Dot(row, row) / float64(len(row))) }
	rows := linalg.Rows(s.matrix)
	for k, coefficients := range s.coefficients {
		size := deviation(o.z[k])
		kernel.Affine(coefficients[:splines], coefficients[:splines], 1, -math.Log(size))
		kernel.Affine(rows[k], rows[k], 1/deviation(o.y[k]), 0)
		for _, row := range rows {
			row[k] *= size
		}
	}
	o.outputs(s)
}

// inCoordinates returns the measure in the reparametrisation's coordinates.
func (o *objective) inCoordinates(m measure, c reparametrisation) descent.Objective {
	s, byS := c.origin.clone(), c.origin.clone()
	return func(coordinates, gradient []float64) float64 {
		c.place(s, coordinates)
		value := o.evaluate(m, s, byS)
		c.pullBack(gradient, byS)
		return value
	}
}

// descend moves s down the measure, until steps gain less than tolerance nats over all the samples.
func (o *objective) descend(m measure, s separator, steps int, tolerance float64) descent.Result {
	c, err := o.reparametrise(s)
	if err != nil {
		return descent.Result{Value: math.Inf(1)}
	}
	coordinates := make([]float64, c.len())
	result := descent.Minimise(o.inCoordinates(m, c), coordinates, descent.Settings{Steps: steps, Tolerance: tolerance / o.count, Reach: longestStep})
	c.place(s, coordinates)
	return result
}
