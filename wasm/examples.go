//go:build js && wasm

package main

import "unblend/algo/synth"

var exampleOperations = operations{"example": handle(example)}

// drawnExample goes with two outputs: the mixture and its sources.
type drawnExample struct {
	Shape  []int       `json:"shape"`
	Mixing [][]float64 `json:"mixing"`
}

func example(_ *call, name string) (drawnExample, error) {
	drawn, err := synth.DrawExample(name)
	if err != nil {
		return drawnExample{}, err
	}
	send(drawn.Mixed)
	send(drawn.Sources)
	return drawnExample{drawn.Shape, drawn.Mixing}, nil
}
