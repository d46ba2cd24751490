package model

import (
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func TestAnyRunOfAMirroredChannelIsRight(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		height, width := rapid.IntRange(1, 6).Draw(t, "height"), rapid.IntRange(1, 9).Draw(t, "width")
		start := rapid.IntRange(0, height*width-1).Draw(t, "start")
		run := samples.NewMatrix(2, rapid.IntRange(1, height*width-start).Draw(t, "length"))
		x := synth.Fill(2, height*width, synth.Rand(1).Float64)
		m := Model{Corrections: []Correction{{Kind: Mirror, Channels: []int{1}}}}
		d, _, err := m.Correct(samples.Data{Samples: x, Shape: []int{height, width}, Image: true})
		if err != nil {
			t.Fatal(err)
		}
		samples.ReadBlock(d.Samples, start, run)
		for i := range run[0] {
			row, column := (start+i)/width, (start+i)%width
			if run[0][i] != x[0][start+i] || run[1][i] != x[1][row*width+width-1-column] {
				t.Fatalf("row %d, column %d differs", row, column)
			}
		}
	})
}
