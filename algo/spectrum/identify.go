package spectrum

import (
	"cmp"
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Match is one spectrum of a library, compared with a found one over the bands that both have.
//
//ts:name LibraryMatch
type Match struct {
	// Index is its place in the library, counted from 0.
	Index int `json:"index"`
	// Name is the library's, or empty.
	Name string `json:"name"`
	// Angle is the spectral angle between the two, in degrees.
	Angle float64 `json:"angle"`
	// Correlation ranks the matches. It is Pearson's, or with fewer than 8 bands the cosine of the angle.
	Correlation float64 `json:"correlation"`
}

// Identification is what a library says about one found spectrum.
type Identification struct {
	// Name is that of a match with a correlation of 0.95 or more, unless another found spectrum matches it better.
	Name string `json:"name,omitempty"`
	// Matches are the best five, the best first.
	Matches []Match `json:"matches"`
}

const (
	listedMatches = 5
	// namingCorrelation is the hit quality from which library searches usually accept a match.
	namingCorrelation = 0.95
	// With fewer than fewestCentred bands, too little shape is left once the mean is taken off.
	fewestCentred = 8
	// leastOverlap is the share of the bands that a library's spectrum must reach. A short stretch matches by chance.
	leastOverlap = 0.5
)

// Identify compares found spectra with a library, leaving out the excluded bands. A spectrum of the library with
// positions is resampled, and one without must be in the found one's bands.
func Identify(found, library []Known, excluded []int) (all []Identification, err error) {
	defer fault.Recover(&err)
	if len(found) == 0 || len(library) == 0 {
		return nil, fault.New(fault.BadInput, "There are %d spectra to name and %d in the library. At least one of each is needed.", len(found), len(library))
	}
	for j, spectrum := range found {
		if spectrum.Positions != nil && !spectrum.hasGrid() {
			return nil, fault.New(fault.BadInput, "Spectrum %d needs a position for each entry of its column.", j+1)
		}
		matches, err := spectrum.matchesIn(library, excluded)
		if err != nil {
			return nil, err
		}
		all = append(all, Identification{Matches: matches[:min(len(matches), listedMatches)]})
	}
	giveNames(all)
	return all, nil
}

// matchesIn returns k's match with each spectrum of the library that overlaps it, the best first.
func (k Known) matchesIn(library []Known, excluded []int) (matches []Match, err error) {
	bands := bandsAt(k.Positions)
	own := slices.Clone(k.Column)
	for _, c := range excluded {
		if c >= 0 && c < len(own) {
			own[c] = math.NaN()
		}
	}
	usable := len(samples.Present(samples.Matrix{slices.Clone(own)})[0])
	for i, entry := range library {
		values := slices.Clone(entry.Column)
		switch {
		case entry.Positions != nil && !entry.hasGrid():
			return nil, fault.New(fault.BadInput, "Spectrum %d of the library needs a position for each entry of its column.", i+1)
		case entry.Positions != nil && k.Positions != nil:
			values = entry.inBands(bands)
		case len(values) != len(own):
			return nil, fault.New(fault.BadInput,
				"Spectrum %d of the library has %d bands, and the found ones have %d. To compare them, both need their wavelengths.",
				i+1, len(values), len(own))
		}
		pair := samples.Present(samples.Matrix{slices.Clone(own), values})
		shared := len(pair[0])
		if shared >= 2 && float64(shared) >= leastOverlap*float64(usable) {
			angle, correlation := compare(pair)
			matches = append(matches, Match{i, entry.Name, angle, correlation})
		}
	}
	if matches == nil {
		return nil, fault.New(fault.BadInput, "No spectrum of the library covers half of the found ones' range. Give both in one unit.")
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Correlation, a.Correlation) })
	return matches, nil
}

// compare returns the angle and the correlation of two spectra, which it overwrites. A blank one is unlike any other.
func compare(pair samples.Matrix) (angle, correlation float64) {
	cosine := func() float64 {
		linalg.Normalise(pair[0])
		linalg.Normalise(pair[1])
		return min(max(linalg.MulVec(pair[:1], pair[1])[0], -1), 1)
	}
	angle = math.Acos(cosine()) * 180 / math.Pi
	if len(pair[0]) >= fewestCentred {
		linalg.Centre(pair)
	}
	return angle, cosine()
}

// giveNames hands out each name at most once, the closest matches first.
func giveNames(all []Identification) {
	type claim struct {
		Match
		by *Identification
	}
	var claims []claim
	for j := range all {
		for _, match := range all[j].Matches {
			if match.Correlation >= namingCorrelation {
				claims = append(claims, claim{match, &all[j]})
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(b.Correlation, a.Correlation) })
	for _, c := range claims {
		if c.by.Name == "" && !slices.ContainsFunc(all, func(other Identification) bool { return other.Name == c.Name }) {
			c.by.Name = c.Name
		}
	}
}
