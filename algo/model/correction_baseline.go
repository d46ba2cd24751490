package model

import (
	"unblend/algo/baseline"
	"unblend/algo/fault"
	"unblend/algo/samples"
)

// Baseline is the correction that takes smooth baselines and cosmic spikes out of spectra.
const Baseline CorrectionKind = "baseline"

var baselineCorrector = corrector{
	stage:    mixingStage,
	settings: []string{"degree", "along"},
	linear:   true,
	check:    checkBaseline,
	apply: func(c Correction, m Model, d samples.Data) (samples.Reader, error) {
		return cleanSpectra(c, m, d, (*baseline.Remover).Remove)
	},
	reach: spectraReach,
}

func checkBaseline(c Correction, code fault.Code, channels int) error {
	if c.Degree < 0 || c.Degree > baseline.MaxDegree {
		return fault.New(code, "The degree of the correction 'baseline' must be from 1 to %d.", baseline.MaxDegree)
	}
	return checkAlong(c, code, channels)
}
