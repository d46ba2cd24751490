// Package testkit holds what the tests of several packages share.
package testkit

import (
	"flag"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"unblend/algo/samples"
)

// Check runs a property on the same drawn cases every time. Pass -rapid.seed to draw others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// Study skips the test unless the long studies were asked for, by make studies.
func Study(t *testing.T) {
	t.Helper()
	if os.Getenv("UNBLEND_STUDY") == "" {
		t.Skip("a long study: run make studies")
	}
}

// PublicData returns the path of a file in the public data sets. Without them it skips the test.
func PublicData(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("UNBLEND_DATA")
	if folder == "" {
		t.Skip("UNBLEND_DATA does not name the folder of public data sets")
	}
	return filepath.Join(folder, name)
}

// GreyPictures reads 8-bit grey PNG files of the public data sets, one row each, and returns their shape too.
func GreyPictures(t *testing.T, pattern string) (rows samples.Matrix, shape []int) {
	t.Helper()
	paths, _ := filepath.Glob(PublicData(t, pattern))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(file)
		file.Close()
		if err != nil {
			t.Fatal(err)
		}
		size := picture.Bounds().Size()
		row := make([]float64, size.X*size.Y)
		for i := range row {
			row[i] = float64(color.GrayModel.Convert(picture.At(i%size.X, i/size.X)).(color.Gray).Y)
		}
		rows, shape = append(rows, row), []int{size.Y, size.X}
	}
	return rows, shape
}
