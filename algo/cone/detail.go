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
	detailLen    = 16384   // the most steps or samples
	windowValues = 1 << 19 // the values, over all channels, that steps are taken from
	widestBox    = 8       // the side of the largest box that is summed before a step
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
		if last || len(found) == 2 || share < 0.05 {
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

// dependence returns the greatest correlation between the sizes of two sources' detail. Edges that the sources
// share make it large.
func (d detail) dependence(faces samples.Matrix) (most float64) {
	sizes := times(faces, d.values)
	linalg.Centre(sizes)
	for _, row := range sizes {
		for t, v := range row {
			row[t] = math.Abs(v)
		}
	}
	linalg.Centre(sizes)
	for j, row := range sizes {
		normalise(row)
		for _, other := range sizes[:j] {
			most = max(most, math.Abs(kernel.Dot(row, other)))
		}
	}
	return most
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
