//go:build js && wasm

package main

import (
	"cmp"

	"unblend/algo/lab"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

var labOperations = operations{
	"prints":      handle(prints),
	"portraits":   handle(portraits),
	"mix":         handle(mix),
	"trial":       handle(trial),
	"geometry":    handle(geometry),
	"sensitivity": handle(func(_ *call, p lab.Pair) (lab.Sensitivity, error) { return p.Sensitivity() }),
	"bias":        handle(func(_ *call, p lab.Pair) (lab.Bias, error) { return p.Bias() }),
	"heights":     handle(heights),
	"descend":     handle(func(_ *call, r descentRequest) (lab.Descent, error) { return r.Descend(r.Start) }),
}

type heightsRequest struct {
	lab.Landscape
	Across []float64 `json:"across"`
	Up     float64   `json:"up"`
}

// heights sends its row as samples, because JSON cannot carry NaN.
func heights(_ *call, r heightsRequest) (any, error) {
	row, err := r.Heights(r.Across, r.Up)
	if err == nil {
		send([][]float64{row})
	}
	return nil, err
}

type descentRequest struct {
	lab.Landscape
	Start [2]float64 `json:"start"`
}

func prints(*call, struct{}) ([]int, error) {
	pictures, shape := synth.Prints()
	send(pictures)
	return shape, nil
}

func portraits(*call, struct{}) ([]int, error) {
	pictures, shape := synth.Portraits()
	send(pictures)
	return shape, nil
}

// mixture follows a recipe, on the call's input if it has one.
func mixture(c *call, recipe lab.Recipe) (*lab.Mixture, error) {
	if len(c.inputs) == 0 {
		return recipe.Mix(separate.Data{})
	}
	return recipe.Mix(c.inputs[0].data())
}

func mix(c *call, recipe lab.Recipe) (*lab.Mixture, error) {
	m, err := mixture(c, recipe)
	if err == nil {
		send(m.Truth)
		send(m.Mixed)
	}
	return m, err
}

type trialRequest struct {
	lab.Recipe
	Method separate.MethodName `json:"method"`
	// Show asks for the sources that the method finds.
	Show bool `json:"show"`
}

func trial(c *call, request trialRequest) (lab.Outcome, error) {
	m, err := mixture(c, request.Recipe)
	if err != nil {
		return lab.Outcome{}, err
	}
	outcome, found, err := m.Try(cmp.Or(request.Method, "auto"))
	if request.Show && found != nil {
		send(found)
	}
	return outcome, err
}

func geometry(c *call, recipe lab.Recipe) (lab.Geometry, error) {
	m, err := mixture(c, recipe)
	if err != nil {
		return lab.Geometry{}, err
	}
	return m.Geometry()
}
