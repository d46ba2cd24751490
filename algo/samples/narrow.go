package samples

import "unblend/algo/internal/kernel"

// LevelReader is a Reader that can give its integers as they are stored. Use it only where Data.FullScale is not 0.
type LevelReader interface {
	// ReadLevels is Read for unsigned integers.
	ReadLevels(channel, start int, dst []uint16)
}

// SingleReader is a Reader that can give float32 without going through float64.
type SingleReader interface {
	// ReadSingle is Read, rounded to float32.
	ReadSingle(channel, start int, dst []float32)
}

// Singles returns r as a SingleReader: r itself, if it is one.
func Singles(r Reader) SingleReader {
	if direct, ok := r.(SingleReader); ok {
		return direct
	}
	return &narrowed{Reader: r}
}

type narrowed struct {
	Reader
	buffer []float64
}

func (n *narrowed) ReadSingle(channel, start int, dst []float32) {
	if len(n.buffer) < len(dst) {
		n.buffer = make([]float64, len(dst))
	}
	values := n.buffer[:len(dst)]
	n.Read(channel, start, values)
	kernel.Narrow(dst, values, 0)
}
