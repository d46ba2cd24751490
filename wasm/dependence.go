//go:build js && wasm

package main

import (
	"slices"
	"strings"

	"unblend/algo/depend"
	"unblend/algo/samples"
)

var dependenceOperations = operations{
	"dependence":       handle(dependence),
	"independenceTest": handle(independenceTest),
}

func dependence(c *call, options depend.Options) (depend.Dependence, error) {
	data := c.inputs[0].data()
	options.Series, options.OnProgress = isSeries(data.Axes), c.stage("Summing over pairs")
	return depend.Measure(data.Samples, data.Shape, options)
}

func independenceTest(c *call, options depend.TestOptions) (depend.Verdict, error) {
	data := c.inputs[0].data()
	options.Series, options.OnProgress = isSeries(data.Axes), c.stage("Resampling")
	return depend.Test(data.Samples, data.Shape, options)
}

// isSeries reports whether an axis says that the samples follow each other in time, or along a measured scale.
func isSeries(axes []samples.Axis) bool {
	return slices.ContainsFunc(axes, func(axis samples.Axis) bool {
		return strings.EqualFold(axis.Name, "time") || axis.Step != 0 || axis.Unit != ""
	})
}
