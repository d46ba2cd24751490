package ica

import (
	"math/rand/v2"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

const (
	// A recording is fitted whole if it has up to wholeValues, or up to wholePerEntry samples for each entry of the
	// unmixing matrix, the usual advice for EEG. No fit holds more than mostValues in memory.
	wholeValues, wholePerEntry, mostValues = 1 << 20, 32, 1 << 22
	// Of a longer one a fit holds this share of that, which is near enough for one step over all the samples to finish it.
	heldShare = 0.25
	// From so many channels on, mostValues cuts the samples for each entry short, and a fit holds half.
	manyChannels = 45
	// A long recording is read in runs of so many neighbouring samples. The high-pass filter loses an eighth of each.
	runLen = 2048
)

// selection is the samples of a recording that a fit holds in memory, in their order, and none missing.
type selection struct {
	x samples.Matrix
	// lengths are those of the runs that were read in one piece.
	lengths []int
	// isPart says that the recording has more runs than these, which begin at starts.
	isPart bool
	starts []int
}

// selectRuns returns a copy of all of x, or of runs from all over it if it is long.
func selectRuns(x samples.Reader, rng *rand.Rand) selection {
	channels, count := x.Dims()
	whole := max(min(max(wholeValues/channels, wholePerEntry*channels*channels), mostValues/channels), 2*runLen)
	limit := max(int(heldShare*float64(whole)), 2*runLen)
	if channels >= manyChannels {
		limit = max(limit, whole/2)
	}
	if count > whole {
		starts := make([]int, limit/runLen)
		stretch := count / len(starts)
		for k := range starts {
			starts[k] = k*stretch + rng.IntN(stretch-runLen+1)
		}
		// Where most samples are missing, as outside a small region, the runs hold too few of the others.
		s := readRuns(x, starts)
		if len(s.x[0]) > limit/4 {
			return s
		}
	}
	all := samples.Subsample(x, whole, rng)
	return selection{x: all, lengths: []int{len(all[0])}}
}

// readRuns returns the runs of x that begin at starts.
func readRuns(x samples.Reader, starts []int) selection {
	channels, count := x.Dims()
	s, filled := selection{x: samples.NewMatrix(channels, len(starts)*runLen), isPart: true, starts: starts}, 0
	for _, start := range starts {
		run := s.x.Slice(filled, filled+min(runLen, count-start))
		samples.ReadBlock(x, start, run)
		length := len(samples.Present(run)[0])
		s.lengths, filled = append(s.lengths, length), filled+length
	}
	s.x = s.x.Slice(0, filled)
	return s
}

// withoutDrift returns a centred copy of the samples with each run high-pass filtered.
func (s selection) withoutDrift() samples.Matrix {
	parts, start := make([]samples.Matrix, len(s.lengths)), 0
	for i, length := range s.lengths {
		parts[i] = highPass(s.x.Slice(start, start+length))
		start += length
	}
	filtered := concatenate(parts)
	linalg.Centre(filtered)
	return filtered
}

// halfStretches is how many stretches make a part of a recording, so that it sees every phase of one that changes.
const halfStretches = 4

// half returns a copy of up to limit samples from the first (0) or second (1) of two sets of stretches, which take turns in x.
func half(x samples.Matrix, which, limit int) samples.Matrix {
	count := len(x[0])
	parts := make([]samples.Matrix, halfStretches)
	for k := range parts {
		start := (2*k + which) * count / (2 * halfStretches)
		parts[k] = x.Slice(start, start+min(count/2, limit)/halfStretches)
	}
	return concatenate(parts)
}

// stretches returns x, or a half of it if it has more than limit samples.
func stretches(x samples.Matrix, limit int) samples.Matrix {
	if len(x[0]) <= limit {
		return x
	}
	return half(x, 0, limit)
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
