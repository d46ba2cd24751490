package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

// These types mirror the runtime's moduledata and _func in the toolchain that moduleEnvironment names.
type (
	sliceHeader struct{ At, Len, Cap uint64 }

	moduleData struct {
		Header                                         uint64
		Names, Units, Files, Tables, Functions, Listed sliceHeader
		_                                              [24]uint64
		FuncData                                       uint64
	}

	function struct {
		Entry, Name, Args, DeferReturn uint32
		StackDepths, Files, Lines      uint32
		TableCount, Unit, FirstLine    uint32
		Kind, Flags, Pad, DataCount    uint8
	}
)

var tableMagic = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

// The places, among a function's tables and among its data, of those that serve only stack traces and
// preemption by signals, which WebAssembly lacks. The garbage collector, defer and recover use the others.
var (
	idleTables = []int{0, 2, 3}
	idleData   = []int{3, 5, 6}
)

// dropPositions zeroes what only stack traces need in a module's memory: names, line numbers and inlining records.
// They are a seventh of the download, and -ldflags=-s leaves them in. The Go tests run with them.
func dropPositions(memory []byte) error {
	order := binary.LittleEndian
	header := bytes.Index(memory, tableMagic)
	opening := order.AppendUint64(order.AppendUint64(nil, uint64(header)), uint64(header+72))
	var module moduleData
	if at := bytes.Index(memory, opening); header < 0 || at < 0 || decode(memory[at:], &module) == 0 ||
		module.FuncData-(module.Functions.At+module.Functions.Len) > 64 {
		return errors.New("the module's function table is not laid out as build/positions.go expects")
	}
	names := memory[module.Names.At:][:module.Names.Len]
	allNames := slices.Clone(names)
	clear(names)
	tables, data := entries{}, entries{}
	for i := range module.Listed.Len - 1 {
		record := memory[module.Functions.At+uint64(order.Uint32(memory[module.Listed.At+8*i+4:])):]
		var f function
		size := decode(record, &f)
		// The runtime knows its own functions by name.
		if name, _, _ := bytes.Cut(allNames[f.Name:], []byte{0}); bytes.HasPrefix(name, []byte("runtime.")) {
			copy(names[f.Name:], name)
		} else {
			f.Name = 0
		}
		tables.note(f.StackDepths, true)
		tables.note(f.Files, false)
		tables.note(f.Lines, false)
		f.Files, f.Lines, f.Unit, f.FirstLine = 0, 0, 0, 0
		if _, err := binary.Encode(record, order, f); err != nil {
			return err
		}
		tables.drop(record[size:], int(f.TableCount), idleTables, 0)
		data.drop(record[size+4*int(f.TableCount):], int(f.DataCount), idleData, ^uint32(0))
	}
	tables.clearUnused(memory[module.Tables.At:])
	data.clearUnused(memory[module.FuncData:])
	clear(memory[module.Units.At:][:4*module.Units.Len])
	return nil
}

// decode returns the number of bytes that value took, or 0.
func decode(from []byte, value any) int {
	size, _ := binary.Decode(from, binary.LittleEndian, value)
	return size
}

// entries says, for each offset at which an entry of a region starts, whether it is still used.
type entries map[uint32]bool

func (e entries) note(offset uint32, used bool) { e[offset] = e[offset] || used }

// drop notes a list of count offsets, and sets those at the idle places to none.
func (e entries) drop(list []byte, count int, idle []int, none uint32) {
	for i := range count {
		if offset := binary.LittleEndian.Uint32(list[4*i:]); offset != none {
			e.note(offset, !slices.Contains(idle, i))
		}
		if slices.Contains(idle, i) {
			binary.LittleEndian.PutUint32(list[4*i:], none)
		}
	}
}

func (e entries) clearUnused(region []byte) {
	starts := slices.Sorted(maps.Keys(e))
	for i, next := range starts[1:] {
		if !e[starts[i]] {
			clear(region[starts[i]:next])
		}
	}
}
