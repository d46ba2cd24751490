package kernel_test

import (
	"fmt"
	"testing"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
	"unblend/algo/synth"
)

func BenchmarkMatrixKernels(b *testing.B) {
	for _, size := range [][3]int{{4, 4, 4096}, {20, 20, 768}, {1, 20, 768}, {5, 200, 256}, {156, 156, 2048}} {
		r, m, count := size[0], size[1], size[2]
		draw := synth.Rand(1).NormFloat64
		w, x, y := synth.Fill(r, m, draw), synth.Fill(m, count, draw), samples.NewMatrix(r, count)
		measure := func(name string, flops int, run func()) {
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				for b.Loop() {
					run()
				}
				b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "Gflop/s")
			})
		}
		gram := samples.NewMatrix(m, m)
		measure("Mul", 2*r*m*count, func() { kernel.Mul(y, w, x) })
		measure("AddCross", 2*r*m*count, func() { kernel.AddCross(w, y, x) })
		measure("AddGram", m*m*count, func() { kernel.AddGram(gram, x) })
	}
}

func BenchmarkVectorKernels(b *testing.B) {
	m := synth.Fill(2, 2048, synth.Rand(1).Float64)
	for name, run := range map[string]func(){
		"Range":      func() { kernel.Range(m[0]) },
		"Reciprocal": func() { kernel.Reciprocal(m[1], m[0]) },
		"Exp":        func() { kernel.Exp(m[1], m[0]) },
		"Log":        func() { kernel.Log(m[1], m[0]) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(m[0])), "ns/value")
		})
	}
}
