package separate_test

import (
	"fmt"
	"log"

	"unblend/algo/samples"
	"unblend/algo/separate"
)

func ExampleSeparate() {
	// The first sample holds only one source, and the second only the other.
	mixed := separate.Data{Samples: samples.Matrix{{4, 1, 5, 9}, {2, 3, 5, 7}}}
	sources, fitted, err := separate.Separate(mixed, separate.Options{Method: "pp", Amounts: separate.Nonnegative})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mixing %.2f\nsources %.0f\n", fitted.Model.Mixing, sources)
	// Output:
	// mixing [[1.00 0.33] [0.50 1.00]]
	// sources [[4 0 4 8] [0 3 3 3]]
}

// A model that was fitted once applies to any data with the same channels.
func ExampleApply() {
	control := separate.Data{Samples: samples.Matrix{{4, 1, 5}, {2, 3, 5}}}
	fitted, err := separate.Fit(control, separate.Options{Method: "pp"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	sources := samples.NewMatrix(2, 1)
	if err := separate.Apply(fitted.Model, separate.Data{Samples: samples.Matrix{{41}, {23}}}, sources, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", sources)
	// Output: [[40] [3]]
}
