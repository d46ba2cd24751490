//go:build !(wasm && goexperiment.simd)

package vec

import (
	"math"
	"unsafe"
)

type (
	// F32 is four float32 lanes.
	F32 struct{ a, b, c, d float32 }
	// I32 is four int32 lanes.
	I32 struct{ a, b, c, d int32 }
)

// Load32 reads a vector from memory.
func Load32(p *[4]float32) F32 { return F32{p[0], p[1], p[2], p[3]} }

// Splat32 puts x in every lane.
func Splat32(x float32) F32 { return F32{x, x, x, x} }

// SplatInt32 puts x in every lane.
func SplatInt32(x int32) I32 { return I32{x, x, x, x} }

// Lanes32 makes a vector of four values.
func Lanes32(a, b, c, d float32) F32 { return F32{a, b, c, d} }

// Bits32 returns the IEEE 754 bits of x.
func Bits32(x F32) I32 { return *(*I32)(unsafe.Pointer(&x)) }

// FromBits32 undoes Bits32.
func FromBits32(x I32) F32 { return *(*F32)(unsafe.Pointer(&x)) }

// StoreArray writes x to memory.
func (x F32) StoreArray(p *[4]float32) { p[0], p[1], p[2], p[3] = x.a, x.b, x.c, x.d }

// GetElem returns one of the lanes 0 to 3.
func (x F32) GetElem(lane uint8) float32 { return [4]float32{x.a, x.b, x.c, x.d}[lane] }

// StoreArray writes x to memory.
func (x I32) StoreArray(p *[4]int32) { p[0], p[1], p[2], p[3] = x.a, x.b, x.c, x.d }

// Add returns x + y.
func (x F32) Add(y F32) F32 { return F32{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d} }

// Sub returns x - y.
func (x F32) Sub(y F32) F32 { return F32{x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d} }

// Mul returns x * y.
func (x F32) Mul(y F32) F32 { return F32{x.a * y.a, x.b * y.b, x.c * y.c, x.d * y.d} }

// Div returns x / y.
func (x F32) Div(y F32) F32 { return F32{x.a / y.a, x.b / y.b, x.c / y.c, x.d / y.d} }

// Sqrt returns the square root of x.
func (x F32) Sqrt() F32 {
	return F32{float32(math.Sqrt(float64(x.a))), float32(math.Sqrt(float64(x.b))), float32(math.Sqrt(float64(x.c))), float32(math.Sqrt(float64(x.d)))}
}

// Sub returns x - y.
func (x I32) Sub(y I32) I32 { return I32{x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d} }

// And returns x & y.
func (x I32) And(y I32) I32 { return I32{x.a & y.a, x.b & y.b, x.c & y.c, x.d & y.d} }

// Or returns x | y.
func (x I32) Or(y I32) I32 { return I32{x.a | y.a, x.b | y.b, x.c | y.c, x.d | y.d} }

// Xor returns x ^ y.
func (x I32) Xor(y I32) I32 { return I32{x.a ^ y.a, x.b ^ y.b, x.c ^ y.c, x.d ^ y.d} }

// Min returns the lesser of x and y.
func (x I32) Min(y I32) I32 { return I32{min(x.a, y.a), min(x.b, y.b), min(x.c, y.c), min(x.d, y.d)} }

// Max returns the greater of x and y.
func (x I32) Max(y I32) I32 { return I32{max(x.a, y.a), max(x.b, y.b), max(x.c, y.c), max(x.d, y.d)} }

// ConvertToFloat32 returns the numbers x as float32.
func (x I32) ConvertToFloat32() F32 {
	return F32{float32(x.a), float32(x.b), float32(x.c), float32(x.d)}
}
