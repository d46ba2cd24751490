package spectrum

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/internal/testkit"
)

func TestASpectrumOnTheChannelsOwnGridStaysAsItIs(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		heightAt := func(position float64) float64 { return float64(int(position) * 37 % 11) }
		var positions, want []float64
		for _, position := range rapid.SliceOfNDistinct(rapid.IntRange(400, 700), 2, 12, rapid.ID).Draw(t, "positions") {
			positions, want = append(positions, float64(position)), append(want, heightAt(float64(position)))
		}
		known := Known{Positions: rapid.Permutation(positions).Draw(t, "order")}
		for _, position := range known.Positions {
			known.Column = append(known.Column, heightAt(position))
		}
		got, err := Resample([]Known{known}, positions, nil)
		if err != nil || !slices.Equal(got[0].Column, want) {
			t.Fatalf("got %v (%v), and want %v", got, err, want)
		}
	})
}

func TestThePeakOfACoarserSpectrumKeepsItsHeight(t *testing.T) {
	got, err := Resample([]Known{{Positions: []float64{500, 520, 540}, Column: []float64{0, 1, 0}}}, []float64{500, 510, 520, 530}, nil)
	if err != nil || !slices.Equal(got[0].Column, []float64{0, 0.5, 1, 0.5}) {
		t.Errorf("got %v (%v)", got, err)
	}
}
