package pnl

import (
	"math"
	"slices"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// The channels' noise is correlated in the outputs of any unmixing, and where sources are quiet it is all there is.
// Curves can blow it up and separate that instead. This file tells such dependence from that of bent channels.

// burstAlone reports whether every output has bursts far above its usual level, during which the others stay quiet.
// The loud samples then lie on straight lines, which curves would have bent.
func burstAlone(y samples.Matrix) bool {
	// A burst is the loudest hundredth of the samples. Its height over the usual level, divided by the others' share
	// in it, stays below about 200 for bent voices.
	const loudShare, plainly = 0.01, 250
	sizes := samples.ReadAll(y)
	for _, row := range sizes {
		median := samples.Quantile(spaced(row), 0.5)
		for t, v := range row {
			row[t] = math.Abs(v - median)
		}
	}
	for k, row := range sizes {
		level := samples.Quantile(row, 1-loudShare)
		loud := sizes.Where(func(t int) bool { return row[t] >= level })
		for _, other := range slices.Concat(loud[:k], loud[k+1:]) {
			if !(level*samples.Quantile(loud[k], 0.5) > plainly*samples.Quantile(other, 0.5)*samples.Quantile(spaced(row), 0.5)) {
				return false
			}
		}
	}
	return true
}

// leftoverBeyondNoise is leftoverOf without the dependence that is mere correlation. It spoils y.
func leftoverBeyondNoise(y samples.Matrix) leftover {
	plain := leftoverOf(y)
	linalg.Centre(y)
	whitening, err := linalg.InverseRoot(linalg.Moments(y))
	if err != nil {
		return plain
	}
	if rest := leftoverOf(linalg.Mul(whitening, y)); rest.within(1, plain) {
		return rest
	}
	return plain
}
