package survey_test

import (
	"math"
	"slices"
	"testing"

	"unblend/algo/samples"
	"unblend/algo/survey"
	"unblend/algo/synth"
)

func TestSpikesAreFoundAndShrunkAlongTheirDirection(t *testing.T) {
	x := synth.Fill(2, 10_000, samples.Rand(1).NormFloat64)
	x[0][17], x[1][17], x[1][9000] = 400, -100, -1e30
	if left := len(survey.WithoutSpikes(x)[0]); left != 9998 {
		t.Errorf("%d samples are left", left)
	}
	shrunk := samples.ReadAll(x)
	spikes := survey.ShrinkSpikes(shrunk)
	var moved []int
	for i := range x[0] {
		if !slices.Equal(shrunk.Column(i), x.Column(i)) {
			moved = append(moved, i)
		}
	}
	if !slices.Equal(moved, []int{17, 9000}) || !spikes.Rule {
		t.Fatalf("spikes at %v, ruling %v", moved, spikes.Rule)
	}
	if math.Abs(shrunk[0][17]-8) > 1 || math.Abs(shrunk[0][17]/shrunk[1][17]+4) > 0.1 || math.Abs(shrunk[1][9000]+8) > 1 {
		t.Errorf("shrunk to %v and %v", shrunk.Column(17), shrunk.Column(9000))
	}
	spikes.Restore(shrunk)
	if math.Abs(shrunk[0][17]-400) > 1e-9 || shrunk[1][9000] != -1e30 {
		t.Errorf("restored to %v and %v", shrunk.Column(17), shrunk.Column(9000))
	}
}
