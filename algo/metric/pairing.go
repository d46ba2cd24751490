package metric

import "math"

// Pair returns, for each row of cost (r × c, r ≤ c, finite), the column that the cheapest one-to-one
// pairing gives it. It is the Hungarian method by shortest augmenting paths, in O(r²c).
func Pair(cost [][]float64) []int {
	columns := len(cost[0])
	rowPotential, columnPotential := make([]float64, len(cost)), make([]float64, columns+1)
	// owner is each column's row, and before the column that precedes it on the path. Each path starts at an extra column.
	owner, before := make([]int, columns+1), make([]int, columns)
	for j := range owner {
		owner[j] = -1
	}
	for row := range cost {
		owner[columns] = row
		slack, reached := make([]float64, columns), make([]bool, columns+1)
		for j := range slack {
			slack[j] = math.Inf(1)
		}
		at := columns
		for owner[at] >= 0 {
			reached[at] = true
			i, step, next := owner[at], math.Inf(1), -1
			for j := range columns {
				if reached[j] {
					continue
				}
				if reduced := cost[i][j] - rowPotential[i] - columnPotential[j]; reduced < slack[j] {
					slack[j], before[j] = reduced, at
				}
				if slack[j] < step {
					step, next = slack[j], j
				}
			}
			for j, in := range reached {
				if in {
					rowPotential[owner[j]] += step
					columnPotential[j] -= step
				} else {
					slack[j] -= step
				}
			}
			at = next
		}
		for ; at != columns; at = before[at] {
			owner[at] = owner[before[at]]
		}
	}
	order := make([]int, len(cost))
	for j, row := range owner[:columns] {
		if row >= 0 {
			order[row] = j
		}
	}
	return order
}
