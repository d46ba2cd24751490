package ica

import (
	"cmp"
	"math"
	"slices"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// clusterLines groups unit vectors (dimensions × points) by average linkage on 1 − |cos|, until no two groups are nearer than
// reach. It returns the places of each group's points, largest group first.
//
// It follows chains of nearest neighbours, which takes quadratic time.
func clusterLines(points samples.Matrix, reach float64) [][]int {
	count := len(points[0])
	columns, groups := make([][]float64, count), make([][]int, count)
	for t := range count {
		columns[t], groups[t] = points.Column(t), []int{t}
	}
	distance := samples.NewMatrix(count, count)
	kernel.Mul(distance, columns, points)
	for t, row := range distance {
		for u, cos := range row {
			row[u] = 1 - math.Abs(cos)
		}
		row[t] = math.Inf(1)
	}
	for first := range groups {
		for chain := []int{first}; groups[first] != nil; {
			last := chain[len(chain)-1]
			nearest, _ := kernel.Range(distance[last])
			if !(nearest < reach) {
				break
			}
			if len(chain) == 1 || distance[last][chain[len(chain)-2]] > nearest {
				chain = append(chain, slices.Index(distance[last], nearest))
				continue
			}
			merge(groups, distance, chain[len(chain)-2], last)
			chain = chain[:max(len(chain)-2, 1)]
		}
	}
	groups = slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

// merge moves group b into group a.
func merge(groups [][]int, distance samples.Matrix, a, b int) {
	share := float64(len(groups[b])) / float64(len(groups[a])+len(groups[b]))
	kernel.Affine(distance[a], distance[a], 1-share, 0)
	kernel.AddScaled(distance[a], distance[b], share)
	for t, row := range distance {
		row[a], row[b] = distance[a][t], math.Inf(1)
	}
	groups[a], groups[b] = append(groups[a], groups[b]...), nil
}
