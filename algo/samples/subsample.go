package samples

import (
	"math"
	"math/rand/v2"

	"unblend/algo/internal/kernel"
)

// Rand returns the generator that a seed stands for throughout Unblend. The second word is "unblend" in ASCII.
func Rand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x756e626c656e64)) }

// Present moves the samples of m that are not missing to its front, in order, and returns them.
func Present(m Matrix) Matrix {
	var incomplete Matrix
	for _, row := range m {
		if !kernel.Finite(row) {
			incomplete = append(incomplete, row)
		}
	}
	if incomplete == nil {
		return m
	}
	kept := 0
samples:
	for t := range m[0] {
		for _, row := range incomplete {
			if !(math.Abs(row[t]) <= math.MaxFloat64) {
				continue samples
			}
		}
		for _, row := range m {
			row[kept] = row[t]
		}
		kept++
	}
	return m.Slice(0, kept)
}

// Subsample returns a copy of up to limit samples of r, none missing, in their order: all of them if
// they fit, and otherwise one at random from each of limit equal stretches. It reads all of r.
func Subsample(r Reader, limit int, rng *rand.Rand) Matrix {
	channels, count := r.Dims()
	if count <= limit {
		return Present(ReadAll(r))
	}
	subsample := NewMatrix(channels, limit)
	taken, present := fillSubsample(r, count, subsample, rng)
	// If over a tenth are missing, the first pass has left the subsample short.
	if present < count*9/10 {
		taken, _ = fillSubsample(r, present, subsample, rng)
	}
	return subsample.Slice(0, taken)
}

// fillSubsample fills dst with samples spread over the first expected that are present in r.
// It returns how many it took, and how many are present in all.
func fillSubsample(r Reader, expected int, dst Matrix, rng *rand.Rand) (taken, present int) {
	limit := min(len(dst[0]), expected)
	place := func(i int) int {
		if i >= limit {
			return math.MaxInt
		}
		from, to := i*expected/limit, (i+1)*expected/limit
		return from + rng.IntN(to-from)
	}
	next := place(0)
	var places []int
	for _, block := range Blocks(r) {
		block = Present(block)
		places = places[:0]
		for ; next < present+len(block[0]); next = place(taken + len(places)) {
			places = append(places, next-present)
		}
		for c, row := range block {
			out := dst[c][taken:]
			for i, t := range places {
				out[i] = row[t]
			}
		}
		taken += len(places)
		present += len(block[0])
	}
	return taken, present
}

// RunLen is the length of the runs of neighbouring samples that SubsampleRuns takes.
const RunLen = 32

// SubsampleRuns returns a copy of up to limit samples of r, missing ones included, in short runs spread over it.
// Unlike Subsample it reads no more than it returns, and neighbours in a run are not independent draws.
func SubsampleRuns(r Reader, limit int, rng *rand.Rand) Matrix {
	channels, count := r.Dims()
	if count <= limit {
		return ReadAll(r)
	}
	length := min(RunLen, limit)
	runs := limit / length
	stretch := count / runs
	subsample := NewMatrix(channels, runs*length)
	for run := range runs {
		start := run*stretch + rng.IntN(stretch-length+1)
		for c, row := range subsample {
			r.Read(c, start, row[run*length:(run+1)*length])
		}
	}
	return subsample
}

// EvenSubsample returns a copy of up to limit evenly spaced samples of m.
func EvenSubsample(m Matrix, limit int) Matrix {
	places := make([]int, min(len(m[0]), limit))
	for i := range places {
		places[i] = i * len(m[0]) / len(places)
	}
	return m.Gather(places)
}
