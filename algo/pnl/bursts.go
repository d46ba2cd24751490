package pnl

import (
	"math"
	"slices"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// The channels' noise is correlated in the outputs of any unmixing, and where sources are quiet it is all there is.
// Curves can blow it up and separate that instead. This file tells such dependence from that of bent channels.

// Bent channels seldom give an isolation above likelyStraight, and stay below surelyStraight.
const likelyStraight, surelyStraight = 250, 1500

// burstShare is the share of an output's samples, the loudest, that count as its bursts.
const burstShare = 0.01

// isolation is large if every output has bursts far above its usual level, during which the others stay quiet. The loud
// samples then lie on straight lines, which curves would have bent. A burst's
// isolation is its height over the usual level, times its height over the others.
func isolation(y samples.Matrix) float64 {
	sizes, least := samples.ReadAll(y), math.Inf(1)
	for _, row := range sizes {
		median := samples.Quantile(subsampleOf(row), 0.5)
		for t, v := range row {
			row[t] = math.Abs(v - median)
		}
	}
	for k, row := range sizes {
		level, usual := samples.Quantile(row, 1-burstShare), samples.Quantile(subsampleOf(row), 0.5)
		loud := sizes.Where(func(t int) bool { return row[t] >= level })
		height := samples.Quantile(loud[k], 0.5)
		for _, other := range slices.Concat(loud[:k], loud[k+1:]) {
			least = min(least, level*height/(usual*samples.Quantile(other, 0.5)+math.SmallestNonzeroFloat64))
		}
	}
	return least
}

// dependenceBeyondNoise is dependenceOf without the dependence that is mere correlation. It spoils y.
func dependenceBeyondNoise(y samples.Matrix) dependence {
	whole := dependenceOf(y)
	linalg.Centre(y)
	whitening, err := linalg.InverseRoot(linalg.Moments(y))
	if err != nil {
		return whole
	}
	rest := dependenceOf(linalg.Mul(whitening, y))
	if rest.within(1, whole) {
		return rest
	}
	return whole
}
