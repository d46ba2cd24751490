package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/vec"
	"unblend/algo/samples"
)

// scarceLight is the share of lit patches below which a survey would see little but the background.
const scarceLight = 0.2

// glow returns how bright runs of samples are. It takes the dimmer of each pair, so that hot pixels add nothing.
func glow(x samples.Matrix, run int) []float64 {
	totals := samples.Totals(x)
	sums := make([]float64, len(totals)/run)
	for i := range sums {
		sum := 0.0
		for _, pair := range vec.Pairs(totals[i*run:][:run]) {
			if pair[1] < pair[0] {
				pair[0] = pair[1]
			}
			sum += pair[0]
		}
		sums[i] = sum
	}
	return sums
}

// litAbove returns the glow above which a patch has light in it, and the share of the patches that do. It takes most
// of them to be background, so the darker half shows how the background varies.
func litAbove(glows []float64) (bar, share float64) {
	glows = slices.DeleteFunc(slices.Clone(glows), math.IsNaN)
	if len(glows) < fewestPatches {
		return math.Inf(1), 1
	}
	middle := samples.Quantile(glows, 0.5)
	bar = middle + 5*(middle-samples.Quantile(glows, 0.15)) + 1e-9*math.Abs(middle)
	return bar, float64(len(slices.DeleteFunc(slices.Clone(glows), func(v float64) bool { return v <= bar }))) / float64(len(glows))
}

// litPatches serves data that are nearly all background. It reads everything, and returns as many lit patches as
// dark ones, with the share of the data that is lit. It returns nil for other data.
func (l layout) litPatches(seen samples.Matrix, rng *rand.Rand) (samples.Matrix, float64) {
	if _, share := litAbove(glow(seen, patchLen)); share > scarceLight || !evenlyDark(seen) {
		return nil, 0
	}
	height, width, run := patchHeight, l.width, patchWidth
	if l.width == 0 {
		height, width, run = 1, min(max(samples.BlockLen(l.x), patchLen), l.count)&^(patchLen-1), patchLen
	}
	var starts []int
	var glows []float64
	row := samples.NewMatrix(l.channels, width)
	for top := 0; top+height*width <= l.count; top += height * width {
		band := make([]float64, width/run)
		// Every other row of a patch is enough to find it.
		for y := 0; y < height; y += 2 {
			samples.ReadBlock(l.x, top+y*width, row)
			kernel.AddScaled(band, glow(row, run), 1)
		}
		for i, v := range band {
			starts, glows = append(starts, top+i*run), append(glows, v)
		}
	}
	bar, share := litAbove(glows)
	lit := share * float64(len(glows))
	if lit < 2 || share > scarceLight {
		return nil, 0
	}
	half := float64(len(seen[0]) / patchLen / 2)
	var chosen []int
	for i, v := range glows {
		chance := max(min(half, lit), fewestPatches) / float64(len(glows))
		if v > bar {
			chance = half / lit
		}
		if rng.Float64() < chance {
			chosen = append(chosen, starts[i])
		}
	}
	return l.patchesAt(chosen), share
}

// evenlyDark reports whether the darker half of the patches differ by little more than their noise, or than a small
// part of the brightest one's light.
func evenlyDark(patches samples.Matrix) bool {
	glows := samples.Present(samples.Matrix{glow(patches, patchLen)})[0]
	changes := present(pairs(samples.Matrix{glow(patches, 2)}, 1, -1), 1024)[0]
	if len(glows) < fewestPatches || len(changes) == 0 {
		return false
	}
	kernel.Product(changes, changes, changes)
	noise := math.Sqrt(samples.Quantile(changes, 0.5) / chiSquaredMedian * patchLen / 4)
	middle := samples.Quantile(glows, 0.5)
	return middle-samples.Quantile(glows, 0.15) <= 3*noise+0.02*(slices.Max(glows)-middle)
}

// favourScarce gives more weight to the few points that clearly hold a source whose amounts are otherwise noise.
// Without that, the noise would decide its column. It reports whether there was such a source.
func (c *cloud) favourScarce(fit *placed) (found bool) {
	const share, fewest = 0.2, 4
	amounts, deviations := times(fit.faces, c.points), c.deviations(fit.shape)
	for j, row := range amounts {
		if logistic(fit.piles[j]) < 0.5 || fit.blurs[j] < 0.3 {
			continue
		}
		extra, count := make([]float64, len(row)), 0
		for t, amount := range row {
			if amount > 8*deviations[j][t] {
				extra[t], count = c.weights[t], count+1
			}
		}
		if held := kernel.Sum(extra); count >= fewest && held < share/2 {
			kernel.AddScaled(c.weights, extra, share/held)
			kernel.Affine(c.weights, c.weights, 1/(1+share), 0)
			found = true
		}
	}
	return found
}
