package edges

import (
	"iter"
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/nonneg"
	"unblend/algo/samples"
)

// differences holds second differences between neighbouring bins (n × count), measured on the even lines of pixels
// and on the odd ones.
type differences struct{ even, odd samples.Matrix }

// mostDifferences are plenty to place a few sources.
const mostDifferences = 1 << 15

// direction is an axis to take differences along, with the sums of the bins for it.
type direction struct {
	// along is the distance to the next sample on a line, and across that to the next line.
	along, across int
	sums          samples.Matrix
}

// scales yields the differences of project times the data, between bins of side 1, 2, 4 and so on to widestBin.
func scales(p nonneg.Problem, project samples.Matrix) iter.Seq2[int, differences] {
	runs, width := p.Survey.Runs(project, p.Rand)
	// A series has one line, whose even and odd samples serve as two.
	directions := []direction{{2, 1, runs}}
	if width > 0 {
		directions = []direction{{1, width, runs}, {width, 1, samples.ReadAll(runs)}}
	}
	return func(yield func(int, differences) bool) {
		for side := 1; side <= widestBin && yield(side, measure(directions, side)); side *= 2 {
			for _, d := range directions {
				d.addShifted(side * d.along)
				if side > 1 && width > 0 {
					d.addShifted(side * d.across)
				}
			}
		}
	}
}

// addShifted adds to each sum the one that lies shift further on.
func (d direction) addShifted(shift int) {
	for i, row := range d.sums {
		shift := min(shift, len(row))
		d.sums[i] = row[:len(row)-shift]
		kernel.AddScaled(d.sums[i], row[shift:], 1)
	}
}

// measure returns differences from all over the sums and in order, taking the directions in turn.
func measure(directions []direction, side int) differences {
	n, room := len(directions[0].sums), math.MaxInt
	for _, d := range directions {
		room = min(room, max(len(d.sums[0])-2*side*d.along-d.across, 0))
	}
	both := samples.NewMatrix(2*n, min(mostDifferences, room*len(directions)))
	for i := range n {
		for t := range both[i] {
			d := &directions[t%len(directions)]
			x, step := d.sums[i][t*room/len(both[i]):], side*d.along
			both[i][t] = x[0] - 2*x[step] + x[2*step]
			both[n+i][t] = x[d.across] - 2*x[step+d.across] + x[2*step+d.across]
		}
	}
	both = samples.Present(both)
	return differences{both[:n], both[n:]}
}

func (d differences) len() int { return len(d.even[0]) }

func (d differences) where(keep func(t, count int) bool) differences {
	kept := func(t int) bool { return keep(t, d.len()) }
	return differences{d.even.Where(kept), d.odd.Where(kept)}
}

func (d differences) times(unmixing samples.Matrix) differences {
	return differences{linalg.Product(unmixing, d.even), linalg.Product(unmixing, d.odd)}
}

// noiseShare returns the greatest share of any source's power that the two measurements do not have in common.
func (d differences) noiseShare(unmixing samples.Matrix) (share float64) {
	d = d.times(unmixing)
	for j, even := range d.even {
		share = max(share, 1-kernel.Dot(even, d.odd[j])/kernel.Dot(even, even))
	}
	return share
}

// sharing returns the greatest correlation between the sizes of two sources' differences.
func (d differences) sharing(unmixing samples.Matrix) (most float64) {
	d = d.times(unmixing)
	for _, sizes := range []samples.Matrix{d.even, d.odd} {
		for _, row := range sizes {
			for t, v := range row {
				row[t] = math.Abs(v)
			}
			linalg.Centre(samples.Matrix{row})
			linalg.Normalise(row)
		}
	}
	for j, row := range linalg.Cross(d.even, d.odd) {
		for k, correlation := range row {
			if j != k {
				most = max(most, correlation)
			}
		}
	}
	return most
}
