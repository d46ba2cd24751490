package ica

import (
	"math/rand/v2"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// A fit holds usualValues in memory, which gives a few sources about −55 dB. With many channels it holds
	// samplesPerEntry for each entry of the unmixing matrix, the usual advice for EEG, but never more than mostValues.
	usualValues, mostValues = 1 << 20, 1 << 22
	samplesPerEntry         = 32
	// A longer input is read in runs of so many neighbouring samples. The high-pass filter loses a sixteenth of each.
	runLen = 4096
)

// recording is the samples that a fit works on, in their order, centred, and with none missing.
type recording struct {
	// raw is as recorded, and filtered has no drift. filtered may be shorter.
	raw, filtered samples.Matrix
	// mean has one entry a channel.
	mean []float64
	// runs are the lengths of the stretches of raw that were read in one piece.
	runs []int
}

// newRecording centres x in place, and filters each of its runs.
func newRecording(x samples.Matrix, runs []int) recording {
	r := recording{raw: x, mean: linalg.Centre(x), runs: runs}
	parts, start := make([]samples.Matrix, len(runs)), 0
	for i, length := range runs {
		parts[i] = highPass(x.Slice(start, start+length))
		start += length
	}
	r.filtered = concatenate(parts)
	linalg.Centre(r.filtered)
	return r
}

// withSpikesShrunk is newRecording for x with its spikes shrunk. If it has any, x is left as it is.
func withSpikesShrunk(x samples.Matrix, runs []int) (r recording, spiked bool) {
	found := findSpikes(x)
	if len(found) > 0 {
		x = found.shrunk(x)
	}
	return newRecording(x, runs), len(found) > 0
}

// readRuns returns the samples of x that are not missing, or runs from all over it if it is too long to hold.
// It returns the lengths of the runs too.
func readRuns(x samples.Reader, rng *rand.Rand) (all samples.Matrix, runs []int) {
	channels, count := x.Dims()
	limit := max(min(max(usualValues/channels, samplesPerEntry*channels*channels), mostValues/channels), runLen)
	if count > limit {
		all = samples.NewMatrix(channels, limit)
		stretch, filled := count/(limit/runLen), 0
		for k := range limit / runLen {
			run := all.Slice(filled, filled+runLen)
			samples.ReadBlock(x, k*stretch+rng.IntN(stretch-runLen+1), run)
			present := len(samples.Present(run)[0])
			runs = append(runs, present)
			filled += present
		}
		// Where most samples are missing, as outside a small region, the runs would hold too few of the others.
		if filled > limit/4 {
			return all.Slice(0, filled), runs
		}
	}
	all = samples.Subsample(x, limit, rng)
	return all, []int{len(all[0])}
}

// concatenate returns the samples of the parts, one after another. It may share their memory.
func concatenate(parts []samples.Matrix) samples.Matrix {
	if len(parts) == 1 {
		return parts[0]
	}
	count := 0
	for _, part := range parts {
		count += len(part[0])
	}
	all, filled := samples.NewMatrix(len(parts[0]), count), 0
	for _, part := range parts {
		samples.ReadBlock(part, 0, all.Slice(filled, filled+len(part[0])))
		filled += len(part[0])
	}
	return all
}
