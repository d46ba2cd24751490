package testkit

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"testing"

	"unblend/algo/internal/kernel"
	"unblend/algo/samples"
)

// Speech returns four speakers of the public data sets, each saying five digits, at 8 kHz and equal power.
// The seed picks the order of the digits.
func Speech(t *testing.T, seed int) (voices samples.Matrix) {
	t.Helper()
	const headerBytes = 44
	shortest := math.MaxInt
	for i, speaker := range []string{"george", "jackson", "nicolas", "theo"} {
		var voice []float64
		for place := range 5 {
			file, err := os.ReadFile(PublicData(t, fmt.Sprintf("speech/%d_%s_0.wav", (place+i*(1+seed/5)+seed)%5, speaker)))
			if err != nil {
				t.Fatal(err)
			}
			for at := headerBytes; at+1 < len(file); at += 2 {
				voice = append(voice, float64(int16(binary.LittleEndian.Uint16(file[at:]))))
			}
		}
		kernel.Affine(voice, voice, math.Sqrt(float64(len(voice))/kernel.Dot(voice, voice)), 0)
		voices, shortest = append(voices, voice), min(shortest, len(voice))
	}
	return voices.Slice(0, shortest)
}
