// Package stains finds the two stain vectors of a slide from its absorbances in red, green and blue.
//
// Ink, folds and a dark surround are not stains. They are told by their hue: Tissue fits the plane of the two stains
// by least median of squares (Rousseeuw 1984), and keeps the bins near it.
//
// Macenko et al. (2009) take each stain to be an extreme quantile of the tissue's angle within that plane. Real stains
// vary, so that angle is uncertain. Fit therefore returns the vector v that minimises
//
//	‖v − measured‖²/σ² + ‖v − textbook‖²/τ²
//
// where σ grows with the tissue's spread off the plane and beyond the quantile, and τ is how far laboratories and
// scanners differ from the textbook (Ruifrok and Johnston 2001).
package stains

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

const degree = math.Pi / 180

// The textbook pairs: haematoxylin with eosin, and with DAB. Eosin is as it stains tissue beside haematoxylin.
var pairs = []samples.Matrix{
	{{0.650, 0.704, 0.286}, {0.216, 0.801, 0.558}},
	{{0.650, 0.704, 0.286}, {0.268, 0.570, 0.776}},
}

const (
	// textbookSpread is τ.
	textbookSpread = 10 * degree
	// Hues more than foreign from every mixture of a textbook pair are not made of it.
	foreign = 25 * degree
	// leastStained is the absorbance below which a bin's hue is that of the glass and the noise.
	leastStained = 0.1
	// endShare is the share of the tissue that lies beyond each stain.
	endShare = 0.005
	// Stains vary within their plane about inPlane times as much as off it.
	inPlane = 5
	// Tissue lies within offPlane deviations of the plane.
	offPlane = 3
)

// hues are the directions of the stained bins (3 × count), weighted by how much stain they stand for.
type hues struct {
	directions samples.Matrix
	weights    []float64
	// textbook is the pair that the slide is made of, or nil if it is neither.
	textbook samples.Matrix
}

func huesOf(p nonneg.Problem) hues {
	absorbances := p.Survey.Ungained(p.Bins.Values.Transposed())
	h := hues{weights: slices.Clone(p.Bins.Weights)}
	for t, absorbance := range absorbances {
		length := linalg.Normalise(absorbance)
		h.weights[t] *= length
		if length < leastStained {
			h.weights[t] = 0
		}
	}
	h.directions = absorbances.Transposed()
	votes := h.votes()
	least := foreign * kernel.Sum(votes) * 0.75
	for _, pair := range pairs {
		if distance := kernel.Dot(h.distancesFrom(pair), votes); distance < least {
			h.textbook, least = pair, distance
		}
	}
	return h
}

// votes returns the weights with which the hues choose the textbook pair and the plane. Each small patch of hues gets
// the square root of its weight, since ink has one hue and may outweigh a sparse tissue, whose hues are many.
func (h hues) votes() []float64 {
	// Noise spreads one ink over about this angle.
	const patchWidth = 3 * degree
	patchOf := func(t int) [2]int {
		return [2]int{int(h.directions[0][t] / patchWidth), int(h.directions[2][t] / patchWidth)}
	}
	totals := map[[2]int]float64{}
	for t, weight := range h.weights {
		totals[patchOf(t)] += weight
	}
	votes := make([]float64, len(h.weights))
	for t, weight := range h.weights {
		if weight > 0 {
			votes[t] = weight / math.Sqrt(totals[patchOf(t)])
		}
	}
	return votes
}

// distancesFrom returns each hue's angle from the nearest mixture of a pair, up to foreign.
func (h hues) distancesFrom(pair samples.Matrix) []float64 {
	amounts := linalg.Product(nonneg.Unmixing(pair), h.directions)
	distances, cosines := linalg.SquaredLengths(linalg.Product(pair.Transposed(), amounts)), linalg.Product(pair, h.directions)
	for t, squared := range distances {
		cosine := math.Sqrt(squared)
		if amounts[0][t] < 0 || amounts[1][t] < 0 {
			cosine = max(cosines[0][t], cosines[1][t])
		}
		distances[t] = min(math.Acos(min(cosine, 1)), foreign)
	}
	return distances
}

// offsets returns the sine of each hue's angle from the plane with this unit normal, and their robust deviation.
func (h hues) offsets(normal []float64) (sines []float64, deviation float64) {
	const gaussianMedian = 0.6745
	sines = linalg.Combine(normal, h.directions)
	for t, sine := range sines {
		sines[t] = math.Abs(sine)
	}
	return sines, samples.Rank(sines, h.weights).Quantile(0.5) / gaussianMedian
}

// axes returns the hues' principal axes. The last is the normal of their plane.
func (h hues) axes() (samples.Matrix, error) {
	roots := make([]float64, len(h.weights))
	for t, weight := range h.weights {
		roots[t] = math.Sqrt(weight)
	}
	_, axes, err := linalg.LeadingAxes(linalg.ScaleColumns(h.directions, roots), 3)
	return axes, err
}

// Applies reports whether p has three colours and enough stained bins to fit a plane to.
func Applies(p nonneg.Problem) bool {
	const fewest = 32
	return len(p.Bins.Values) == 3 && floats.Count(func(weight float64) bool { return weight > 0 }, huesOf(p).weights) >= fewest
}

// Tissue returns p without the stained bins that are not made of two stains. thickness is the angle from the stains'
// plane, in degrees, within which four fifths of all the stain lies.
func Tissue(p nonneg.Problem) (tissue nonneg.Problem, thickness float64, err error) {
	const draws, drawnAmong, refits, most = 48, 256, 2, 0.8
	h := huesOf(p)
	all, votes := h.weights, h.votes()
	h.weights = slices.Clone(votes)
	if h.textbook != nil {
		// Ink may outweigh the tissue, so familiar hues propose the plane. A stain in it may still be far from the textbook's.
		for t, distance := range h.distancesFrom(h.textbook) {
			if distance >= foreign {
				h.weights[t] = 0
			}
		}
	}
	likely, few := slices.Clone(h.weights), h.draw(drawnAmong, p)
	normal, least := []float64{0, 0, 1}, math.Inf(1)
	for range draws {
		a, b := few.directions.Column(p.Rand.IntN(drawnAmong)), few.directions.Column(p.Rand.IntN(drawnAmong))
		across := r3.Cross(r3.Vec{X: a[0], Y: a[1], Z: a[2]}, r3.Vec{X: b[0], Y: b[1], Z: b[2]})
		trial := []float64{across.X, across.Y, across.Z}
		if linalg.Normalise(trial) == 0 {
			continue
		}
		if _, deviation := few.offsets(trial); deviation < least {
			normal, least = trial, deviation
		}
	}
	var sines []float64
	for range refits {
		var deviation float64
		sines, deviation = hues{directions: h.directions, weights: likely}.offsets(normal)
		for t, sine := range sines {
			h.weights[t] = votes[t]
			if sine > offPlane*deviation {
				h.weights[t] = 0
			}
		}
		axes, err := h.axes()
		if err != nil {
			return p, 0, err
		}
		normal = axes[2]
	}
	p.Bins = p.Bins.Where(func(t int) bool { return h.weights[t] > 0 || all[t] == 0 })
	return p, samples.Rank(sines, all).Quantile(most) / degree, nil
}

// draw returns count hues of equal weight, drawn by their weights.
func (h hues) draw(count int, p nonneg.Problem) hues {
	totals, places := floats.CumSum(make([]float64, len(h.weights)), h.weights), make([]int, count)
	for i := range places {
		places[i], _ = slices.BinarySearch(totals, p.Rand.Float64()*totals[len(totals)-1])
	}
	return hues{directions: h.directions.Gather(places), weights: linalg.Ones(count)}
}

// Fit returns the two stains of tissue. The variants are one posterior deviation to each side, within the plane.
func Fit(p nonneg.Problem) (*nonneg.Estimate, error) {
	if p.Sources != 2 || len(p.Known) > 0 || !Applies(p) {
		return nil, nil
	}
	h := huesOf(p)
	axes, err := h.axes()
	if err != nil {
		return nil, err
	}
	along, across := axes[0], axes[1]
	kernel.Affine(along, along, math.Copysign(1, kernel.Sum(along)), 0)
	if h.textbook != nil && kernel.Dot(across, h.textbook[1]) < kernel.Dot(across, h.textbook[0]) {
		kernel.Affine(across, across, -1, 0)
	}
	angleOf := func(hue []float64) float64 { return math.Atan2(kernel.Dot(across, hue), kernel.Dot(along, hue)) }
	var angles []float64
	for _, hue := range h.directions.Transposed() {
		angles = append(angles, angleOf(hue))
	}
	ranked := samples.Rank(angles, h.weights)
	_, thickness := h.offsets(axes[2])
	sets := []samples.Matrix{nil, nil, nil}
	for k, outward := range []float64{-1, 1} {
		end := func(share float64) float64 { return ranked.Quantile(0.5 + outward*(0.5-share)) }
		angle := end(endShare)
		stain := linalg.Combine([]float64{math.Cos(angle), math.Sin(angle)}, axes[:2])
		// A stain that is nowhere alone shows as a long tail.
		deviation := math.Hypot(inPlane*thickness, end(endShare/3)-end(3*endShare))
		if h.textbook != nil {
			// The tissue bounds a stain from inside only. If it ends far short of the textbook's, the stain may be missing.
			// The cube leaves alone a shortfall such as laboratories differ by.
			short := max(outward*(angleOf(h.textbook[k])-angle), 0) / foreign
			deviation = math.Hypot(deviation, foreign*short*short*short)
			pull := deviation * deviation / (deviation*deviation + textbookSpread*textbookSpread)
			stain = linalg.Combine([]float64{1 - pull, pull}, samples.Matrix{stain, h.textbook[k]})
			deviation = math.Sqrt(pull) * textbookSpread
		}
		for i, side := range []float64{0, -deviation, deviation} {
			turn := []float64{1, -side * math.Sin(angle), side * math.Cos(angle)}
			sets[i] = append(sets[i], linalg.Combine(turn, samples.Matrix{stain, along, across}))
		}
	}
	for i, set := range sets {
		sets[i] = nonneg.Project(linalg.ScaleColumns(set, p.Survey.Gains), 0)
	}
	return &nonneg.Estimate{Columns: sets[0], Variants: sets[1:], Holds: true, Converged: true}, nil
}
