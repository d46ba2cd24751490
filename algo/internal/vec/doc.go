// Package vec is a vector of two float64 lanes: a SIMD register in WebAssembly, and a plain struct elsewhere.
//
// The plain twin lists the methods that kernels may use. Write a.Mul(b).Add(c): MulAdd is not inlined.
// Min and Max cost several instructions on x86; a comparison and IfElse are cheaper.
package vec

import "unsafe"

// Pairs views the even-length prefix of x as vectors in memory.
func Pairs(x []float64) [][2]float64 {
	return unsafe.Slice((*[2]float64)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/2)
}

// Tile is four vectors in memory. Indexing it by constants needs no bounds check.
type Tile = [4][2]float64

// TileLen is the number of values in a Tile.
const TileLen = 8

// Tiles views as much of x as fills whole tiles.
func Tiles(x []float64) []Tile {
	return unsafe.Slice((*Tile)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/TileLen)
}

// Total adds the two lanes.
func Total(v F64) float64 { return v.GetElem(0) + v.GetElem(1) }
