package samples

import (
	"math"
	"slices"

	"unblend/algo/internal/kernel"
)

// Files often mark "no data" by a number, without declaring it. These are the usual ones.
const (
	// A header rounds the largest float32 to as few as two digits, so anything from 3.4e38 to 3.403e38 stands for it.
	leastFloat32Marker, mostFloat32Marker = 3.3999e38, 3.403e38
	leastFloat64Marker                    = 1.79e308
	// netCDFFill is netCDF's default fill value.
	netCDFFill = 9.969209968386869e36
	// leastHugeMarker is the size of the smallest of the markers that no measurement reaches.
	leastHugeMarker = 0.99e30
)

// roundMarkers are huge markers that are typed by hand. The last is that of the USGS spectral library.
var roundMarkers = []float32{-1e30, -1e32, -1e34, -1e35, -1e36, -1e37, -1e38, -1.23e34}

// rasterMarkers could be measurements, so they count only in a pixel that has them in several channels at once.
var rasterMarkers = []float64{-9999, -32767, -32768, -99999}

// agreeingChannels is how many further channels must hold a raster marker.
const agreeingChannels = 2

// WithoutMarkers returns d with NaN in place of the numbers that usually mark missing data.
func (d Data) WithoutMarkers() Data {
	// Unsigned integers can hold none of them.
	if d.FullScale == 0 {
		d.Samples = unmarked{d.Samples, Singles(d.Samples), d.Image}
	}
	return d
}

type unmarked struct {
	Reader
	singles SingleReader
	image   bool
}

// ordinaryFloor returns the value above which, and below leastHugeMarker, nothing is a marker.
func (u unmarked) ordinaryFloor() float64 {
	if u.image {
		return rasterMarkers[0] + 1
	}
	return -leastHugeMarker
}

func (u unmarked) ReadSingle(channel, start int, dst []float32) {
	u.singles.ReadSingle(channel, start, dst)
	if !kernel.Between32(dst, float32(u.ordinaryFloor()), leastHugeMarker) {
		(&narrowed{Reader: u}).ReadSingle(channel, start, dst)
	}
}

func (u unmarked) Read(channel, start int, dst []float64) {
	u.Reader.Read(channel, start, dst)
	if !kernel.Exceeds(dst, u.ordinaryFloor(), leastHugeMarker) {
		return
	}
	if kernel.Exceeds(dst, -leastHugeMarker, leastHugeMarker) {
		for t, v := range dst {
			if isHugeMarker(v) {
				dst[t] = math.NaN()
			}
		}
	}
	if u.image {
		u.clearRasterMarkers(channel, start, dst)
	}
}

func isHugeMarker(v float64) bool {
	size := math.Abs(v)
	if size < leastHugeMarker {
		return false
	}
	if size > mostFloat32Marker {
		return size >= leastFloat64Marker
	}
	return size >= leastFloat32Marker || float32(v) == netCDFFill || slices.Contains(roundMarkers, float32(v))
}

func (u unmarked) clearRasterMarkers(channel, start int, dst []float64) {
	var places []int
	for t, v := range dst {
		if v <= rasterMarkers[0] && slices.Contains(rasterMarkers, v) {
			places = append(places, t)
		}
	}
	if places == nil {
		return
	}
	channels, _ := u.Dims()
	other := make([]float64, len(dst))
	for i := 1; i <= agreeingChannels; i++ {
		u.Reader.Read((channel+i)%channels, start, other)
		// A marker stands if the other channel has the same one, is missing, or has a huge marker.
		places = slices.DeleteFunc(places, func(t int) bool { return other[t] != dst[t] && math.Abs(other[t]) < leastHugeMarker })
	}
	for _, t := range places {
		dst[t] = math.NaN()
	}
}
