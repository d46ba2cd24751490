package separate_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"unblend/algo/fault"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

func drawnCells(t *testing.T) (synth.Example, separate.Data) {
	t.Helper()
	e, err := synth.DrawExample("cells")
	if err != nil {
		t.Fatal(err)
	}
	return e, separate.Data{Samples: e.Mixed, Shape: e.Shape, Image: true}
}

func TestFindsTheLeaksAndVouchesForThem(t *testing.T) {
	e, d := drawnCells(t)
	fitted, err := separate.Fit(d, separate.Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for c, row := range fitted.Model.Mixing {
		if floats.Distance(row, e.Mixing[c], math.Inf(1)) > 0.02 || slices.Min(row) < 0 {
			t.Errorf("channel %d has the leaks %.3f, want %.3f", c, row, e.Mixing[c])
		}
	}
	report := fitted.Report
	if report.Method != "cone" || len(report.Warnings) > 0 || len(report.Sources) != len(e.Sources) || len(report.Assumptions) == 0 {
		t.Fatalf("got %+v", report)
	}
	for j, s := range report.Sources {
		if !s.Determined || s.Weak || s.Known || !(s.Spread > 0) {
			t.Errorf("got %+v", s)
		}
		for c, truth := range e.Mixing.Column(j) {
			if truth < s.Low[c] || truth > s.High[c] {
				t.Errorf("the leak %.2f is outside %.2f to %.2f", truth, s.Low[c], s.High[c])
			}
		}
	}
	for _, a := range report.Assumptions {
		if !a.Holds {
			t.Errorf("got %+v", a)
		}
	}
}

func TestKnownColumnsAndOffsetsSurviveDroppedAndRescaledChannels(t *testing.T) {
	e, d := drawnCells(t)
	last, unit := len(e.Mixed), 1e-12
	floats.Scale(unit, e.Mixed[0])
	floats.Scale(unit, e.Mixing[0])
	d.Samples = slices.Concat(samples.Matrix{make([]float64, len(e.Mixed[0]))}, e.Mixed)
	offset := slices.Concat([]float64{0, 100 * unit}, slices.Repeat([]float64{100}, last-1))
	column := slices.Concat([]float64{0}, e.Mixing.Column(last-1))
	fitted, err := separate.Fit(d, separate.Options{
		Sources: last, Offset: offset, Known: []separate.KnownSource{{Name: "far red", Column: column}},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	model := fitted.Model
	k := slices.Index(model.Sources, "far red")
	if k < 0 || !floats.EqualApprox(samples.Matrix(model.Mixing).Column(k), column, 1e-12) || !slices.Equal(model.Offset, offset) || !fitted.Report.Sources[k].Known {
		t.Errorf("got %+v", fitted)
	}
}

func TestConeRefusesARepeatedKnownColumn(t *testing.T) {
	e, d := drawnCells(t)
	known := separate.KnownSource{Column: e.Mixing.Column(0)}
	if _, err := separate.Fit(d, separate.Options{Known: []separate.KnownSource{known, known}}, nil); fault.CodeOf(err) != fault.BadOption {
		t.Errorf("got %v", err)
	}
}
