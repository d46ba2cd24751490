package estimator

import (
	"math"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

const (
	// offsetBatch is the number of offsets that are summed between two checks of the error.
	offsetBatch = 32
	// pairBudget is the number of pairs at which a sum stops, however large its error. That takes a few seconds.
	pairBudget = 1 << 28
	// budgetedVariables is the most variables that get the whole budget. More get fewer pairs, in the same time.
	budgetedVariables = 6
	// If any sample is an outlier, the farthest are summed apart: this share of all, but no more than maxOutliers.
	outlierShare = 1. / 16
	maxOutliers  = 1 << 11
	// outlierPairBudget is the most pairs of an outlier and an ordinary sample that are summed.
	outlierPairBudget = pairBudget / 4
)

// sampled returns Q̂ from as many pairs as bring its standard error within the share tolerance, and that error.
// The samples must be in random order.
func (q *PairQuadratic) sampled(tolerance float64) (value, standardError float64) {
	bulk, outlying := q.withoutOutliers()
	count, pairs := float64(bulk.count), float64(q.count)*float64(q.count)
	known := (count+outlying)/pairs + q.marginalTerms()
	// An offset of half a turn has half the pairs.
	all, share := (count-1)/2, count*(count-1)/pairs
	budget := pairBudget * min(1, PairWork(budgetedVariables)/PairWork(len(q.u)))
	var sum, squares float64
	for from := 1; ; from += offsetBatch {
		to := min(from+offsetBatch, bulk.offsets()+1)
		var means [offsetBatch]float64
		bulk.turn(bulk.u, from, to, func(d, _, _ int, values []float64) { means[d-from] += kernel.Sum(values) / count })
		sum, squares = sum+kernel.Sum(means[:]), squares+kernel.Dot(means[:], means[:])
		done := min(float64(to-1), all)
		offDiagonal := sum / done
		value = (known + share*offDiagonal) / 2
		if done == all {
			return value, 0
		}
		standardError = math.Sqrt(max(squares/done-offDiagonal*offDiagonal, 0)/done*(1-done/all)) / 2
		// The offsets so far may all have missed a few rare pairs that are close.
		unseen := 2 / (done * count)
		if math.Hypot(standardError, unseen) <= tolerance*value || done*count >= budget {
			return value, standardError
		}
	}
}

// withoutOutliers returns a ring of the ordinary samples, and the sum of the kernel over the pairs that have an outlier.
// Pairs of two outliers can make up most of Q̂, and are too rare to be left to chance.
func (q *PairQuadratic) withoutOutliers() (bulk *ring, outlying float64) {
	if !q.x.hasOutliers() {
		return &q.ring, 0
	}
	distances, origin := make([]float64, q.count), make([]float64, q.count)
	for _, row := range q.x.Z {
		kernel.SubSquaredGaps(distances, row, origin)
	}
	edge := samples.Quantile(distances, min(outlierShare, maxOutliers/float64(q.count)))
	var near, far []int
	for i, negated := range distances {
		if negated < edge {
			far = append(far, i)
		} else {
			near = append(near, i)
		}
	}
	if far == nil {
		return &q.ring, 0
	}
	outliers, own, toBulk := q.x.Z.Gather(far), &ring{}, make([]float64, len(far))
	own.set(q.kernel, q.bandwidth, outliers)
	bulk = &ring{}
	bulk.set(q.kernel, q.bandwidth, q.x.Z.Gather(near))
	bulk.field(toBulk, nil, outliers, nil, min(len(near), outlierPairBudget/len(far)))
	return bulk, own.mean()*float64(len(far)*len(far)) + 2*kernel.Sum(toBulk)*float64(len(near))
}
