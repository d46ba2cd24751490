package samples

import "slices"

// Quantile returns the value of x, which is not empty and has no NaN, that the given share of the others lie below.
// It takes time in proportion to the length.
func Quantile(x []float64, share float64) float64 {
	x = slices.Clone(x)
	wanted := int(share*float64(len(x)-1) + 0.5)
	// Hoare's selection: partition about a guess, and go on in the part that holds the wanted place.
	for low, high := 0, len(x)-1; low < high; {
		pivot, i, j := x[wanted], low, high
		for i <= j {
			for x[i] < pivot {
				i++
			}
			for pivot < x[j] {
				j--
			}
			if i <= j {
				x[i], x[j] = x[j], x[i]
				i, j = i+1, j-1
			}
		}
		if j < wanted {
			low = i
		}
		if wanted < i {
			high = j
		}
	}
	return x[wanted]
}
