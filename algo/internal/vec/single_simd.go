//go:build wasm && goexperiment.simd

package vec

import "simd/archsimd"

type (
	// F32 is four float32 lanes.
	F32 = archsimd.Float32x4
	// I32 is four int32 lanes.
	I32 = archsimd.Int32x4
)

// Load32 reads a vector from memory.
func Load32(p *[4]float32) F32 { return archsimd.LoadFloat32x4Array(p) }

// Splat32 puts x in every lane.
func Splat32(x float32) F32 { return archsimd.BroadcastFloat32x4(x) }

// SplatInt32 puts x in every lane.
func SplatInt32(x int32) I32 { return archsimd.BroadcastInt32x4(x) }

// Lanes32 makes a vector of four values.
func Lanes32(a, b, c, d float32) F32 { return Splat32(a).SetElem(1, b).SetElem(2, c).SetElem(3, d) }

// Bits32 returns the IEEE 754 bits of x.
func Bits32(x F32) I32 { return x.ToBits().BitsToInt32() }

// FromBits32 undoes Bits32.
func FromBits32(x I32) F32 { return x.ToBits().BitsToFloat32() }
