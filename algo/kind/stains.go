package kind

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/samples"
)

// stain is a stain's absorbance in red, green and blue.
type stain struct {
	name   string
	vector []float64
}

// The textbook vectors, after Ruifrok and Johnston (2001).
var (
	haematoxylin = stain{"Haematoxylin", []float64{0.650, 0.704, 0.286}}
	eosin        = stain{"Eosin", []float64{0.072, 0.990, 0.105}}
	dab          = stain{"DAB", []float64{0.268, 0.570, 0.776}}
)

// TextbookStain returns the vector of the common stain of that name, or nil.
func TextbookStain(name string) []float64 {
	for _, s := range []stain{haematoxylin, eosin, dab} {
		if s.name == name {
			return slices.Clone(s.vector)
		}
	}
	return nil
}

const (
	// mostStainAngle is how far scanners and protocols move a stain from its textbook vector, in radians.
	mostStainAngle = 35 * math.Pi / 180
	// leastStained is the absorbance from which a pixel's hue is that of its stains, and not of the glass or the noise.
	leastStained = 0.25
	// A pixel is pink if it absorbs clearHue times as much green as red or blue. It is brown if it absorbs that much
	// more blue than red, and more blue than green. Haematoxylin alone is neither.
	clearHue = 1.25
	// leastSecondHue is how common the rarer of pink and brown must be, beside the other, to be a stain of its own.
	// Blood and pigment give H&E a little brown.
	leastSecondHue = 0.2
)

// NameStains returns a name for each column of mixing (red, green and blue × stains), or "" where no common stain
// fits. absorbances holds a subsample of the slide.
//
// A warm eosin lies nearer to DAB's vector than to its own, and a third column of an H&E slide can point anywhere.
// So the slide's hues choose the textbook set, and its stains are then paired with the columns jointly.
func NameStains(mixing, absorbances samples.Matrix) []string {
	columns := mixing.Transposed()
	names, _ := pairStains(stainSet(absorbances), columns, make([]string, len(columns)))
	return names
}

// stainSet returns H&E, H-DAB or all three.
func stainSet(absorbances samples.Matrix) []stain {
	var pink, brown float64
	for t, red := range absorbances[0] {
		green, blue := absorbances[1][t], absorbances[2][t]
		switch {
		case green > max(leastStained, clearHue*red, clearHue*blue):
			pink++
		case blue > max(leastStained, clearHue*red, green):
			brown++
		}
	}
	set := []stain{haematoxylin}
	if pink >= leastSecondHue*brown {
		set = append(set, eosin)
	}
	if brown >= leastSecondHue*pink {
		set = append(set, dab)
	}
	return set
}

// pairStains adds the set's stains to names, in the way that has the least sum of angles. A stain that is left out
// counts as mostStainAngle.
func pairStains(set []stain, columns samples.Matrix, names []string) (best []string, cost float64) {
	if len(set) == 0 {
		return names, 0
	}
	best, cost = pairStains(set[1:], columns, names)
	cost += mostStainAngle
	for j, column := range columns {
		if names[j] != "" {
			continue
		}
		named := slices.Clone(names)
		named[j] = set[0].name
		named, rest := pairStains(set[1:], columns, named)
		cosine := floats.Dot(column, set[0].vector) / (floats.Norm(column, 2) * floats.Norm(set[0].vector, 2))
		if total := rest + math.Acos(min(cosine, 1)); total < cost {
			best, cost = named, total
		}
	}
	return best, cost
}
