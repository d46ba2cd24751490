package independence

import (
	"math/rand/v2"

	"unblend/algo/depend/estimator"
	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// gramLimit is the number of samples up to which looking the kernel up is quicker than computing it.
const gramLimit = 256

// grams holds the kernel matrices of a few samples at each bandwidth, to find NQ̂ of many permutations.
type grams struct {
	// g and m are indexed by bandwidth and variable. g holds G, and m its row means.
	g [][]samples.Matrix
	m []samples.Matrix
	// order holds each variable's permutation. The first stays in place.
	order   [][]int32
	product []float64
}

func newGrams(x *estimator.Standardised, statistics []*Statistic) *grams {
	t := &grams{product: make([]float64, x.Count)}
	for range x.Z {
		order := make([]int32, x.Count)
		for i := range order {
			order[i] = int32(i)
		}
		t.order = append(t.order, order)
	}
	gaps := make([]float64, x.Count)
	for _, s := range statistics {
		g, m := make([]samples.Matrix, len(x.Z)), samples.NewMatrix(x.Z.Dims())
		for k, z := range x.Z {
			for i, v := range z {
				kernel.Affine(gaps, z, 1/s.Bandwidth, -v/s.Bandwidth)
				g[k] = append(g[k], s.kernel.At(gaps))
				m[k][i] = kernel.Mean(g[k][i])
			}
		}
		t.g, t.m = append(t.g, g), append(t.m, m)
	}
	return t
}

// work is about the cost of values, in multiplications.
func (t *grams) work() float64 {
	return 2 * float64(len(t.g)*len(t.order)*len(t.product)*len(t.product))
}

func (t *grams) permute(rng *rand.Rand) {
	for _, order := range t.order[1:] {
		rng.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
}

// values sets dst to the statistic at each bandwidth.
func (t *grams) values(dst []float64) {
	count := float64(len(t.product))
	for h, g := range t.g {
		below, means := 0.0, 1.0
		for i, row := range g[0] {
			below += t.sumOfProducts(row[:i], func(k int) []float64 { return g[k][t.order[k][i]] })
		}
		for _, m := range t.m[h] {
			means *= kernel.Mean(m)
		}
		crossed := t.sumOfProducts(t.m[h][0], func(k int) []float64 { return t.m[h][k] })
		dst[h] = max(0, (1+2*below/count+count*means-2*crossed)/2)
	}
}

// sumOfProducts multiplies first by a row of each other variable, in that variable's order.
func (t *grams) sumOfProducts(first []float64, rowOf func(k int) []float64) float64 {
	product := t.product[:len(first)]
	for k := 1; k < len(t.order); k++ {
		row, order := rowOf(k), t.order[k][:len(product)]
		first = first[:len(product)]
		for j, at := range order {
			product[j] = first[j] * row[at]
		}
		first = product
	}
	return kernel.Sum(product)
}
