package linalg_test

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/internal/linalg"
	"unblend/algo/synth"
)

// BenchmarkEigensolvers is the reason why Principal does not call gonum. It matters in WebAssembly.
func BenchmarkEigensolvers(b *testing.B) {
	for _, channels := range []int{4, 30, 200, 600} {
		moments := linalg.Moments(synth.Fill(channels, 2*channels, synth.Rand(1).NormFloat64))
		b.Run(fmt.Sprint("Principal/", channels), func(b *testing.B) {
			for b.Loop() {
				if _, _, err := linalg.Principal(moments); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(fmt.Sprint("EigenSym/", channels), func(b *testing.B) {
			for b.Loop() {
				if !new(mat.EigenSym).Factorize(moments, true) {
					b.Fatal("gonum did not converge")
				}
			}
		})
	}
}
