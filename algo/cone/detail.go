package cone

import (
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/depend"
	"unblend/algo/ica"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// detail is a second kind of evidence on the faces, for sources that are never quite absent. Pictures that are much
// alike as a whole still have their edges in different places. Samples in no order may be independent as they are.
type detail struct {
	// values (n × count) are steps between neighbouring bins, or else the samples themselves.
	values samples.Matrix
	// noise is the steps' covariance from noise. It is nil for samples.
	noise samples.Matrix
}

const (
	detailLen        = 16384
	windowValues     = 1 << 19
	widestBox        = 8
	chiSquaredMedian = 0.455
)

// details returns the steps between the smallest boxes in which the sources, by these faces, outweigh the noise,
// and then between the next larger ones. For samples in no order it returns those.
func (s *survey) details(sp *space, faces samples.Matrix, rng *rand.Rand) (found []detail) {
	project := scaled(sp.project, s.gains)
	if !s.smooth {
		return []detail{{values: present(times(project, s.patches), detailLen)}}
	}
	variances := make([]float64, s.channels)
	for c, n := range s.noises {
		variances[c] = n.typical
	}
	// A step is the difference of two sums, of one sample each to begin with.
	noise := cross(scaled(project, variances), project)
	for _, row := range noise {
		kernel.Affine(row, row, 2, 0)
	}
	strides := []int{1}
	if s.width > 0 {
		strides = append(strides, s.width)
	}
	sums := s.windows(project, rng)
	for side := 1; ; side *= 2 {
		d := detail{stepsAcross(sums, side, strides), samples.ReadAll(noise)}
		last := side == widestBox || len(sums[0]) < 8*side*slices.Max(strides)
		share := d.noiseShare(faces)
		if last || share < 0.6 {
			found = append(found, d)
		}
		if last || len(found) == 2 || share < 0.3 {
			return found
		}
		for _, stride := range strides {
			for i, row := range sums {
				sums[i] = row[:len(row)-side*stride]
				kernel.AddScaled(sums[i], row[side*stride:], 1)
				kernel.Affine(noise[i], noise[i], 2, 0)
			}
		}
	}
}

// windows returns some long runs of the data, projected and end to end. Flawed samples are missing.
func (s *survey) windows(project samples.Matrix, rng *rand.Rand) samples.Matrix {
	row := max(s.width, 64)
	length, runs := s.count, 1
	if wanted := max(windowValues/s.channels, 32*row); wanted < s.count {
		length = 32 * row
		runs = wanted / length
	}
	out, block := samples.NewMatrix(len(project), runs*length), samples.NewMatrix(s.channels, samples.BlockLen(s.x))
	for i, start := range spreadOut(runs, length, s.count, rng) {
		for from := 0; from < length; from += len(block[0]) {
			part := block.Slice(0, min(len(block[0]), length-from))
			samples.ReadBlock(s.x, start+from, part)
			s.blank(part)
			kernel.Mul(out.Slice(i*length+from, i*length+from+len(part[0])), project, part)
		}
	}
	return out
}

// stepsAcross returns differences between sums that lie side strides apart, from all over them and in order.
func stepsAcross(sums samples.Matrix, side int, strides []int) samples.Matrix {
	room := max(len(sums[0])-side*slices.Max(strides), 0)
	out := samples.NewMatrix(len(sums), min(detailLen, room*len(strides)))
	for i, row := range sums {
		for t := range out[i] {
			from := t * room / len(out[i])
			out[i][t] = row[from+side*strides[t%len(strides)]] - row[from]
		}
	}
	return samples.Present(out)
}

// noiseShare returns the greatest share that noise has of any source's steps.
func (d detail) noiseShare(faces samples.Matrix) (share float64) {
	for j, row := range times(faces, d.values) {
		share = max(share, kernel.Dot(faces[j], apply(d.noise, faces[j]))*float64(len(row))/kernel.Dot(row, row))
	}
	return share
}

// part returns the detail from the stretches of the data that keep accepts.
func (d detail) part(keep func(place float64) bool) detail {
	count := float64(len(d.values[0]))
	return detail{d.values.Where(func(t int) bool { return keep(float64(t) / count) }), d.noise}
}

// separate returns the faces that make the detail independent, at any scale, or nil if it finds none.
func (d detail) separate(start samples.Matrix, fixed int, rng *rand.Rand) samples.Matrix {
	n, count := d.values.Dims()
	if count < 50*n {
		return nil
	}
	if d.noise != nil {
		return d.sparsest(start, fixed)
	}
	if fixed > 0 {
		return nil
	}
	found, err := ica.FastICA(d.values, n, rng)
	if err != nil || found.Gaussians > 1 || depend.Strongest(found.Components(d.values)).Dependent() {
		return nil
	}
	return linalg.Rows(found.Unmixing)
}

// sparsest solves E[ψ(dⱼ)·dₖ] = 0 for the steps d of all sources j ≠ k, by Newton's method on each pair.
// The score ψ(d) = d/(w² + d²) ignores large steps, so edges that two sources share do not count. Noise that the
// sources share adds its covariance times E[ψ′] to the left side (Stein's lemma), and that is taken off.
func (d detail) sparsest(faces samples.Matrix, fixed int) samples.Matrix {
	const rounds, reach, settled = 40, 0.25, 2e-3
	n, count := d.values.Dims()
	faces = samples.ReadAll(faces)
	values, scores, slopes := samples.NewMatrix(n, count), samples.NewMatrix(n, count), samples.NewMatrix(n, count)
	believed, damping, before := 1.0, 1.0, samples.NewMatrix(n, n)
	for round := range rounds {
		kernel.Mul(values, faces, d.values)
		for j, row := range values {
			scale := math.Sqrt(float64(count) / kernel.Dot(row, row))
			kernel.Affine(row, row, scale, 0)
			kernel.Affine(faces[j], faces[j], scale, 0)
		}
		noise, meanSlopes := cross(times(faces, d.noise), faces), make([]float64, n)
		if round < 3 {
			// The measured noise may be texture. True noise is no larger than the usual step.
			believed = 1
			for j, row := range values {
				kernel.Product(scores[j], row, row)
				believed = min(believed, samples.Quantile(scores[j], 0.5)/chiSquaredMedian/noise[j][j])
			}
		}
		for _, row := range noise {
			kernel.Affine(row, row, believed, 0)
		}
		for j, row := range values {
			squared := 0.07 + 4*min(noise[j][j], 1)
			cauchyScore(scores[j], slopes[j], row, squared)
			meanSlopes[j] = kernel.Sum(slopes[j])
		}
		moments := cross(scores, values)
		for _, row := range values {
			kernel.Product(row, row, row)
		}
		// A floor under the curvatures keeps the steps downhill where ψ′ is negative.
		curvatures, powers := cross(slopes, values), make([]float64, n)
		for j, row := range moments {
			kernel.AddScaled(row, noise[j], -meanSlopes[j])
			for k := range row {
				curvatures[j][k] -= meanSlopes[j] * noise[k][k]
			}
			powers[j] = row[j]
		}
		if !(slices.Min(powers) > 0) {
			return nil
		}
		move, longest := samples.NewMatrix(n, n), 0.0
		for j := range n {
			for k := fixed; k < n; k++ {
				if j == k {
					continue
				}
				own, other := max(curvatures[j][k]/powers[j], 1.3), max(curvatures[k][j]/powers[k], 1.3)
				move[j][k] = -moments[j][k] / powers[j] / own
				if j >= fixed {
					move[j][k] = (moments[k][j]/powers[k] - other*moments[j][k]/powers[j]) / (own*other - 1)
				}
				longest = max(longest, math.Abs(move[j][k]))
			}
		}
		if kernel.Dot(slices.Concat(move...), slices.Concat(before...)) < 0 {
			damping *= 0.7
		}
		before = move
		for j, row := range times(move, faces) {
			kernel.AddScaled(faces[j], row, min(1, reach/longest)*damping)
		}
		if longest < settled || (round == rounds-1 && longest < 10*settled) {
			return faces
		}
	}
	return nil
}

// cauchyScore sets scores to x/(squared + x²), and slopes to its derivative.
func cauchyScore(scores, slopes, x []float64, squared float64) {
	kernel.Product(slopes, x, x)
	kernel.Affine(slopes, slopes, 1, squared)
	kernel.Reciprocal(slopes, slopes)
	kernel.Product(scores, x, slopes)
	for t, score := range scores {
		slopes[t] -= 2 * score * score
	}
}
