//go:build js && wasm

package main

import (
	"encoding/json"

	"unblend/algo/fault"
	"unblend/algo/kind"
	"unblend/algo/metric"
	"unblend/algo/model"
	"unblend/algo/quality"
	"unblend/algo/separate"
)

var separationOperations = operations{
	"fit":        handle(fit),
	"separate":   handle(fitAndApply),
	"apply":      withModel(apply),
	"residual":   withModel(residual),
	"brightness": withModel(brightness),
	"remix":      handle(remix),
	"plan":       plan,
	"quality":    measureQuality,
	"guessKind":  handle(guessKind),
	"check":      withModel(func(*call, separate.Model) error { return nil }),
	"reference":  handle(reference),
	"score":      handle(score),
	"clearCache": handle(func(*call, struct{}) (struct{}, error) { return struct{}{}, clearCache() }),
}

func fit(c *call, options separate.Options) (separate.Fitted, error) {
	var recordings []separate.Data
	for _, in := range c.inputs {
		recordings = append(recordings, in.data())
	}
	compute := func() (separate.Fitted, error) { return separate.FitAll(recordings, options, c.progress) }
	if len(c.inputs) == 0 || c.inputs[0].Digest == "" {
		return compute()
	}
	return cachedFit(c.inputs, options, compute)
}

func fitAndApply(c *call, options separate.Options) (separate.Fitted, error) {
	fitted, err := fit(c, options)
	if err != nil {
		return fitted, err
	}
	return fitted, apply(c, fitted.Model)
}

// withModel makes an operation whose request is a model.
func withModel(f func(*call, separate.Model) error) operation {
	return func(c *call, request string) (any, error) {
		m, err := decodeModel(request)
		if err != nil {
			return nil, err
		}
		return nil, f(c, m)
	}
}

// lastModel is the latest that passed its check. The pieces of an input come with the same text, which may be megabytes.
var lastModel struct {
	text  string
	model separate.Model
}

// decodeModel reads and checks a model, which must not be changed. Fields that a later release added are passed over.
func decodeModel(text string) (m separate.Model, err error) {
	if text != "" && text == lastModel.text {
		return lastModel.model, nil
	}
	if err := json.Unmarshal([]byte(text), &m); err != nil && m.Version <= model.Version {
		return m, fault.New(fault.BadModel, "The model is damaged, or is not an Unblend model (%v).", err)
	}
	if err := m.Check(); err != nil {
		return m, err
	}
	lastModel.text, lastModel.model = text, m
	return m, nil
}

func apply(c *call, m separate.Model) error {
	return separate.Apply(m, c.inputs[0].data(), outputFor(c, m, m.Outputs()), c.progress)
}

func residual(c *call, m separate.Model) error {
	return separate.Residual(m, c.inputs[0].data(), outputFor(c, m, 1), c.progress)
}

func brightness(c *call, m separate.Model) error {
	return model.Brightness(m, c.inputs[0].data(), outputFor(c, m, 1), c.stage("Separating"))
}

// outputFor reuses the input's arrays unless they are read again: corrections read beyond the block in hand, and
// carried channels are copied last.
func outputFor(c *call, m separate.Model, channels int) output {
	if len(m.Corrections) > 0 || len(m.Carried) > 0 {
		return newOutput(channels, c.inputs[0].Count)
	}
	return overwritingOutput(channels, c.inputs[0].Count)
}

type remixRequest struct {
	Model json.RawMessage `json:"model"`
	As    json.RawMessage `json:"as"`
	Drop  []int           `json:"drop"`
}

func remix(c *call, request remixRequest) (any, error) {
	m, err := decodeModel(string(request.Model))
	if err != nil {
		return nil, err
	}
	in := c.inputs[0]
	progress := c.stage("Remixing")
	if request.As == nil {
		return nil, model.Remix(m, in.data(), request.Drop, outputFor(c, m, in.Channels), progress)
	}
	as, err := decodeModel(string(request.As))
	if err != nil {
		return nil, err
	}
	return nil, model.RemixAs(m, as, in.data(), request.Drop, outputFor(c, m, len(as.Mixing)), progress)
}

func plan(c *call, request string) (any, error) {
	m, err := decodeModel(request)
	if err != nil {
		return nil, err
	}
	return model.Plan(m, c.inputs[0].data())
}

func measureQuality(c *call, text string) (any, error) {
	var request struct {
		Model json.RawMessage
		Usual *quality.Quality
	}
	if err := decodeOptions(text, &request); err != nil {
		return nil, err
	}
	m, err := decodeModel(string(request.Model))
	if err != nil {
		return nil, err
	}
	return quality.Measure(m, c.inputs[0].data(), request.Usual)
}

func guessKind(c *call, options separate.Options) (kind.Kind, error) {
	return separate.GuessKind(c.inputs[0].data(), options)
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
