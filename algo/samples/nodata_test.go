package samples

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestHugeMarkersAreMissing(t *testing.T) {
	nan := math.NaN()
	x := Matrix{{1, -3.4e38, float64(float32(-3.4e38)), -3.40282e38, math.MaxFloat32, -math.MaxFloat64, 9.96921e36, -1e38, 2.5e38, 1e30, -1e200, nan}}
	got := ReadAll(Data{Samples: x}.WithoutMarkers().Samples)[0]
	if want := []float64{1, nan, nan, nan, nan, nan, nan, nan, 2.5e38, 1e30, -1e200, nan}; !floats.Same(got, want) {
		t.Fatal(got)
	}
}

func TestARasterMarkerMustFillItsPixel(t *testing.T) {
	x := Matrix{{-9999, -9999, 1, -32768}, {-9999, 5, 2, -32768}, {-9999, -9999, 3, -32768}}
	image := ReadAll(Data{Samples: x, Shape: []int{2, 2}, Image: true}.WithoutMarkers().Samples)
	series := ReadAll(Data{Samples: x}.WithoutMarkers().Samples)
	for c, row := range x {
		if !floats.Same(image[c], []float64{math.NaN(), row[1], row[2], math.NaN()}) || !floats.Same(series[c], row) {
			t.Fatal(image, series)
		}
	}
}
