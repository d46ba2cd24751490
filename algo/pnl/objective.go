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
	l := &objective{
		count: float64(len(x[0])), room: newScratch(len(x[0])),
		z: samples.NewMatrix(x.Dims()), y: samples.NewMatrix(x.Dims()), byY: samples.NewMatrix(x.Dims()),
	}
	for k, f := range families {
		l.channels = append(l.channels, newChannel(f, x[k]))
	}
	return l
}

// outputs sets z and y, and returns the sum of the curves' mean log slopes.
func (l *objective) outputs(s separator) (logSlope float64) {
	for k, c := range l.channels {
		logSlope += c.straighten(l.z[k], s.coefficients[k])
	}
	kernel.Mul(l.y, linalg.Rows(s.matrix), l.z)
	return logSlope
}

// evaluate returns the measure plus the curves' prior at s, and sets gradient. It spoils y.
func (l *objective) evaluate(m measure, s, gradient separator) float64 {
	logSlope := l.outputs(s)
	for _, byShape := range gradient.shapes {
		clear(byShape)
	}
	value := m.weight * m.ofOutputs(l.y, l.byY, s.shapes, gradient.shapes)
	inverse, err := linalg.PseudoInverse(s.matrix)
	if err != nil || math.IsNaN(value) {
		return math.Inf(1)
	}
	gradient.matrix.Zero()
	kernel.AddCross(linalg.Rows(gradient.matrix), l.byY, l.z)
	gradient.matrix.Scale(m.weight, gradient.matrix)
	byLogSlope := 0.0
	if m.jacobian {
		logDet, _ := mat.LogDet(s.matrix)
		value, byLogSlope = value-logDet-logSlope, -1
		gradient.matrix.Sub(gradient.matrix, inverse.T())
	}
	var back mat.Dense
	back.Scale(m.weight, s.matrix.T())
	byZ := l.y
	kernel.Mul(byZ, linalg.Rows(&back), l.byY)
	for k, c := range l.channels {
		c.pullBack(gradient.coefficients[k], byZ[k], byLogSlope)
		value += roughness(s.coefficients[k], gradient.coefficients[k], 1/l.count)
	}
	return value
}

// dependence tests the outputs of s.
func (l *objective) dependence(s separator) dependence {
	l.outputs(s)
	return dependenceOf(l.y)
}

// value is evaluate without the gradient.
func (l *objective) value(m measure, s separator) float64 { return l.evaluate(m, s, s.clone()) }

// standardise rescales the curves and the matrix so that z and y have unit variance, which changes no criterion.
func (l *objective) standardise(s separator) {
	l.outputs(s)
	linalg.Centre(l.z)
	linalg.Centre(l.y)
	deviation := func(row []float64) float64 { return math.Sqrt(kernel.Dot(row, row) / float64(len(row))) }
	rows := linalg.Rows(s.matrix)
	for k, coefficients := range s.coefficients {
		size := deviation(l.z[k])
		kernel.Affine(coefficients[:splines], coefficients[:splines], 1, -math.Log(size))
		kernel.Affine(rows[k], rows[k], 1/deviation(l.y[k]), 0)
		for _, row := range rows {
			row[k] *= size
		}
	}
	l.outputs(s)
}

// inCoordinates returns the measure in the reparametrisation's coordinates.
func (l *objective) inCoordinates(m measure, c reparametrisation) descent.Objective {
	s, byS := c.origin.clone(), c.origin.clone()
	return func(coordinates, gradient []float64) float64 {
		c.place(s, coordinates)
		value := l.evaluate(m, s, byS)
		c.pullBack(gradient, byS)
		return value
	}
}

// descend moves s down the measure, until steps gain less than tolerance nats over all the samples.
func (l *objective) descend(m measure, s separator, steps int, tolerance float64) descent.Result {
	c, err := l.reparametrise(s)
	if err != nil {
		return descent.Result{Value: math.Inf(1)}
	}
	coordinates := make([]float64, c.len())
	result := descent.Minimise(l.inCoordinates(m, c), coordinates, descent.Settings{Steps: steps, Tolerance: tolerance / l.count, Reach: longestStep})
	c.place(s, coordinates)
	return result
}
