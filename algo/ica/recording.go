package ica

import (
	"math/rand/v2"

	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/survey"
)

const (
	// A recording of up to wholeValues is fitted whole. Of a longer one, a fit holds usualValues in memory, which is near enough
	// for one step over all the samples to finish it. With many channels it holds samplesPerEntry for each entry of the
	// unmixing matrix, the usual advice for EEG, but never more than mostValues.
	wholeValues, usualValues, mostValues = 1 << 20, 1 << 18, 1 << 22
	samplesPerEntry                      = 32
	// A long recording is read in runs of so many neighbouring samples. The high-pass filter loses an eighth of each.
	runLen = 2048
)

// recording is the samples that a fit works on, in their order, centred, and with none missing.
type recording struct {
	// raw is as recorded. filtered is the same until filter takes out its drift, and then it is a little shorter.
	raw, filtered samples.Matrix
	// mean has one entry a channel.
	mean []float64
	// runs are the lengths of the stretches of raw that were read in one piece.
	runs []int
}

// newRecording centres x in place.
func newRecording(x samples.Matrix, runs []int) recording {
	return recording{raw: x, filtered: x, mean: linalg.Centre(x), runs: runs}
}

// withSpikesShrunk is newRecording for x with its spikes shrunk. It leaves x as it is.
func withSpikesShrunk(x samples.Matrix, runs []int) (r recording, spiked bool) {
	found := survey.FindSpikes(x)
	return newRecording(found.Shrunk(x), runs), len(found) > 0
}

// filter takes the drift out of each run.
func (r *recording) filter() {
	parts, start := make([]samples.Matrix, len(r.runs)), 0
	for i, length := range r.runs {
		parts[i] = highPass(r.raw.Slice(start, start+length))
		start += length
	}
	r.filtered = concatenate(parts)
	linalg.Centre(r.filtered)
}

// selection is the samples of a recording that a fit holds in memory, none missing.
type selection struct {
	x samples.Matrix
	// runs are the lengths of the stretches that were read in one piece.
	runs []int
	// isPart says that the recording has more runs than these.
	isPart bool
}

// selectRuns returns all of x, or runs from all over it if it is long.
func selectRuns(x samples.Reader, rng *rand.Rand) selection {
	channels, count := x.Dims()
	limit := max(min(max(usualValues/channels, samplesPerEntry*channels*channels), mostValues/channels), 2*runLen)
	whole := max(limit, wholeValues/channels)
	if count > whole {
		starts := make([]int, limit/runLen)
		stretch := count / len(starts)
		for k := range starts {
			starts[k] = k*stretch + rng.IntN(stretch-runLen+1)
		}
		// Where most samples are missing, as outside a small region, the runs hold too few of the others.
		if s := (selection{isPart: true}).withRuns(x, starts); len(s.x[0]) > limit/4 {
			return s
		}
	}
	all := samples.Subsample(x, whole, rng)
	return selection{x: all, runs: []int{len(all[0])}}
}

// withRuns returns s followed by the runs of x that begin at starts.
func (s selection) withRuns(x samples.Reader, starts []int) selection {
	channels, count := x.Dims()
	var parts []samples.Matrix
	if s.x != nil {
		parts = append(parts, s.x)
	}
	for _, start := range starts {
		run := samples.NewMatrix(channels, min(runLen, count-start))
		samples.ReadBlock(x, start, run)
		run = samples.Present(run)
		parts, s.runs = append(parts, run), append(s.runs, len(run[0]))
	}
	s.x = concatenate(parts)
	return s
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
