package depend_test

import (
	"fmt"

	"unblend/algo/depend"
	"unblend/algo/synth"
)

func ExampleTest() {
	// A variable and its noisy square have no correlation.
	y := synth.Fill(2, 1000, synth.Rand(1).NormFloat64)
	for i, v := range y[0] {
		y[1][i] += v * v
	}
	verdict, err := depend.Test(y, nil, depend.TestOptions{})
	fmt.Println(verdict.Method, verdict.PValue < 0.001, err)
	// Output: law true <nil>
}
