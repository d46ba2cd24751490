package samples

// Copy writes all of r to out, block by block.
func Copy(out Writer, r Reader) {
	for start, block := range Blocks(r) {
		for channel, row := range block {
			out.Write(channel, start, row)
		}
	}
}
