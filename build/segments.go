package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// The parts of WebAssembly's binary format that mergeDataSegments reads.
const (
	headerLen   = 8
	dataSection = 11
	i32Const    = 0x41
	endOpcode   = 0x0b
)

// mergeDataSegments rewrites a module's data as one segment. Go's linker cuts the data at
// every short run of zeros, and the addresses of those tens of thousands of pieces compress far worse
// than the zeros do.
func mergeDataSegments(module []byte) ([]byte, error) {
	out, rest := slices.Clone(module[:headerLen]), bytes.NewBuffer(module[headerLen:])
	for rest.Len() > 0 {
		id := rest.Next(1)[0]
		content := rest.Next(readInteger(rest))
		if id == dataSection {
			var err error
			content, err = oneSegment(bytes.NewBuffer(content))
			if err != nil {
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
	for range readInteger(section) {
		opening, address, closing := section.Next(2), readInteger(section), section.Next(1)
		if !bytes.Equal(opening, []byte{0, i32Const}) || !bytes.Equal(closing, []byte{endOpcode}) {
			return nil, errors.New("the module's data is not laid out as Go's linker is known to")
		}
		piece := section.Next(readInteger(section))
		memory = append(memory, make([]byte, max(0, address+len(piece)-len(memory)))...)
		copy(memory[address:], piece)
	}
	const segmentCount, memoryIndex, address = 1, 0, 0
	header := []byte{segmentCount, memoryIndex, i32Const, address, endOpcode}
	return append(binary.AppendUvarint(header, uint64(len(memory))), memory...), nil
}

// readInteger reads a nonnegative LEB128 integer.
func readInteger(b *bytes.Buffer) int {
	n, _ := binary.ReadUvarint(b)
	return int(n)
}
