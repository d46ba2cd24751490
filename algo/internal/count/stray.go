package count

import (
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// levelSpikes replaces hot pixels by their neighbours: samples far above those beside them,
// where most bright samples come in company.
func levelSpikes(x samples.Matrix) {
	totals := samples.Totals(x)
	if len(totals) < 256 {
		return
	}
	bright, usual := samples.Quantile(totals, 0.95), samples.Quantile(totals, 0.5)
	lone := 0
	for t := 1; t < len(totals); t++ {
		if totals[t] > bright && totals[t-1] < (usual+bright)/2 {
			lone++
		}
	}
	if lone > len(totals)/40 {
		return
	}
	for t := 1; t < len(totals)-1; t++ {
		if beside := max(totals[t-1], totals[t+1]); totals[t]-beside > max(bright-usual, 2*(beside-usual)) {
			for _, row := range x {
				row[t] = row[t-1]
			}
		}
	}
}

// probes is the most directions off the sources' span that missRare looks along.
const probes = 4

// missRare reads x for a source too rare to be in the survey: a run of neighbours that lie far off the span of
// the k leading components, beside both the noise and their own size.
func (c *components) missRare(x samples.Reader, means []float64, k int) bool {
	tail := len(c.powers) - k
	if tail == 0 {
		return false
	}
	// Each probe is a sum of some of the tail's axes.
	directions := samples.NewMatrix(k+min(tail, probes), len(means))
	for i, axis := range c.axes[:len(c.powers)] {
		kernel.AddScaled(directions[min(i, k+max(i-k, 0)%probes)], axis, 1)
	}
	noise := kernel.Sum(c.powers[k:])
	room := samples.NewMatrix(len(directions), samples.BlockLen(x))
	for _, block := range samples.Blocks(x) {
		along := room.Slice(0, len(block[0]))
		kernel.Mul(along, directions, block)
		for i, row := range along {
			kernel.Affine(row, row, 1, -kernel.Dot(directions[i], means))
		}
		for from := 0; from+samples.RunLen <= len(block[0]); from += samples.RunLen {
			to := from + samples.RunLen
			if off := sharedPower(along[k:], from, to); off > 25*noise && off > sharedPower(along[:k], from, to)/50 &&
				!slices.ContainsFunc(block, func(row []float64) bool { return isClipped(row[from:to]) }) {
				return true
			}
		}
	}
	return false
}

// sharedPower is the power of the rows that neighbours have in common, which leaves out noise and hot pixels.
func sharedPower(rows samples.Matrix, from, to int) float64 {
	sum := 0.0
	for _, row := range rows {
		sum += kernel.Dot(row[from+1:to], row[from:to-1])
	}
	return sum / float64(to-from-1)
}

// isClipped reports whether a run of noisy values has a flat top that stands well above its bottom.
func isClipped(run []float64) bool {
	low, high := kernel.Range(run)
	top := slices.Index(run, high)
	return top+1 < len(run) && run[top+1] == high && (high > low+16 || high == low && high != 0)
}
