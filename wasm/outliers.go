//go:build js && wasm

package main

import "unblend/algo/outlier"

// outlierOperations serve web/lib/worker/tile-scores.ts.
var outlierOperations = operations{"learnOutliers": handle(learnOutliers), "scoreTiles": handle(scoreTiles)}

func learnOutliers(c *call, _ struct{}) (outlier.Detector, error) {
	return outlier.Learn(c.inputs[0].data())
}

type tileRequest struct {
	Detector      outlier.Detector
	Rows, Columns int
}

func scoreTiles(c *call, request tileRequest) ([]float64, error) {
	return request.Detector.Score(c.inputs[0].data(), request.Rows, request.Columns)
}
