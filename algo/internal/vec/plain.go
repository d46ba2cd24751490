//go:build !(wasm && goexperiment.simd)

package vec

import "math"

type (
	// F64 is two float64 lanes.
	F64 struct{ a, b float64 }
	// U64 is two lanes of raw bits.
	U64 struct{ a, b uint64 }
	// Mask is the result of comparing two vectors.
	Mask struct{ a, b bool }
)

// Load reads a vector from memory.
func Load(p *[2]float64) F64 { return F64{p[0], p[1]} }

// Splat puts x in both lanes.
func Splat(x float64) F64 { return F64{x, x} }

// SplatBits puts x in both lanes.
func SplatBits(x uint64) U64 { return U64{x, x} }

// StoreArray writes x to memory.
func (x F64) StoreArray(p *[2]float64) { p[0], p[1] = x.a, x.b }

// GetElem returns lane 0 or 1.
func (x F64) GetElem(lane uint8) float64 { return pick(lane == 0, x.a, x.b) }

// Add returns x + y.
func (x F64) Add(y F64) F64 { return F64{x.a + y.a, x.b + y.b} }

// Sub returns x - y.
func (x F64) Sub(y F64) F64 { return F64{x.a - y.a, x.b - y.b} }

// Mul returns x * y.
func (x F64) Mul(y F64) F64 { return F64{x.a * y.a, x.b * y.b} }

// Div returns x / y.
func (x F64) Div(y F64) F64 { return F64{x.a / y.a, x.b / y.b} }

// Neg returns -x.
func (x F64) Neg() F64 { return F64{-x.a, -x.b} }

// Abs returns |x|.
func (x F64) Abs() F64 { return F64{math.Abs(x.a), math.Abs(x.b)} }

// Sqrt returns the square root of x.
func (x F64) Sqrt() F64 { return F64{math.Sqrt(x.a), math.Sqrt(x.b)} }

// Less returns x < y.
func (x F64) Less(y F64) Mask { return Mask{x.a < y.a, x.b < y.b} }

// Greater returns x > y.
func (x F64) Greater(y F64) Mask { return Mask{x.a > y.a, x.b > y.b} }

// Bits returns all ones where m holds and zero elsewhere.
func Bits(m Mask) U64 {
	return U64{pick[uint64](m.a, math.MaxUint64, 0), pick[uint64](m.b, math.MaxUint64, 0)}
}

// Select returns x where m holds and y elsewhere.
func Select(m Mask, x, y F64) F64 { return F64{pick(m.a, x.a, y.a), pick(m.b, x.b, y.b)} }

// ToBits returns the IEEE 754 bits of x.
func (x F64) ToBits() U64 { return U64{math.Float64bits(x.a), math.Float64bits(x.b)} }

// BitsToFloat64 undoes ToBits.
func (x U64) BitsToFloat64() F64 { return F64{math.Float64frombits(x.a), math.Float64frombits(x.b)} }

// Add returns x + y.
func (x U64) Add(y U64) U64 { return U64{x.a + y.a, x.b + y.b} }

// Sub returns x - y.
func (x U64) Sub(y U64) U64 { return U64{x.a - y.a, x.b - y.b} }

// Or returns x | y.
func (x U64) Or(y U64) U64 { return U64{x.a | y.a, x.b | y.b} }

// ShiftAllLeft returns x << by.
func (x U64) ShiftAllLeft(by uint64) U64 { return U64{x.a << by, x.b << by} }

// ShiftAllRight returns x >> by.
func (x U64) ShiftAllRight(by uint64) U64 { return U64{x.a >> by, x.b >> by} }

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
