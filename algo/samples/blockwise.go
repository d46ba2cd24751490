package samples

// Blockwise returns r with every block of its samples passed through change, which works in place on all the channels.
// The last block is kept, so read one run of every channel before the next run.
func Blockwise(r Reader, change func(start int, block Matrix)) Reader {
	return &blockwise{Reader: r, change: change}
}

type blockwise struct {
	Reader
	change func(start int, block Matrix)
	start  int
	block  Matrix
}

func (b *blockwise) Read(channel, start int, dst []float64) {
	if len(dst) == 0 {
		return
	}
	if _, held := b.block.Dims(); start < b.start || start+len(dst) > b.start+held {
		if channels, _ := b.Dims(); held != len(dst) {
			b.block = NewMatrix(channels, len(dst))
		}
		b.start = start
		ReadBlock(b.Reader, start, b.block)
		b.change(start, b.block)
	}
	b.block.Read(channel, start-b.start, dst)
}
