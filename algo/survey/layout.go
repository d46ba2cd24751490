package survey

import (
	"iter"
	"math"
	"math/rand/v2"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// A patch is 2⁷ neighbouring samples, in an order in which every aligned run of 2ᵏ is a bin of level k.
// In an image it is 8 × 16 pixels in Morton's order.
const (
	patchLevel  = 7
	patchLen    = 1 << patchLevel
	patchHeight = 8
	patchWidth  = 16
)

const (
	surveyValues  = 1 << 18 // the values, over all channels, that a survey reads
	fewestPatches = 16
	// Beyond thousandsOfChannels half as many patches do, since the errors of the channels' noises average out.
	thousandsOfChannels = 1024
	surveyBands         = 32      // the bands of an image that patches come from, where that many hold enough
	bandValues          = 1 << 22 // the most values in a row of bins that is taller than one pixel
)

// layout says which samples are neighbours.
type layout struct {
	x                samples.Reader
	channels, length int
	// width is the length of an image's rows, or 0 for samples in a line. Planes count as further rows.
	width int
}

func newLayout(x samples.Reader, width int) layout {
	channels, count := x.Dims()
	if width < patchWidth || count/width < patchHeight || channels*patchHeight*width > bandValues {
		width = 0
	}
	return layout{x, channels, count, width}
}

// patches returns patches from all over the data, end to end. Missing samples stay in place.
func (l layout) patches(rng *rand.Rand) samples.Matrix {
	wanted := max(surveyValues/l.channels/patchLen, fewestPatches)
	if l.channels > thousandsOfChannels {
		wanted /= 2
	}
	if l.width == 0 {
		if l.length <= wanted*patchLen {
			return samples.ReadAll(l.x)
		}
		return l.patchesAt(spreadOut(wanted, patchLen, l.length, rng))
	}
	height, across := l.length/l.width, l.width/patchWidth
	bands := min(height/patchHeight, wanted, max(surveyBands, wanted/across))
	var starts []int
	for _, top := range spreadOut(bands, patchHeight, height, rng) {
		for _, left := range spreadOut(min(across, (wanted+bands/2)/bands), patchWidth, l.width, rng) {
			starts = append(starts, top*l.width+left)
		}
	}
	return l.patchesAt(starts)
}

// patchesAt returns the patches with these first samples, which are in order. Those on one row are read together.
func (l layout) patchesAt(starts []int) samples.Matrix {
	var order [patchLen]int
	for i := range order {
		order[i] = i
		if l.width > 0 {
			order[i] = i&1 | i>>1&2 | i>>2&4 | i>>3&8 + (i>>1&1|i>>2&2|i>>3&4)*l.width
		}
	}
	patches, band := samples.NewMatrix(l.channels, len(starts)*patchLen), make([]float64, l.width+order[patchLen-1]+1)
	for from, to := 0, 1; from < len(starts); from, to = to, to+1 {
		for to < len(starts) && starts[to]-starts[from] < l.width {
			to++
		}
		for c, row := range patches {
			l.x.Read(c, starts[from], band[:starts[to-1]-starts[from]+order[patchLen-1]+1])
			for p := from; p < to; p++ {
				patch, first := row[p*patchLen:][:patchLen], band[starts[p]-starts[from]:]
				for i := range patch {
					patch[i] = first[order[i]]
				}
			}
		}
	}
	return patches
}

// spreadOut returns the starts of some runs of one length, one at random in each equal stretch of total.
func spreadOut(runs, length, total int, rng *rand.Rand) []int {
	starts := make([]int, runs)
	for i := range starts {
		from, to := i*total/runs, (i+1)*total/runs
		starts[i] = from + rng.IntN(to-from-length+1)
	}
	return starts
}

// means yields the means of the bins of a level, in order and some at a time, with the first sample of the first
// and the distance to the next. In an image it passes over gap rows after each row of bins.
// A mean leaves out the samples that flawed names, and is NaN if they are most.
// The caller may change a block, and must not keep it.
func (l layout) means(level, gap int, flawed func(samples.Matrix) []int) iter.Seq2[progression, samples.Matrix] {
	height, width, halvings := 1, max(samples.BlockLen(l.x)&^(patchLen-1), patchLen), level
	if l.width > 0 && (level > 1 || gap > 0) {
		height, width, halvings = binHeight(level), l.width, level-level/2
	}
	return func(yield func(progression, samples.Matrix) bool) {
		block := samples.NewMatrix(l.channels, height*width)
		for start := 0; start+(height-1)*width < l.length; start += (height + gap) * width {
			if l.length-start < height*width {
				width = l.length - start
				block = block.Slice(0, width)
			}
			samples.ReadBlock(l.x, start, block)
			places := flawed(block)
			for _, row := range block {
				for _, t := range places {
					row[t] = 0
				}
				sumBins(row, width, halvings, math.Ldexp(1, -level))
			}
			means := block.Slice(0, width>>halvings)
			if len(places) > 0 {
				lost := make([]float64, len(means[0])+1)
				for _, t := range places {
					lost[t%width>>halvings] += 1 / float64(int(1)<<level)
				}
				allowForLost(means, lost)
			}
			if !yield(progression{start, 1 << halvings}, means) {
				return
			}
		}
	}
}

// binHeight returns the rows of an image in a bin of the given level.
func binHeight(level int) int { return 1 << (level / 2) }

// progression gives the places of a block's bins: first, first + step, and so on.
type progression struct{ first, step int }

// sumBins replaces the start of pixels, which has rows of the given width, by scale times the sums of bins that are
// 2^halvings wide and as high as all the rows.
func sumBins(pixels []float64, width, halvings int, scale float64) {
	for from := width; from < len(pixels); from += width {
		kernel.AddScaled(pixels[:width], pixels[from:][:width], 1)
	}
	for i := range halvings {
		kernel.PairSums(pixels, pixels[:width>>i], scale, 1)
		scale = 1
	}
}

// allowForLost corrects means in which these shares of the samples were zero for want of a value.
func allowForLost(means samples.Matrix, lost []float64) {
	for i, share := range lost {
		lost[i] = 1 / (1 - share)
		if share > 0.5 {
			lost[i] = math.NaN()
		}
	}
	for _, row := range means {
		kernel.Product(row, row, lost)
	}
}

// pairs returns (a + sign·b)/2 for each pair of neighbours in patches.
func pairs(patches samples.Matrix, sign float64) samples.Matrix {
	out := samples.NewMatrix(len(patches), len(patches[0])/2)
	for c, row := range patches {
		kernel.PairSums(out[c], row, 0.5, sign)
	}
	return out
}

// measureBins returns what measure makes of at most limit evenly spaced bins of patches, less the missing ones.
func measureBins(patches samples.Matrix, limit, size int, measure func(bin []float64) float64) samples.Matrix {
	all := len(patches[0]) / size
	out := samples.NewMatrix(len(patches), min(limit, all))
	for c, row := range patches {
		for i := range out[c] {
			out[c][i] = measure(row[i*all/len(out[c])*size:][:size])
		}
	}
	return samples.Present(out)
}

// subsample returns a copy of at most limit evenly spaced samples of x, less the missing ones.
func subsample(x samples.Matrix, limit int) samples.Matrix {
	return samples.Present(samples.EvenSubsample(x, limit))
}

// trimmed is the share of the values, at each end, that are left out of a range as strays.
const trimmed = 0.005

func trimmedRange(values []float64) (low, high float64) {
	return samples.Quantile(values, trimmed), samples.Quantile(values, 1-trimmed)
}
