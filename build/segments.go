package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// The parts of WebAssembly's binary format that shrinkData reads.
const (
	headerLen   = 8
	dataSection = 11
	i32Const    = 0x41
	end         = 0x0b
)

// shrinkData rewrites a module's data as one segment, without source positions. Go's linker cuts the data at
// every short run of zeros, and the addresses of those tens of thousands of pieces compress far worse
// than the zeros do.
func shrinkData(module []byte) ([]byte, error) {
	out, rest := slices.Clone(module[:headerLen]), bytes.NewBuffer(module[headerLen:])
	for rest.Len() > 0 {
		id := rest.Next(1)[0]
		content := rest.Next(number(rest))
		if id == dataSection {
			var err error
			if content, err = oneSegment(bytes.NewBuffer(content)); err != nil {
				return nil, err
			}
		}
		out = append(binary.AppendUvarint(append(out, id), uint64(len(content))), content...)
	}
	return out, nil
}

// oneSegment returns a data section that fills the memory as the given one does, from address 0.
func oneSegment(section *bytes.Buffer) ([]byte, error) {
	var memory []byte
	for range number(section) {
		opening, address, closing := section.Next(2), number(section), section.Next(1)
		if !bytes.Equal(opening, []byte{0, i32Const}) || !bytes.Equal(closing, []byte{end}) {
			return nil, errors.New("the module's data is not laid out as Go's linker is known to")
		}
		piece := section.Next(number(section))
		memory = append(memory, make([]byte, max(0, address+len(piece)-len(memory)))...)
		copy(memory[address:], piece)
	}
	if err := dropPositions(memory); err != nil {
		return nil, err
	}
	return append(binary.AppendUvarint([]byte{1, 0, i32Const, 0, end}, uint64(len(memory))), memory...), nil
}

// number reads a nonnegative LEB128 integer.
func number(b *bytes.Buffer) int {
	n, _ := binary.ReadUvarint(b)
	return int(n)
}
