package samples

import (
	"math"
	"slices"
	"testing"
)

func TestRecordingsTogetherKeepEverySampleAndTheirRows(t *testing.T) {
	var recordings []Data
	var all []float64
	for _, shape := range [][]int{{3, 5}, {2, 2, 7}, {4, 7}} {
		count := 1
		for _, length := range shape {
			count *= length
		}
		first := len(all)
		for range count {
			all = append(all, float64(len(all)))
		}
		recordings = append(recordings, Data{Samples: Matrix{all[first:]}, Shape: shape, Image: true})
	}
	d := Together(recordings)
	whole := ReadAll(d.Samples)
	if whole[0][d.Width()] != 5 || !math.IsNaN(whole[0][5]) {
		t.Error("the narrower image's rows do not lie under each other")
	}
	run := make([]float64, 11)
	for start := range len(whole[0]) - len(run) {
		d.Samples.Read(0, start, run)
		if !slices.EqualFunc(run, whole[0][start:][:len(run)], func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }) {
			t.Fatalf("the run from %d differs", start)
		}
	}
	if present := Present(whole)[0]; !slices.Equal(present, all) {
		t.Errorf("the samples are %v", present)
	}
}
