//go:build js && wasm

package main

import (
	"encoding/json"

	"unblend/algo/fault"
	"unblend/algo/metric"
	"unblend/algo/model"
	"unblend/algo/separate"
)

var separationOperations = operations{
	"fit":       handle(fit),
	"separate":  handle(fitAndApply),
	"apply":     withModel(apply),
	"residual":  withModel(residual),
	"check":     withModel(func(*call, separate.Model) error { return nil }),
	"reference": handle(reference),
	"score":     handle(score),
	"forget":    handle(func(*call, struct{}) (struct{}, error) { return struct{}{}, clearCache() }),
}

func fit(c *call, options separate.Options) (separate.Fitted, error) {
	in := c.inputs[0]
	compute := func() (separate.Fitted, error) { return separate.Fit(in.data(), options, c.tell) }
	if in.Digest == "" {
		return compute()
	}
	return cachedFit(in, options, compute)
}

func fitAndApply(c *call, options separate.Options) (separate.Fitted, error) {
	fitted, err := fit(c, options)
	if err != nil {
		return fitted, err
	}
	return fitted, apply(c, fitted.Model)
}

// withModel makes an operation whose request is a model. Fields that a later release added are passed over.
func withModel(f func(*call, separate.Model) error) operation {
	return func(c *call, request string) (any, error) {
		var m separate.Model
		if err := json.Unmarshal([]byte(request), &m); err != nil && m.Version <= model.Version {
			return nil, fault.New(fault.BadModel, "The model is damaged, or is not an Unblend model (%v).", err)
		}
		if err := m.Check(); err != nil {
			return nil, err
		}
		return nil, f(c, m)
	}
}

func apply(c *call, m separate.Model) error {
	_, sources := m.Dims()
	return separate.Apply(m, c.inputs[0].data(), overwritingOutput(sources, c.inputs[0].Count), c.tell)
}

func residual(c *call, m separate.Model) error {
	return separate.Residual(m, c.inputs[0].data(), overwritingOutput(1, c.inputs[0].Count), c.tell)
}

func reference(c *call, options separate.ReferenceOptions) (separate.KnownSource, error) {
	return separate.Reference(c.inputs[0].data(), options)
}

type scoreOptions struct {
	Centred bool `json:"centred"`
}

func score(c *call, options scoreOptions) (metric.Score, error) {
	truth, estimate := c.inputs[0].data().Samples, c.inputs[1].data().Samples
	if options.Centred {
		return metric.CentredMSSE(truth, estimate)
	}
	return metric.MSSE(truth, estimate)
}
