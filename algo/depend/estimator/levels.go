package estimator

import (
	"maps"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// MaxLevels is the most different values that a discrete variable has, and the most bins of any other.
	MaxLevels = 1 << 10
	// binReach is how far the bins reach from the mean, in standard deviations. The two outermost take all beyond.
	binReach = 4
)

// coded is a variable whose values are replaced by the numbers of their levels or bins, in rising order.
type coded struct {
	codes []int32
	// counts holds the number of samples of each code.
	counts []float64
}

func newCoded(codes []int32, size int) coded {
	c := coded{codes, make([]float64, size)}
	for _, code := range codes {
		c.counts[code]++
	}
	return c
}

// levelsOf returns the set of row's values. It reports false if they are too many for a discrete variable
// of count samples, in which each level must occur twice on average.
func levelsOf(row []float64, count int) (map[float64]int32, bool) {
	levels, limit := map[float64]int32{}, min(MaxLevels, count/2)
	for _, v := range row {
		levels[v] = 0
		if len(levels) > limit {
			return nil, false
		}
	}
	return levels, true
}

// AllDiscrete reports whether each row of y, which is a part of count samples, has few enough values to be discrete.
func AllDiscrete(y samples.Matrix, count int) bool {
	return !slices.ContainsFunc(y, func(row []float64) bool {
		_, isDiscrete := levelsOf(row, count)
		return !isDiscrete
	})
}

// byLevels codes a discrete variable. It reports false for any other.
func byLevels(row []float64) (coded, bool) {
	levels, ok := levelsOf(row, len(row))
	if !ok {
		return coded{}, false
	}
	for code, level := range slices.Sorted(maps.Keys(levels)) {
		levels[level] = int32(code)
	}
	codes := make([]int32, len(row))
	for i, v := range row {
		codes[i] = levels[v]
	}
	return newCoded(codes, len(levels)), true
}

// byBins codes a standardised variable by so many bins of equal width.
func byBins(z []float64, bins int) coded {
	low, high := kernel.Range(z)
	low, high = max(low, -binReach), min(high, binReach)
	codes, scale := make([]int32, len(z)), float64(bins)/(high-low)
	for i, v := range z {
		switch place := (v - low) * scale; {
		case place >= float64(bins):
			codes[i] = int32(bins - 1)
		case place > 0:
			codes[i] = int32(place)
		}
	}
	return newCoded(codes, bins)
}

// coarsened returns c with neighbouring codes merged in pairs, then with those merged in pairs, and so on.
// Entry i has at most MaxLevels/2ⁱ codes, and the last has two.
func (c coded) coarsened() (resolutions []coded) {
	for limit := MaxLevels; limit >= 2; limit /= 2 {
		if len(c.counts) > limit {
			codes := make([]int32, len(c.codes))
			for i, code := range c.codes {
				codes[i] = code / 2
			}
			c = newCoded(codes, (len(c.counts)+1)/2)
		}
		resolutions = append(resolutions, c)
	}
	return resolutions
}
