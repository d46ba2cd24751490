package vec

import "unsafe"

// Tile32 is four vectors of float32 in memory.
type Tile32 = [4][4]float32

// Tile32Len is the number of values in a Tile32.
const Tile32Len = 16

// Tiles32 views as much of x as fills whole tiles.
func Tiles32(x []float32) []Tile32 {
	return (*(*[]Tile32)(unsafe.Pointer(&x)))[: len(x)/Tile32Len : len(x)/Tile32Len]
}

// Total32 adds the four lanes.
func Total32(v F32) float64 {
	return float64(v.GetElem(0) + v.GetElem(1) + (v.GetElem(2) + v.GetElem(3)))
}

// Fours views as much of x as fills whole vectors of float32.
func Fours(x []float32) [][4]float32 {
	return (*(*[][4]float32)(unsafe.Pointer(&x)))[: len(x)/4 : len(x)/4]
}

// Values32 undoes Fours, for at least one vector.
func Values32(x [][4]float32) []float32 { return unsafe.Slice(&x[0][0], 4*len(x)) }
