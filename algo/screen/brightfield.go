package screen

import (
	"math"
	"slices"
	"strings"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// transmittedWords are what microscopes call their transmitted-light channels.
var transmittedWords = []string{"brightfield", "bf", "dic", "phase", "trans", "transmitted", "transmission", "tpmt", "esid"}

func namesTransmitted(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	// Some are written as two words, such as T-PMT.
	for i := range len(words) - 1 {
		words = append(words, words[i]+words[i+1])
	}
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(transmittedWords, word) })
}

// brightfieldChannels returns the channels of a fluorescence image that show transmitted light, and so are no dyes.
// It returns none if too few channels would be left for what the user asked.
func (s Settings) brightfieldChannels(d samples.Data, subsample samples.Matrix) (found []int) {
	if !s.Dyes || !d.Image {
		return nil
	}
	// Quantiles as far out as the darkest share need at least the fewest samples.
	const fewest, darkest = 256, 0.01
	x := samples.Present(samples.ReadAll(subsample))
	if len(x[0]) < fewest {
		return nil
	}
	black := math.Inf(1)
	for _, row := range x {
		black = min(black, samples.Quantile(row, darkest))
	}
	for c, row := range x {
		named := d.Names != nil && namesTransmitted(d.Names[c])
		if !slices.Contains(s.Exclude, c) && (named || looksTransmitted(row, black)) {
			found = append(found, c)
		}
	}
	if len(x)-len(s.Exclude)-len(found) < s.Needed {
		return nil
	}
	return found
}

// looksTransmitted reports whether a channel, given in runs of neighbours, rests on a bright level that objects darken
// at least as much as they brighten it. A dye only adds light to the black level.
func looksTransmitted(values []float64, black float64) bool {
	const (
		tail       = 0.01 // the share of the values that stands for the darkest objects, and for the brightest
		leastLight = 0.3  // the darkest objects keep this share of the light
		leastDepth = 0.7  // they lie this many times as far below the level as the brightest lie above it
		mostBody   = 0.3  // the middle half of the values covers less of the range than a Gaussian's does
		deviations = 4    // the objects are this many times as deep as the noise
	)
	at := func(share float64) float64 { return samples.Quantile(values, share) }
	low, level, high := at(tail), at(0.5), at(1-tail)
	changes := make([]float64, len(values)/2)
	kernel.PairSums(changes, values, 1/math.Sqrt2, -1)
	noise, middleHalf := math.Sqrt(survey.RobustVariance(changes)), at(0.75)-at(0.25)
	lit := low-black > leastLight*(level-black)
	darkened := level-low > max(leastDepth*(high-level), deviations*noise)
	return lit && darkened && middleHalf < mostBody*(high-low)
}
