package cone

import (
	"math"
	"testing"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func TestLikelihoodHasTheGradientThatItGives(t *testing.T) {
	const n, count = 3, 300
	rng := synth.Rand(1)
	c := &cloud{
		points: synth.Fill(n, count, rng.ExpFloat64), lengths: synth.Fill(1, count, func() float64 { return 1 + rng.Float64() })[0],
		weights: synth.Fill(1, count, func() float64 { return 1. / count })[0], features: synth.Fill(n+2, count, rng.Float64),
		covariances: make(samples.Matrix, n),
	}
	for range n + 2 {
		root := synth.Fill(n, n, func() float64 { return 0.05 * rng.NormFloat64() })
		for i, row := range cross(root, root) {
			c.covariances[i] = append(c.covariances[i], row...)
		}
	}
	for _, c := range []*cloud{c, c.withFreeApex()} {
		d := len(c.points)
		l := newLikelihood(c, &shape{faces: identity(d)[:n]}, stage{blur: 0.05, slack: 0.3})
		x := synth.Fill(1, n*d+n+2, func() float64 { return 0.1 * rng.NormFloat64() })[0]
		gradient, scratch := make([]float64, len(x)), make([]float64, len(x))
		l.cost(x, gradient)
		for i, got := range gradient {
			const h = 1e-6
			x[i] += h
			above := l.cost(x, scratch)
			x[i] -= 2 * h
			want := (above - l.cost(x, scratch)) / (2 * h)
			if x[i] += h; !(math.Abs(got-want) < 1e-3) {
				t.Errorf("in %d coordinates, slope %d is %g, want %g", d, i, got, want)
			}
		}
	}
}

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
	for c, n := range measureNoise(x, present(x, 256), 2) {
		for _, level := range []float64{20, 200} {
			if ratio := (n.constant + n.slope*(100+level-n.dark)) / (constant + slope*level); ratio < 0.75 || ratio > 1.4 {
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
	for means := range newLayout(x, width).means(level, f.find) {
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
