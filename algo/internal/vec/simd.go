//go:build wasm && goexperiment.simd

package vec

import "simd/archsimd"

type (
	// F64 is two float64 lanes.
	F64 = archsimd.Float64x2
	// U64 is two lanes of raw bits.
	U64 = archsimd.Uint64x2
	// Mask is the result of comparing two vectors.
	Mask = archsimd.Mask64x2
)

// Load reads a vector from memory.
func Load(p *[2]float64) F64 { return archsimd.LoadFloat64x2Array(p) }

// Splat puts x in both lanes.
func Splat(x float64) F64 { return archsimd.BroadcastFloat64x2(x) }

// SplatBits puts x in both lanes.
func SplatBits(x uint64) U64 { return archsimd.BroadcastUint64x2(x) }

// Bits returns all ones where m holds and zero elsewhere.
func Bits(m Mask) U64 { return m.ToInt64x2().ToBits() }

// Select returns x where m holds and y elsewhere.
func Select(m Mask, x, y F64) F64 { return x.ToBits().BitSelect(y.ToBits(), Bits(m)).BitsToFloat64() }
