//go:build js && wasm

package main

import (
	"unsafe"

	"unblend/algo/samples"
	"unblend/algo/separate"
)

// The samples stay in the worker's typed arrays, in their own type. These functions of web/lib/worker/exchange.ts copy a
// run of them to or from Go's memory. They are imports, not syscall/js calls, because one is made for every
// channel of every block.

// numberType is what the numbers at an address are. It is an index of the views in exchange.ts.
type numberType int32

const (
	asFloat64 numberType = iota
	asFloat32
	asUint16
)

//go:wasmimport unblend read
func hostRead(input, channel, start int32, as numberType, dst unsafe.Pointer, count int32)

//go:wasmimport unblend readMask
func hostReadMask(input int32, within bool, dst unsafe.Pointer)

//go:wasmimport unblend allocate
func hostAllocate(channels, count int32, inPlace bool) (output int32)

//go:wasmimport unblend write
func hostWrite(output, channel, start int32, src unsafe.Pointer, count int32)

// input describes one Signals of a call, and reads its samples.
type input struct {
	Channels    int            `json:"channels"`
	Count       int            `json:"count"`
	Shape       []int          `json:"shape"`
	Image       bool           `json:"image"`
	Names       []string       `json:"names"`
	FullScale   float64        `json:"fullScale"`
	SampleRate  float64        `json:"sampleRate"`
	Axes        []samples.Axis `json:"axes"`
	ChannelAxis *samples.Axis  `json:"channelAxis"`
	File        *samples.File  `json:"file"`
	// Masked and Within say which masks there are: of missing samples, and of those to fit on.
	Masked bool `json:"masked"`
	Within bool `json:"within"`
	// IsPiece and IsSingle are as in samples.Data.
	IsPiece  bool `json:"isPiece"`
	IsSingle bool `json:"isSingle"`
	// Digest is a hash of the samples, their types and the masks. It is empty unless the cache is wanted.
	Digest string `json:"digest"`

	index int32
}

func (in input) Dims() (channels, count int) { return in.Channels, in.Count }

func (in input) Read(channel, start int, dst []float64) {
	hostRead(in.index, int32(channel), int32(start), asFloat64, unsafe.Pointer(unsafe.SliceData(dst)), int32(len(dst)))
}

func (in input) ReadSingle(channel, start int, dst []float32) {
	hostRead(in.index, int32(channel), int32(start), asFloat32, unsafe.Pointer(unsafe.SliceData(dst)), int32(len(dst)))
}

func (in input) ReadLevels(channel, start int, dst []uint16) {
	hostRead(in.index, int32(channel), int32(start), asUint16, unsafe.Pointer(unsafe.SliceData(dst)), int32(len(dst)))
}

// data returns the input with its missing samples as NaN.
func (in input) data() separate.Data {
	d := separate.Data{
		Samples: in, Shape: in.Shape, Image: in.Image, Names: in.Names,
		Axes: in.Axes, ChannelAxis: in.ChannelAxis, File: in.File, FullScale: in.FullScale, SampleRate: in.SampleRate,
		IsPiece: in.IsPiece, IsSingle: in.IsSingle,
	}
	if in.Masked {
		d.Samples = samples.Masked(in, in.mask(false))
	}
	if in.Within {
		d.Within = in.mask(true)
	}
	return d
}

func (in input) mask(within bool) []uint8 {
	mask := make([]uint8, in.Count)
	hostReadMask(in.index, within, unsafe.Pointer(unsafe.SliceData(mask)))
	return mask
}

// output is a set of channels that goes back with the reply. It is Float64 if the first input is, else Float32.
type output int32

func newOutput(channels, count int) output {
	return output(hostAllocate(int32(channels), int32(count), false))
}

// overwritingOutput may reuse the first input's arrays, which saves allocating as much again.
func overwritingOutput(channels, count int) output {
	return output(hostAllocate(int32(channels), int32(count), true))
}

func (out output) Write(channel, start int, src []float64) {
	hostWrite(int32(out), int32(channel), int32(start), unsafe.Pointer(unsafe.SliceData(src)), int32(len(src)))
}

// send returns m as the call's next output.
func send(m samples.Matrix) {
	out := newOutput(m.Dims())
	for channel, row := range m {
		out.Write(channel, 0, row)
	}
}
