package align

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/internal/testkit"
	"unblend/algo/samples"
)

// Cubic convolution is exact for a quadratic, wherever all of its taps lie within the picture.
func TestAnyRunOfAWarpedQuadraticIsRight(t *testing.T) {
	const width, height = 150, 20
	surface := func(x, y float64) float64 { return x*x/7 + x*y/3 + y*y + 5*x + 3*y }
	x := samples.NewMatrix(1, 2*width*height)
	for i := range x[0] {
		x[0][i] = surface(float64(i%width), float64(i/width%height)) + float64(i/(width*height))
	}
	d := samples.Data{Samples: x, Shape: []int{2, height, width}, Image: true}
	testkit.Check(t, func(t *rapid.T) {
		move := Shift(float64(rapid.IntRange(-20, 20).Draw(t, "right"))/4, float64(rapid.IntRange(-20, 20).Draw(t, "down"))/4)
		turn := float64(rapid.IntRange(-2, 2).Draw(t, "turn")) / 100
		move[1], move[3], move[6] = -turn, turn, turn/100
		start := rapid.IntRange(0, len(x[0])-1).Draw(t, "start")
		run := make([]float64, rapid.IntRange(1, len(x[0])-start).Draw(t, "length"))
		Warp(d, []Transform{move}, false).Read(0, start, run)
		for i, got := range run {
			place := start + i
			u, v := move.At(float64(place%width), float64(place/width%height))
			outside := u < -0.5 || u > width-0.5 || v < -0.5 || v > height-0.5
			inner := u >= 1 && u <= width-2 && v >= 1 && v <= height-2
			if outside != math.IsNaN(got) || inner && math.Abs(got-surface(u, v)-float64(place/(width*height))) > 1e-8 {
				t.Fatalf("sample %d, from (%g, %g), is %g", place, u, v, got)
			}
		}
	})
}

func TestAMissingPixelStaysOnePixel(t *testing.T) {
	const side = 12
	x := samples.NewMatrix(1, side*side)
	for i := range x[0] {
		x[0][i] = float64(i)
	}
	x[0][5*side+5] = math.NaN()
	d := samples.Data{Samples: x, Shape: []int{side, side}, Image: true}
	for i, v := range samples.ReadAll(Warp(d, []Transform{Shift(1.3, -0.6)}, true))[0] {
		if math.IsNaN(v) != (i == 6*side+4) {
			t.Errorf("row %d, column %d is %g", i/side, i%side, v)
		}
	}
}

func TestALevelStretchKeepsItsValueBesideAnEdge(t *testing.T) {
	const side, saturated = 15, 4095
	x := samples.NewMatrix(1, side*side)
	for i := range x[0] {
		if i%side >= 7 && i/side >= 7 {
			x[0][i] = saturated
		}
	}
	turned := Shift(0.4, 0.3)
	turned[1], turned[3] = 0.01, -0.01
	for _, move := range []Transform{Shift(0.4, 0.3), Shift(0, 0.3), Shift(0.4, 0), turned} {
		for i, v := range samples.ReadAll(Warp(samples.Data{Samples: x, Shape: []int{side, side}, Image: true}, []Transform{move}, true))[0] {
			nearest := min(i%side, i/side)
			if nearest >= 7 && v != saturated || nearest < 6 && v != 0 {
				t.Fatalf("under %v, row %d, column %d is %g", move, i/side, i%side, v)
			}
		}
	}
}

// The channels hold the same spots, each drawn at its own shift, under their own noise.
func TestShiftsAreFoundWithinATenthOfAPixel(t *testing.T) {
	const side, spots = 96, 60
	for seed := range uint64(5) {
		rng, x := samples.Rand(seed), samples.NewMatrix(3, side*side)
		shifts := [][2]float64{{}, {2 + 5*rng.Float64(), 14*rng.Float64() - 7}, {-2 - 5*rng.Float64(), 14*rng.Float64() - 7}}
		for range spots {
			u, v := side*rng.Float64(), side*rng.Float64()
			for c, row := range x {
				for i := range row {
					across, down := float64(i%side)-u-shifts[c][0], float64(i/side)-v-shifts[c][1]
					row[i] += math.Exp(-(across*across+down*down)/6) + 0.0002*rng.NormFloat64()
				}
			}
		}
		for c, found := range Shifts(samples.Data{Samples: x, Shape: []int{side, side}, Image: true}, []int{0, 1, 2}, 16, 0.05) {
			if math.Hypot(found[2]-shifts[c][0], found[5]-shifts[c][1]) > 0.1 {
				t.Errorf("seed %d: channel %d lies at %.2f, and was found at (%.2f, %.2f)", seed, c, shifts[c], found[2], found[5])
			}
		}
	}
}

// One dye fills round objects, and the other, with fine texture, lies all around them. Only the leak shows the shift.
func TestTheShiftOfALeakIsFoundBetweenDyesThatAvoidEachOther(t *testing.T) {
	const side, leak = 256, 0.2
	for seed := range uint64(4) {
		rng := samples.Rand(seed)
		x, objects, texture := samples.NewMatrix(2, side*side), make([]float64, side*side), make([]float64, side*side)
		spot := func(picture []float64, radius float64) {
			u, v := side*rng.Float64(), side*rng.Float64()
			for y := max(int(v-3*radius), 0); y < min(int(v+3*radius), side); y++ {
				for column := max(int(u-3*radius), 0); column < min(int(u+3*radius), side); column++ {
					picture[y*side+column] += math.Exp(-math.Pow(math.Hypot(float64(column)-u, float64(y)-v)/radius, 2))
				}
			}
		}
		for range 150 {
			spot(objects, 7)
		}
		for range 3000 {
			spot(texture, 1.5)
		}
		for i, object := range objects {
			x[0][i] = math.Exp(-2*object) * (1 + texture[i]/4)
			x[1][i] = 1 - math.Exp(-2*object) + leak*x[0][i]
		}
		d := samples.Data{Samples: x, Shape: []int{side, side}, Image: true}
		moved := samples.ReadAll(Warp(d, []Transform{Identity, Shift(-2, 3)}, false))
		for _, row := range moved {
			for i := range row {
				row[i] += 0.02 * rng.NormFloat64()
			}
		}
		d.Samples = moved
		if found := Shifts(d, []int{0, 1}, 8, 0.5)[1]; math.Hypot(found[2]-2, found[5]+3) > 0.3 {
			t.Errorf("seed %d: the shift (2, -3) was found as (%.2f, %.2f)", seed, found[2], found[5])
		}
	}
}
