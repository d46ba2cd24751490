package samples

import (
	"math"
	"slices"
)

// Masked returns r with NaN wherever mask, which has one entry a sample, is 0.
func Masked(r Reader, mask []uint8) Reader { return masked{r, mask} }

type masked struct {
	Reader
	mask []uint8
}

func (m masked) Read(channel, start int, dst []float64) {
	m.Reader.Read(channel, start, dst)
	nan := math.NaN()
	for i, present := range m.mask[start : start+len(dst)] {
		if present == 0 {
			dst[i] = nan
		}
	}
}

// Select returns the given channels of r, in that order.
func Select(r Reader, channels []int) Reader { return selected{r, slices.Clone(channels)} }

type selected struct {
	all      Reader
	channels []int
}

func (s selected) Dims() (channels, count int) {
	_, count = s.all.Dims()
	return len(s.channels), count
}

func (s selected) Read(channel, start int, dst []float64) {
	s.all.Read(s.channels[channel], start, dst)
}

// Map returns r with every run of a channel's samples passed through change, which works in place.
func Map(r Reader, change func(channel int, values []float64)) Reader { return mapped{r, change} }

type mapped struct {
	Reader
	change func(channel int, values []float64)
}

func (m mapped) Read(channel, start int, dst []float64) {
	m.Reader.Read(channel, start, dst)
	m.change(channel, dst)
}

// Join returns the channels of first and then those of second, which has as many samples.
func Join(first, second Reader) Reader {
	split, _ := first.Dims()
	return joined{first, second, split}
}

type joined struct {
	first, second Reader
	split         int
}

func (j joined) Dims() (channels, count int) {
	channels, count = j.second.Dims()
	return j.split + channels, count
}

func (j joined) Read(channel, start int, dst []float64) {
	if channel < j.split {
		j.first.Read(channel, start, dst)
	} else {
		j.second.Read(channel-j.split, start, dst)
	}
}
