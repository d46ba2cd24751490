package synth

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

// Example is a simulated mixture that resembles real data, with its truth.
type Example struct {
	// Mixed is channels × samples, as an instrument would store it, and Sources is sources × samples.
	Mixed, Sources samples.Matrix
	// Mixing is channels × sources.
	Mixing samples.Matrix
	// Shape is how the samples are laid out, slowest axis first.
	Shape []int
}

var examples = map[string]func(*rand.Rand) Example{
	"cells": cells, "stain": stain, "scene": scene, "spectra": spectra,
	"glass": glass, "pictures": pictures, "sounds": sounds, "sensors": sensors,
}

// DrawExample returns the example of that name. It is the same every time.
func DrawExample(name string) (Example, error) {
	draw, ok := examples[name]
	if !ok {
		return Example{}, fault.New(fault.BadOption, "There is no example %q. Use one of %q.", name, slices.Sorted(maps.Keys(examples)))
	}
	return draw(Rand(1)), nil
}

// recorded mixes the sources, and stores what the instrument makes of each mixed value.
func recorded(mixing, sources samples.Matrix, shape []int, instrument func(channel int, value float64) float64) Example {
	mixed := Mix(linalg.Dense(mixing), sources)
	for c, row := range mixed {
		for t, v := range row {
			row[t] = instrument(c, v)
		}
	}
	return Example{mixed, sources, mixing, shape}
}

func noisy(deviation float64, rng *rand.Rand) func(int, float64) float64 {
	return func(_ int, v float64) float64 { return v + deviation*rng.NormFloat64() }
}

func eightBits(v float64) float64 { return math.Round(min(max(v, 0), 255)) }
