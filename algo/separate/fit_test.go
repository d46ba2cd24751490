package separate

import (
	"testing"

	"unblend/algo/ica"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
)

func TestAFitThatHasNotConvergedSaysSo(t *testing.T) {
	for _, converged := range []bool{true, false} {
		p, err := prepare(Data{Samples: samples.Matrix{{1, 2, 4}, {3, 1, 2}}}, Options{Transfer: Linear}, nil)
		if err != nil {
			t.Fatal(err)
		}
		report := p.finish(linearSolution("fastica", ica.Basis{Mixing: linalg.Identity(2)}, converged)).Report
		if warned := len(report.Warnings) == 1 && report.Warnings[0].Code == "not-converged"; report.Converged != converged || warned == converged {
			t.Errorf("converged %v gave %+v", converged, report)
		}
	}
}
