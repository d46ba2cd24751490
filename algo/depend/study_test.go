package depend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/depend"
	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

// studyDraws is 2,000, unless UNBLEND_STUDY names another number.
func studyDraws(t *testing.T) int {
	t.Helper()
	testkit.Study(t)
	if draws, _ := strconv.Atoi(os.Getenv("UNBLEND_STUDY")); draws > 1 {
		return draws
	}
	return 2000
}

// checkShare fails unless happens is true in a share of its seeded draws from low to high.
func checkShare(t *testing.T, draws int, low, high float64, happens func(rng *rand.Rand) bool) {
	t.Helper()
	count := 0
	for seed := range uint64(draws) {
		if happens(synth.Rand(seed)) {
			count++
		}
	}
	share := float64(count) / float64(draws)
	t.Logf("%s: %.1f%% of %d", t.Name(), 100*share, draws)
	if share < low || share > high {
		t.Errorf("want %g to %g%%", 100*low, 100*high)
	}
}

func rejects(t *testing.T, y samples.Matrix, shape []int, o depend.TestOptions, rng *rand.Rand) bool {
	t.Helper()
	o.Seed = rng.Uint32()
	return verdictOf(t, y, shape, o).PValue <= 0.05
}

func TestStudyLevel(t *testing.T) {
	draws := studyDraws(t)
	for _, k := range kernels {
		for _, variables := range []int{2, 3, 5} {
			for _, count := range []int{50, 200, 1000, 10_000, 100_000} {
				t.Run(fmt.Sprintf("%s/K=%d/N=%d", k, variables, count), func(t *testing.T) {
					checkShare(t, draws, 0.035, 0.065, func(rng *rand.Rand) bool {
						return rejects(t, normal.sample(variables, count, 0, rng), nil, depend.TestOptions{Kernel: k}, rng)
					})
				})
			}
		}
	}
}

func TestStudyLevelAcrossLaws(t *testing.T) {
	draws := studyDraws(t)
	for _, l := range laws[1:] {
		for _, size := range [][2]int{{2, 300}, {2, 2000}, {5, 300}} {
			t.Run(fmt.Sprintf("%s/K=%d/N=%d", l.name, size[0], size[1]), func(t *testing.T) {
				checkShare(t, draws, 0.035, 0.065, func(rng *rand.Rand) bool {
					return rejects(t, l.sample(size[0], size[1], 0, rng), nil, depend.TestOptions{}, rng)
				})
			})
		}
	}
}

// smooth returns normal noise of unit variance, blurred along every axis of shape by a Gaussian of deviation sigma.
func smooth(shape []int, sigma float64, rng *rand.Rand) []float64 {
	radius := int(3 * sigma)
	weights, energy, size := make([]float64, 2*radius+1), 0.0, 1
	for i := range weights {
		weights[i] = math.Exp(-float64((i-radius)*(i-radius)) / (2 * sigma * sigma))
		energy += weights[i] * weights[i]
	}
	for _, length := range shape {
		size *= length + 2*radius
	}
	values := synth.Fill(1, size, rng.NormFloat64)[0]
	for axis := range shape {
		// Each turn blurs the last axis and makes it the first.
		length := shape[len(shape)-1-axis]
		lines := len(values) / (length + 2*radius)
		blurred := make([]float64, lines*length)
		for line := range lines {
			for i := range length {
				blurred[i*lines+line] = floats.Dot(weights, values[line*(length+2*radius)+i:][:len(weights)]) / math.Sqrt(energy)
			}
		}
		values = blurred
	}
	return values
}

// series returns a walk in which each sample keeps the share memory of the last.
func series(count int, memory float64, rng *rand.Rand) []float64 {
	last := 0.0
	return synth.Fill(1, count, func() float64 {
		last = memory*last + rng.NormFloat64()
		return last
	})[0]
}

// A texture draws one variable whose neighbours are alike.
type texture struct {
	name  string
	shape []int
	draw  func(rng *rand.Rand) []float64
}

func image(side int, sigma float64) texture {
	shape := []int{side, side}
	return texture{fmt.Sprintf("image %d blur %g", side, sigma), shape, func(rng *rand.Rand) []float64 { return smooth(shape, sigma, rng) }}
}

func walk(count int, memory float64) texture {
	return texture{fmt.Sprintf("series %d memory %g", count, memory), nil, func(rng *rand.Rand) []float64 { return series(count, memory, rng) }}
}

// changed is x with change applied to each value.
func (x texture) changed(name string, change func(i int, v float64, rng *rand.Rand) float64) texture {
	return texture{x.name + " " + name, x.shape, func(rng *rand.Rand) []float64 {
		values := x.draw(rng)
		for i, v := range values {
			values[i] = change(i, v, rng)
		}
		return values
	}}
}

// masked is an image of side 64 with a ring left, less some scattered samples.
func (x texture) masked() texture {
	return x.changed("masked", func(i int, v float64, _ *rand.Rand) float64 {
		if r := math.Hypot(float64(i/64-32), float64(i%64-32)); r > 28 || r < 10 || i%7 == 0 {
			return math.NaN()
		}
		return v
	})
}

func (x texture) sample(variables int, rng *rand.Rand) (y samples.Matrix) {
	for range variables {
		y = append(y, x.draw(rng))
	}
	return y
}

var textures = []texture{
	image(64, 0.6), image(64, 2), image(64, 8), image(64, 24), image(128, 4), image(300, 12),
	image(128, 8).changed("in noise", func(_ int, v float64, rng *rand.Rand) float64 { return v + 4*rng.NormFloat64() }),
	image(64, 3).changed("spots", func(_ int, v float64, _ *rand.Rand) float64 { return math.Exp(1.5 * v) }),
	image(64, 3).masked(),
	walk(100, 0.5), walk(100, 0.9), walk(1000, 0.25), walk(1000, 0.95), walk(1000, -0.8), walk(1000, 1), walk(200_000, 0.5),
	walk(2000, 0.98).changed("as loudness", func(_ int, v float64, rng *rand.Rand) float64 { return math.Exp(v/10) * rng.NormFloat64() }),
}

func TestStudyNeighbours(t *testing.T) {
	draws := studyDraws(t)
	for _, x := range textures {
		t.Run(x.name, func(t *testing.T) {
			checkShare(t, draws, 0, 0.1, func(rng *rand.Rand) bool {
				return rejects(t, x.sample(2, rng), x.shape, depend.TestOptions{Permutations: 99}, rng)
			})
		})
	}
}

// normalQuadratic is Q of normal variables that share the part shared of their variance, with the Gaussian kernel at bandwidth 1.
// Each of its terms is det(I + 2Σ)^−½, where Σ is the covariance of the gaps between two samples.
func normalQuadratic(variables int, shared float64) float64 {
	k := float64(variables)
	term := func(off float64) float64 { return 1 / math.Sqrt(math.Pow(5-2*off, k-1)*(5+2*(k-1)*off)) }
	return (term(2*shared) + term(0) - 2*term(shared)) / 2
}

func covers(t *testing.T, y samples.Matrix, shape []int, o depend.Options, truth float64) bool {
	t.Helper()
	interval := measureOf(t, y, shape, o).Interval
	return interval[0] <= truth && truth <= interval[1]
}

func TestStudyCoverage(t *testing.T) {
	draws := studyDraws(t)
	for _, k := range kernels {
		for _, l := range laws[:3] {
			for _, variables := range []int{2, 3, 5} {
				o := depend.Options{Kernel: k}
				truth := measureOf(t, l.sample(variables, 3_000_000, 0.7, synth.Rand(1<<40)), nil, o).Value
				for _, count := range []int{500, 5000} {
					t.Run(fmt.Sprintf("%s/%s/K=%d/N=%d", k, l.name, variables, count), func(t *testing.T) {
						checkShare(t, draws, 0.92, 0.98, func(rng *rand.Rand) bool { return covers(t, l.sample(variables, count, 0.7, rng), nil, o, truth) })
					})
				}
			}
		}
	}
}

// correlated mixes two independent normal variables so that they share the part shared of their variance.
func correlated(y samples.Matrix, shared float64) samples.Matrix {
	floats.Scale(math.Sqrt(1-shared*shared), y[1])
	floats.AddScaled(y[1], shared, y[0])
	return y
}

func TestStudyCoverageWithNeighbours(t *testing.T) {
	draws := studyDraws(t)
	for _, x := range []texture{image(128, 2), image(128, 4), walk(5000, 0.9), walk(200_000, 0.5)} {
		t.Run(x.name, func(t *testing.T) {
			checkShare(t, draws, 0.92, 0.98, func(rng *rand.Rand) bool {
				return covers(t, correlated(x.sample(2, rng), 0.7), x.shape, depend.Options{}, normalQuadratic(2, 0.7))
			})
		})
	}
}

func TestStudyTrends(t *testing.T) {
	draws := studyDraws(t)
	for _, count := range []int{100, 500, 2000} {
		for _, other := range []texture{walk(count, 1), walk(count, 0.9), walk(count, 0.5)} {
			for place := range 2 {
				t.Run(fmt.Sprintf("%s as channel %d", other.name, place+1), func(t *testing.T) {
					checkShare(t, draws, 0, 0.1, func(rng *rand.Rand) bool {
						y := samples.Matrix{rising(count, rng), rising(count, rng)}
						y[place] = other.draw(rng)
						return rejects(t, y, nil, depend.TestOptions{Permutations: 99}, rng)
					})
				})
			}
		}
	}
}
