// Package outlier finds the tiles of a large input that hold something which a subsample of it lacks, such as a rare dye.
//
// It is the RX detector (Reed and Yu 1990), the Mahalanobis distance from the subsample, taken of
//
//	y = (x − mean) / √(|x − mean|² + knee²).
//
// The division leaves bright samples only their direction. So a sample is far off if it lies outside the others' span
// or cone, and not if it is merely bright.
package outlier

import (
	"math"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

// Detector measures how unlike a subsample other samples are. It is plain data, to be kept between calls.
type Detector struct {
	// Bands lists the channels that are summed into each entry of x. It is empty if there is nothing to look for:
	// the subsample shows nothing to compare with, or has no channel to spare.
	Bands [][]int
	// Mean has one entry a band.
	Mean []float64
	// Knee is the distance from the mean beyond which brightness ceases to count.
	Knee float64
	// Whitening is bands × bands, and takes y to uncorrelated entries of equal size.
	Whitening [][]float64
}

const (
	// mostBands bounds the work for each sample, which grows with its square. More channels are summed with their neighbours.
	mostBands = 24
	// The detector learns from up to subsampleLen samples and subsampleValues values.
	subsampleLen    = 1 << 16
	subsampleValues = 1 << 22
	// The knee lies above all but brightShare of the samples, and kneeOverMedian times above the median, which in a
	// sparse image is noise. So the division never magnifies noise.
	brightShare    = 0.01
	kneeOverMedian = 8
)

// Learn returns a detector of samples that are unlike those of d.
func Learn(d samples.Data) (detector Detector, err error) {
	defer fault.Recover(&err)
	if err := d.Check(); err != nil {
		return detector, err
	}
	d = d.WithoutMarkers()
	if fillsEveryChannel(d) {
		return Detector{}, nil
	}
	channels, _ := d.Samples.Dims()
	all := samples.SubsampleRuns(d.Samples, min(subsampleLen, subsampleValues/channels), samples.Rand(0))
	detector.Bands = bandsOf(all)
	if detector.Bands == nil {
		return Detector{}, nil
	}
	x := samples.Present(samples.ReadAll(&banded{Reader: all, bands: detector.Bands}))
	if len(x[0]) < 2 {
		return Detector{}, nil
	}
	detector.Mean = linalg.Centre(x)
	squares := make([]float64, len(x[0]))
	sumSquares(squares, x)
	detector.Knee = math.Sqrt(max(samples.Quantile(squares, 1-brightShare), kneeOverMedian*kneeOverMedian*samples.Quantile(squares, 0.5)))
	if !(detector.Knee > 0 && detector.Knee < math.Inf(1)) {
		return Detector{}, nil
	}
	detector.normalise(x, squares)
	whitening, err := linalg.InverseRoot(linalg.Moments(x))
	if err != nil {
		return detector, err
	}
	detector.Whitening = linalg.Rows(whitening)
	return detector, nil
}

// fillsEveryChannel reports whether the image d shows as many sources as it has channels, which leaves none for a rare one.
func fillsEveryChannel(d samples.Data) bool {
	channels, _ := d.Samples.Dims()
	if !d.Image || channels > model.MaxSources {
		return false
	}
	found, err := survey.New(survey.Input{Samples: d.Samples, Width: d.Width(), Priors: kind.Fluorescence.Traits().Priors.Priors}, samples.Rand(0))
	return err == nil && found.Count.Sources == channels
}

// bandsOf groups the channels that have values into up to mostBands runs. A channel that is constant in the subsample
// stays, since a rare dye may be all that it ever shows.
func bandsOf(x samples.Matrix) [][]int {
	var live []int
	for c, row := range x {
		if low, high := kernel.Range(row); low <= high {
			live = append(live, c)
		}
	}
	var bands [][]int
	count := min(len(live), mostBands)
	for i := range count {
		bands = append(bands, live[i*len(live)/count:(i+1)*len(live)/count])
	}
	return bands
}

// normalise turns the centred x into y. scratch has one entry a sample.
func (o Detector) normalise(x samples.Matrix, scratch []float64) {
	sumSquares(scratch, x)
	for t, square := range scratch {
		scratch[t] = 1 / math.Sqrt(square+o.Knee*o.Knee)
	}
	for _, row := range x {
		kernel.Product(row, row, scratch)
	}
}

func sumSquares(dst []float64, x samples.Matrix) {
	kernel.WeightedSquares(dst, slices.Repeat([]float64{1}, len(x)), x)
}

// distances returns the squared distance of each sample of r, or NaN where it is missing.
func (o Detector) distances(r samples.Reader) []float64 {
	bands := &banded{Reader: r, bands: o.Bands}
	_, count := r.Dims()
	distances, scratch := make([]float64, count), samples.NewMatrix(len(o.Bands), samples.BlockLen(bands))
	for start, x := range samples.Blocks(bands) {
		own, white := distances[start:start+len(x[0])], scratch.Slice(0, len(x[0]))
		for i, row := range x {
			kernel.Affine(row, row, 1, -o.Mean[i])
		}
		// The division commutes with the whitening, so it is done last, and once a sample.
		kernel.Mul(white, o.Whitening, x)
		sumSquares(own, white)
		sumSquares(white[0], x)
		kernel.Affine(white[0], white[0], 1, o.Knee*o.Knee)
		kernel.Reciprocal(white[0], white[0])
		kernel.Product(own, own, white[0])
	}
	return distances
}

// Score needs a detector with Bands. It cuts each plane of d into tiles of rows × columns, from its top left, and returns the greatest distance in
// each: plane by plane, then row by row. d's shape is planes × height × width. In an image, it takes the lesser
// distance of each two neighbouring pixels, so that a hot pixel does not count.
func (o Detector) Score(d samples.Data, rows, columns int) (scores []float64, err error) {
	defer fault.Recover(&err)
	planes, height, width := d.Shape[0], d.Shape[1], d.Shape[2]
	down, across := (height+rows-1)/rows, (width+columns-1)/columns
	scores = make([]float64, planes*down*across)
	distances := o.distances(d.WithoutMarkers().Samples)
	for line := range planes * height {
		y := line % height
		for tile := range across {
			i := (line/height*down+y/rows)*across + tile
			from, to := tile*columns, min((tile+1)*columns, width)
			own := distances[line*width:][from:to]
			if !d.Image {
				scores[i] = greatestShared(scores[i], own, own)
				continue
			}
			row := distances[line*width:][max(from-1, 0):to]
			scores[i] = greatestShared(scores[i], row[1:], row)
			if y > 0 {
				scores[i] = greatestShared(scores[i], own, distances[(line-1)*width:][from:to])
			}
		}
	}
	return scores, nil
}

// greatestShared returns the greatest finite value that a[t] and b[t] both reach for some t, or best if that is greater.
func greatestShared(best float64, a, b []float64) float64 {
	b = b[:len(a)]
	for t, v := range a {
		if v > best && b[t] > best {
			best = min(v, b[t], math.MaxFloat64)
		}
	}
	return best
}

// banded sums the channels of each band.
type banded struct {
	samples.Reader
	bands   [][]int
	scratch []float64
}

func (b *banded) Dims() (channels, count int) {
	_, count = b.Reader.Dims()
	return len(b.bands), count
}

func (b *banded) Read(band, start int, dst []float64) {
	b.Reader.Read(b.bands[band][0], start, dst)
	for _, c := range b.bands[band][1:] {
		b.scratch = slices.Grow(b.scratch[:0], len(dst))[:len(dst)]
		b.Reader.Read(c, start, b.scratch)
		kernel.AddScaled(dst, b.scratch, 1)
	}
}
