//go:build js && wasm

package main

import (
	"unblend/algo/depend"
	"unblend/algo/separate"
)

var dependenceOperations = operations{
	"dependence":       handle(dependence),
	"independenceTest": handle(independenceTest),
}

func dependence(c *call, options depend.Options) (depend.Dependence, error) {
	data := c.inputs[0].data()
	options.OnProgress = c.stage("Summing over pairs")
	return depend.Measure(data.Samples, data.Shape, options)
}

func independenceTest(c *call, options depend.TestOptions) (depend.Verdict, error) {
	data := c.inputs[0].data()
	options.OnProgress = c.stage("Resampling")
	return depend.Test(data.Samples, data.Shape, options)
}

// stage returns a listener to the progress of one stage.
func (c *call) stage(name string) func(fraction float64) {
	return func(fraction float64) { c.tell(separate.Progress{Stage: name, Fraction: fraction}) }
}
