package model

import (
	"unblend/algo/baseline"
	"unblend/algo/samples"
)

// Spikes is the correction that takes cosmic spikes out of spectra, and leaves their baselines.
const Spikes CorrectionKind = "spikes"

var spikesCorrector = corrector{
	stage:    mixingStage,
	settings: []string{"along"},
	linear:   true,
	check:    checkAlong,
	apply: func(c Correction, m Model, d samples.Data) (samples.Reader, error) {
		return cleanSpectra(c, m, d, (*baseline.Remover).RemoveSpikes)
	},
	reach: spectraReach,
}
