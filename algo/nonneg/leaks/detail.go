package leaks

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

const (
	// Detail is taken at three scales: between bins of 2, 4 and 8 pixels a side. Single pixels are mostly noise.
	scales = 3
	// A patch is patchSide bins a side: enough for a slope, and small enough to lie within one structure.
	patchSide = 4
	patchLen  = patchSide * patchSide
	// fewestSound is how many of a patch's bins must be away from flaws and from the image's border.
	fewestSound = 9
	// A tile has whole patches at every scale, and a margin of one of the largest bins.
	tileSide   = 128
	tileMargin = 1 << scales
	// The tiles hold about tileValues values over all channels, but are no fewer than fewestTiles.
	tileValues  = 1 << 20
	fewestTiles = 12
)

// band is an image's detail at one scale. Each row is a channel or a dye, and holds one patch after another.
type band struct {
	// detail is the Laplacian of the bins, scaled so that it keeps the variance of white noise.
	detail samples.Matrix
	// noise is one finest diagonal wavelet from each bin, scaled to have the same noise. It has next to none of the signal.
	noise samples.Matrix
}

// pyramid is an image's detail at each scale, finest first, and its levels.
type pyramid struct {
	bands [scales]band
	// levels holds the means of the largest bins.
	levels samples.Matrix
}

func readPyramid(s *survey.Survey) *pyramid {
	channels := len(s.Gains)
	p := &pyramid{levels: make(samples.Matrix, channels)}
	tiles, count := s.Tiles(tileSide, tileMargin, max(tileValues/channels/(tileSide*tileSide), fewestTiles))
	for i := range p.bands {
		room := count * (tileSide >> (i + 1)) * (tileSide >> (i + 1))
		p.bands[i] = band{emptyRows(channels, room), emptyRows(channels, room)}
	}
	for tile := range tiles {
		span := tileSide + 2*tileMargin
		fillHoles(tile)
		bins, noise := halve(tile, span, 1), halve(tile, span, -1)
		for i := range p.bands {
			span /= 2
			if i > 0 {
				bins, noise = halve(bins, 2*span, 1), thin(noise, 2*span)
			}
			p.bands[i].addPatches(bins, noise, span, tileMargin>>(i+1))
		}
		for c, row := range samples.Present(bins) {
			p.levels[c] = append(p.levels[c], row...)
		}
	}
	p.allowForSmoothedNoise()
	return p
}

func emptyRows(rows, room int) samples.Matrix {
	x := make(samples.Matrix, rows)
	for i := range x {
		x[i] = make([]float64, 0, room)
	}
	return x
}

// fillHoles replaces a few flawed pixels in a row by the pixel before them, which mixes the dyes just as well.
// Otherwise each would spoil the detail for many pixels around.
func fillHoles(tile samples.Matrix) {
	const longest = 3
	run := longest
	for t, v := range tile[0] {
		if !math.IsNaN(v) {
			run = 0
		} else if run < longest {
			run++
			for _, row := range tile {
				row[t] = row[t-1]
			}
		}
	}
}

// halve returns the means of the 2 × 2 blocks of square pictures, or with sign −1 their diagonal wavelets.
func halve(pictures samples.Matrix, side int, sign float64) samples.Matrix {
	out, line := samples.NewMatrix(len(pictures), side*side/4), make([]float64, side)
	for c, picture := range pictures {
		for y := 0; y < side; y += 2 {
			copy(line, picture[y*side:])
			kernel.AddScaled(line, picture[(y+1)*side:][:side], sign)
			kernel.PairSums(out[c][y*side/4:][:side/2], line, 0.25, sign)
		}
	}
	return out
}

// thin returns one value from each 2 × 2 block of square pictures of noise, halved to the noise of the block's mean.
// The mean itself would hold only the highest frequency, which any resampling takes away.
func thin(pictures samples.Matrix, side int) samples.Matrix {
	out := samples.NewMatrix(len(pictures), side*side/4)
	for c, picture := range pictures {
		for y := range side / 2 {
			for x := range side / 2 {
				out[c][y*side/2+x] = picture[2*y*side+2*x] / 2
			}
		}
	}
	return out
}

// addPatches appends the patches of square pictures of bins, leaving out the margin. A flaw is NaN in all channels.
func (b *band) addPatches(bins, noise samples.Matrix, side, margin int) {
	gain := 1 / math.Sqrt(4*4+4)
	laplacian := func(x []float64, t int) float64 { return gain * (4*x[t] - x[t-1] - x[t+1] - x[t-side] - x[t+side]) }
	var sound []int
	for top := margin; top < side-margin; top += patchSide {
		for left := margin; left < side-margin; left += patchSide {
			sound = sound[:0]
			for i := range patchLen {
				t := (top+i/patchSide)*side + left + i%patchSide
				if !math.IsNaN(laplacian(bins[0], t)) {
					sound = append(sound, t)
				}
			}
			if len(sound) < fewestSound {
				continue
			}
			for c, picture := range bins {
				var details, noises [patchLen]float64
				for i, t := range sound {
					details[i], noises[i] = laplacian(picture, t), noise[c][t]
				}
				b.detail[c], b.noise[c] = append(b.detail[c], details[:]...), append(b.noise[c], noises[:]...)
			}
		}
	}
}

// inChannels returns the pyramid of some channels. It shares their rows.
func (p *pyramid) inChannels(channels []int) *pyramid {
	chosen := func(x samples.Matrix) (rows samples.Matrix) {
		for _, c := range channels {
			rows = append(rows, x[c])
		}
		return rows
	}
	out := &pyramid{levels: chosen(p.levels)}
	for i, b := range p.bands {
		out.bands[i] = band{chosen(b.detail), chosen(b.noise)}
	}
	return out
}

func (p *pyramid) matrices() []samples.Matrix {
	all := []samples.Matrix{p.levels}
	for _, b := range p.bands {
		all = append(all, b.detail, b.noise)
	}
	return all
}

// product returns the sum of the products of rows j and k of x within one patch.
func product(x samples.Matrix, j, k, patch int) float64 {
	return kernel.Dot16((*[patchLen]float64)(x[j][patch*patchLen:]), (*[patchLen]float64)(x[k][patch*patchLen:]))
}

// patchPowers returns the sum of the squares of row j of x within each patch.
func patchPowers(x samples.Matrix, j int) []float64 {
	powers := make([]float64, len(x[j])/patchLen)
	for patch := range powers {
		powers[patch] = product(x, j, j, patch)
	}
	return powers
}

// litPatch is a patch in which a dye has detail, with the power of that detail and of its noise.
type litPatch struct {
	index        int
	power, noise float64
	// dominant says that no other dye has more detail, so that this one's is not just a leak still to be removed.
	dominant bool
}

const (
	// A patch is lit if its detail has litRatio times its noise's power. In dimmer ones the noise pulls a slope down.
	litRatio = 4
	// Where another dye outshines it, it needs outshoneRatio. That dye's photon noise fills only a few of the bins, so it
	// often passes litRatio by chance, and such patches would prove a leak of zero.
	outshoneRatio = 12
	// mostLit patches pin a leak down as well as co-localisation allows.
	mostLit = 400
	// Every dye's patches are regressed on for every other, so many dyes share sharedLit, but have at least fewestShared.
	sharedLit, fewestShared = 3200, 80
)

// lit returns some evenly spread patches in which dye j has detail.
func (b band) lit(j int) []litPatch {
	noises := patchPowers(b.noise, j)
	if len(noises) == 0 {
		return nil
	}
	// One patch's noise may be low by chance, so it is taken to be at least the usual.
	usual := samples.Quantile(noises, 0.5)
	var all []litPatch
	for patch, noise := range noises {
		if power := product(b.detail, j, j, patch); power > litRatio*math.Max(noise, usual) {
			all = append(all, litPatch{patch, power, noise, true})
		}
	}
	some := evenly(all, min(mostLit, max(sharedLit/len(b.detail), fewestShared)))
	for i := range some {
		for k := range b.detail {
			some[i].dominant = some[i].dominant && product(b.detail, k, k, some[i].index) <= some[i].power
		}
	}
	return slices.DeleteFunc(some, func(p litPatch) bool { return !p.dominant && p.power < outshoneRatio*p.noise })
}
