// Package vec is a vector of two float64 or four float32 lanes: a SIMD register in WebAssembly, and a plain struct elsewhere.
//
// The plain version lists the methods that kernels may use. It leaves out MulAdd, IfElse and Masked, which are not
// inlined through the alias and so cost ten times as much: write a.Mul(b).Add(c) and Select.
// Min and Max cost several instructions on x86; a comparison and Select are cheaper.
package vec

import "unsafe"

// Pairs views the even-length prefix of x as vectors in memory.
func Pairs(x []float64) [][2]float64 {
	// unsafe.Slice would cost a call in WebAssembly, and push a kernel's other arguments out of registers.
	return (*(*[][2]float64)(unsafe.Pointer(&x)))[: len(x)/2 : len(x)/2]
}

// Tile is four vectors in memory. Indexing it by constants needs no bounds check.
type Tile = [4][2]float64

// TileLen is the number of values in a Tile.
const TileLen = 8

// Tiles views as much of x as fills whole tiles.
func Tiles(x []float64) []Tile {
	return (*(*[]Tile)(unsafe.Pointer(&x)))[: len(x)/TileLen : len(x)/TileLen]
}

// LevelTiles views as much of x as has TileLen values for each tile.
func LevelTiles(x []uint16) [][TileLen]uint16 {
	return (*(*[][TileLen]uint16)(unsafe.Pointer(&x)))[: len(x)/TileLen : len(x)/TileLen]
}

// Total adds the two lanes.
func Total(v F64) float64 { return v.GetElem(0) + v.GetElem(1) }

// Quad is two vectors in memory, for kernels that read too many rows to keep a Tile's addresses in registers.
type Quad = [2][2]float64

// Quads views as much of x as fills whole quads.
func Quads(x []float64) []Quad { return (*(*[]Quad)(unsafe.Pointer(&x)))[: len(x)/4 : len(x)/4] }
