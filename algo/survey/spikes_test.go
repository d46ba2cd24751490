package survey_test

import (
	"maps"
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
	spikes := survey.FindSpikes(x)
	if got := slices.Sorted(maps.Keys(spikes)); !slices.Equal(got, []int{17, 9000}) {
		t.Fatalf("spikes at %v", got)
	}
	if left := len(spikes.Without(x)[0]); left != 9998 {
		t.Errorf("%d samples are left", left)
	}
	shrunk := spikes.Shrunk(x)
	if math.Abs(shrunk[0][17]-8) > 1 || math.Abs(shrunk[0][17]/shrunk[1][17]+4) > 0.1 || math.Abs(shrunk[1][9000]+8) > 1 || shrunk[0][18] != x[0][18] {
		t.Errorf("shrunk to %v and %v", shrunk.Column(17), shrunk.Column(9000))
	}
}
