package synth

import (
	"math"
	"math/rand/v2"

	"unblend/algo/samples"
)

// sounds is four seconds of a tune, a drum and a bird, heard by three microphones at 16 kHz.
func sounds(rng *rand.Rand) Example {
	const rate = 16000
	sources := samples.NewMatrix(3, 4*rate)
	semitones := []float64{0, 4, 7, 12, 9, 7, 4, 5, 2, 7, 4, 0}
	for t := range sources[0] {
		seconds := float64(t) / rate
		note, plucked := math.Modf(seconds * 3)
		phase := 2 * math.Pi * 262 * math.Exp2(semitones[int(note)]/12) * seconds
		sources[0][t] = 0.4 * ramp(plucked, 0, 0.02) * ramp(plucked, 1, 0) * (math.Sin(phase) + 0.4*math.Sin(2*phase))
		struck := math.Mod(seconds+0.11, 0.47)
		sources[1][t] = 0.45*math.Exp(-14*struck)*math.Sin(70*math.Sqrt(9*struck)) + 0.1*math.Exp(-30*struck)*rng.NormFloat64()
		chirp := math.Mod(seconds, 0.13)
		sources[2][t] = 0.4 * ramp(math.Sin(5.3*seconds), -0.2, 0.6) * bell(chirp, 0.06, 0.018) * math.Sin(2*math.Pi*chirp*(1900+7000*chirp))
	}
	mixing := samples.Matrix{{0.8, 0.55, 0.4}, {0.5, 0.8, 0.55}, {0.55, 0.35, 0.8}}
	return recorded(mixing, sources, []int{4 * rate}, noisy(0.0003, rng))
}

// sensors is a triangle wave and a sawtooth of wandering pitch, read by one sensor that saturates and one that expands.
func sensors(rng *rand.Rand) Example {
	const count = 8000
	sources := samples.NewMatrix(2, count)
	var triangle, sawtooth float64
	for t := range count {
		triangle, sawtooth = math.Mod(triangle+between(0, 0.035, rng), 1), math.Mod(sawtooth+between(0, 0.08, rng), 1)
		sources[0][t], sources[1][t] = 4*math.Abs(triangle-0.5)-1, 2*sawtooth-1
	}
	return recorded(samples.Matrix{{1, 0.55}, {-0.5, 1}}, sources, []int{count}, func(c int, v float64) float64 {
		if c == 0 {
			return math.Tanh(1.5 * v)
		}
		return 0.3*v + 0.4*v*v*v
	})
}
