package survey

import (
	"math"
	"testing"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func TestNoiseIsToldFromTexture(t *testing.T) {
	const channels, constant, slope = 12, 4.0, 0.5
	rng := synth.Rand(2)
	x := samples.NewMatrix(channels, 16384)
	mixing := synth.Fill(channels, 2, func() float64 { return 0.5 + rng.Float64() })
	for t := range x[0] {
		light := 100 * math.Pow(math.Sin(float64(t)/300), 2)
		amounts := []float64{light * (1 + 0.3*rng.Float64()), light * (1 + 0.3*rng.Float64())}
		for c, row := range x {
			level := kernel.Dot(mixing[c], amounts)
			row[t] = 100 + level + math.Sqrt(constant+slope*level)*rng.NormFloat64()
		}
	}
	for c, n := range measureNoise(x, subsample(x, 256), 2) {
		for _, level := range []float64{20, 200} {
			if ratio := (n.constant + n.photon*(100+level-n.dark)) / (constant + slope*level); ratio < 0.75 || ratio > 1.4 {
				t.Errorf("channel %d at level %g: %.2f times the true variance", c, level, ratio)
			}
		}
	}
}

func TestBinsAreMeansOfTheSoundSamples(t *testing.T) {
	const width, height, level = 37, 18, 3
	x := synth.Fill(2, width*height, synth.Rand(3).Float64)
	x[1][width+5] = math.NaN()
	for i := range 5 {
		x[0][2*width+8+i%4+i/4*width] = math.Inf(1)
	}
	f := flaws{ceilings: []float64{math.Inf(1), math.Inf(1)}}
	top := 0
	for _, means := range newLayout(x, width).means(level, 0, f.find) {
		for i, got := range means[0] {
			sum, sound := 0.0, 0.0
			for k := range 8 {
				if at := (top+k/4)*width + 4*i + k%4; kernel.Finite(x.Column(at)) {
					sum, sound = sum+x[0][at], sound+1
				}
			}
			if math.IsNaN(got) != (sound < 4) || math.Abs(got-sum/sound) > 1e-12 {
				t.Errorf("the bin at row %d, column %d is %g, from %g samples that sum to %g", top, 4*i, got, sound, sum)
			}
		}
		top += 2
	}
	if top != height {
		t.Errorf("the bins cover %d rows", top)
	}
}

func TestABlackSurroundOfAnySizeIsLeftOut(t *testing.T) {
	const side, limit, surround = 100, 1.3, 0.4
	rng, x := samples.Rand(1), samples.NewMatrix(3, side*side)
	for at := range x[0] {
		amount := math.Sin(float64(at%side)/9) * math.Sin(float64(at/side)/7)
		for c, row := range x {
			row[at] = amount*amount*float64(c+1)/4 + 0.01*rng.NormFloat64()
			if at%side < surround*side {
				row[at] = 2 + 0.3*rng.Float64()
			}
		}
	}
	s, err := New(Input{Samples: x, Width: side, Offset: make([]float64, 3), Limits: []float64{limit, limit, limit}}, rng)
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(s.Saturated-surround) > 0.05 {
		t.Errorf("%.2f of the pixels were left out", s.Saturated)
	}
}
