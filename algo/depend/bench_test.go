package depend_test

import (
	"fmt"
	"testing"

	"unblend/algo/depend"
	"unblend/algo/synth"
)

func BenchmarkMeasure(b *testing.B) {
	for _, count := range []int{10_000, 1_000_000} {
		y := normal.sample(2, count, 0.6, synth.Rand(1))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				measureOf(b, y, nil, depend.Options{})
			}
		})
	}
}

func BenchmarkTestOfImages(b *testing.B) {
	x := image(256, 4)
	y := x.sample(2, synth.Rand(1))
	for b.Loop() {
		verdictOf(b, y, x.shape, depend.TestOptions{})
	}
}

func BenchmarkInformation(b *testing.B) {
	for _, size := range [][2]int{{2, 100_000}, {24, 10_000}} {
		y := normal.sample(size[0], size[1], 0.6, synth.Rand(1))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				measureOf(b, y, nil, depend.Options{Measure: depend.MutualInformation})
			}
		})
	}
}
