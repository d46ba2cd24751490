package samples

import "math"

// gapLen is how many missing rows of an image, or samples of a series, lie between two recordings. No filter takes
// the end of one and the start of the next for neighbours.
const gapLen = 16

// Together returns recordings with the same channels as one, with the description of the first. If all are images
// they lie one under another, and narrower ones are filled up with missing samples.
func Together(recordings []Data) Data {
	all := recordings[0].Chosen()
	if len(recordings) == 1 {
		return all
	}
	s := stacked{width: 1}
	s.channels, _ = all.Samples.Dims()
	for _, d := range recordings {
		all.Image = all.Image && d.Image
		s.width = max(s.width, d.Width())
	}
	if !all.Image {
		s.width = 1
	}
	for _, d := range recordings {
		_, count := d.Samples.Dims()
		p := part{Reader: d.Chosen().Samples, top: s.rows, width: 1}
		if all.Image {
			p.width = d.Width()
		}
		p.rows = count / p.width
		// Each starts on a multiple of the gap, so that it is binned as it would be alone.
		s.parts, s.rows = append(s.parts, p), (s.rows+p.rows+2*gapLen-1)/gapLen*gapLen
	}
	for _, p := range s.parts[1:] {
		all.Breaks = append(all.Breaks, p.top*s.width)
	}
	all.Samples, all.Shape = s, nil
	if all.Image {
		all.Shape, all.Axes = []int{s.rows, s.width}, nil
	} else if len(all.Axes) > 1 {
		all.Axes = nil
	}
	return all
}

type stacked struct {
	channels, rows, width int
	parts                 []part
}

// part is one recording, which starts at row top.
type part struct {
	Reader
	top, rows, width int
}

func (s stacked) Dims() (channels, count int) { return s.channels, s.rows * s.width }

func (s stacked) Read(channel, start int, dst []float64) {
	nan := math.NaN()
	for t := range dst {
		dst[t] = nan
	}
	end := start + len(dst)
	for _, p := range s.parts {
		// The rows of a part of full width follow each other, and are read at once.
		length, rows := p.width, p.rows
		if p.width == s.width {
			length, rows = p.width*p.rows, 1
		}
		for row := min(max(start/s.width-p.top, 0), rows-1); row < rows && (p.top+row)*s.width < end; row++ {
			first := (p.top + row) * s.width
			from, to := max(first, start), min(first+length, end)
			if from < to {
				p.Read(channel, row*p.width+from-first, dst[from-start:to-start])
			}
		}
	}
}
