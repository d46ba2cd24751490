//go:build js && wasm

package main

import (
	"unblend/algo/fault"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/spectrum"
)

var correctionOperations = operations{
	"calibrate": handle(calibrate),
	"correct":   withModel(correct),
	"identify":  handle(identify),
	"resample":  handle(resample),
}

type calibrationRequest struct {
	Kind model.CorrectionKind `json:"kind"`
}

func calibrate(c *call, request calibrationRequest) (model.Correction, error) {
	return model.Calibrate(request.Kind, c.inputs[0].data())
}

func correct(c *call, m model.Model) error {
	d, err := m.Prepare(c.inputs[0].data())
	if err != nil {
		return err
	}
	samples.Copy(newOutput(d.Samples.Dims()), d.Samples)
	return nil
}

type identifyRequest struct {
	Found   []spectrum.Known `json:"found"`
	Library []spectrum.Known `json:"library"`
	Exclude []int            `json:"exclude"`
}

func identify(_ *call, request identifyRequest) ([]spectrum.Identification, error) {
	return spectrum.Identify(request.Found, request.Library, request.Exclude)
}

type resampleRequest struct {
	Spectra   []spectrum.Known `json:"spectra"`
	Positions []float64        `json:"positions"`
	Exclude   []int            `json:"exclude"`
}

func resample(_ *call, request resampleRequest) ([]spectrum.Known, error) {
	if len(request.Positions) == 0 {
		return nil, fault.New(fault.BadInput, "Resampling needs the position of each channel.")
	}
	return spectrum.Resample(request.Spectra, request.Positions, request.Exclude)
}
