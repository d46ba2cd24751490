package survey

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/vec"
	"unblend/algo/samples"
)

// scarceLight is the share of lit patches below which a random few would show little but the background.
const scarceLight = 0.05

// brightness returns the light in each run of samples. It takes the dimmer of each pair, so spikes add nothing.
func brightness(x samples.Matrix, run int) []float64 {
	totals := samples.Totals(x)
	sums := make([]float64, len(totals)/run)
	for i := range sums {
		for _, pair := range vec.Pairs(totals[i*run:][:run]) {
			if pair[1] < pair[0] {
				pair[0] = pair[1]
			}
			sums[i] += pair[0]
		}
	}
	return sums
}

// litAbove returns the brightness above which a patch has light in it, and the share of the patches that do. It takes
// most of them to be background, so the darker half shows how the background varies.
func litAbove(lights []float64) (threshold, share float64) {
	const deviations, belowOneDeviation = 5, 0.16
	lights = samples.Present(samples.Matrix{slices.Clone(lights)})[0]
	if len(lights) < fewestPatches {
		return math.Inf(1), 1
	}
	median := samples.Quantile(lights, 0.5)
	threshold = math.Nextafter(median+deviations*(median-samples.Quantile(lights, belowOneDeviation)), math.Inf(1))
	return threshold, 1 - float64(len(kernel.AppendBelow(nil, lights, threshold)))/float64(len(lights))
}

// isFlat reports whether most patches differ by little more than the noise within them.
func isFlat(patches samples.Matrix) bool {
	const deviations = 3
	lights := samples.Present(samples.Matrix{brightness(patches, patchLen)})[0]
	changes := subsample(pairs(samples.Matrix{brightness(patches, 2)}, -1), mostPatchBins)[0]
	if len(lights) < fewestPatches || len(changes) == 0 {
		return false
	}
	noise := math.Sqrt(RobustVariance(changes) * patchLen)
	median := samples.Quantile(lights, 0.5)
	return median-samples.Quantile(lights, 0.25) <= deviations*noise+backgroundDepth*(slices.Max(lights)-median)
}

// litPatches serves data that are nearly all background, as seen shows. It reads everything, and returns as many lit
// patches as dark ones, with the share of the data that they stand for. It returns nil for other data.
func (l layout) litPatches(seen samples.Matrix, rng *rand.Rand) (samples.Matrix, float64) {
	if _, share := litAbove(brightness(seen, patchLen)); share > scarceLight || !isFlat(seen) {
		return nil, 0
	}
	height, width, run := patchHeight, l.width, patchWidth
	if l.width == 0 {
		height, width, run = 1, min(max(samples.BlockLen(l.x), patchLen), l.length)&^(patchLen-1), patchLen
	}
	var starts []int
	var lights []float64
	row := samples.NewMatrix(l.channels, width)
	for top := 0; top+height*width <= l.length; top += height * width {
		band := make([]float64, width/run)
		// Every other row of a patch is enough to find it.
		for y := 0; y < height; y += 2 {
			samples.ReadBlock(l.x, top+y*width, row)
			kernel.AddScaled(band, brightness(row, run), 1)
		}
		for i, light := range band {
			starts, lights = append(starts, top+i*run), append(lights, light)
		}
	}
	threshold, share := litAbove(lights)
	lit := share * float64(len(lights))
	if lit < 2 || share > 4*scarceLight {
		return nil, 0
	}
	half := float64(len(seen[0]) / patchLen / 2)
	var chosen []int
	for i, light := range lights {
		probability := max(min(half, lit), fewestPatches) / float64(len(lights))
		if light >= threshold {
			probability = half / lit
		}
		if rng.Float64() < probability {
			chosen = append(chosen, starts[i])
		}
	}
	return l.patchesAt(chosen), 2 * share
}
