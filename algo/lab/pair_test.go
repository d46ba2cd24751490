package lab

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"unblend/algo/depend"
	"unblend/algo/fault"
	"unblend/algo/separate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestLawsHaveTheirMoments(t *testing.T) {
	for law, kurtosis := range map[Law]float64{Uniform: -1.2, Laplace: 3, Gaussian: 0} {
		sources, _, _ := Pair{Law: law, Samples: 100_000, Bandwidth: 1}.draw()
		mean, variance := stat.MeanVariance(sources[0], nil)
		if got := stat.ExKurtosis(sources[0], nil); math.Abs(mean) > 0.02 || math.Abs(variance-1) > 0.03 || math.Abs(got-kurtosis) > 0.3 {
			t.Errorf("%s: mean %g, variance %g, excess kurtosis %g", law, mean, variance, got)
		}
	}
}

func TestOnlyTheBiasOfInformationVanishes(t *testing.T) {
	at := func(count int, bandwidth float64) Bias {
		return must(Pair{Samples: count, Angle: 22.5, Bandwidth: bandwidth}.Bias())
	}
	few, many, most, narrow := at(300, 0.3), at(10_000, 0.3), at(100_000, 0.3), at(100_000, 0.05)
	t.Log(few, many, most, narrow)
	if math.Abs(most.Information) > min(2e-4, math.Abs(few.Information)/50) {
		t.Error("the bias of Î stays")
	}
	if most.Reduced < 0.05 || math.Abs(most.Reduced-many.Reduced) > 0.01 {
		t.Error("the bias of Ĉ does not settle above 0")
	}
	// This checks the true value of C: the estimate must approach it as the bandwidth shrinks.
	if math.Abs(narrow.Reduced) > most.Reduced/3 {
		t.Error("the bias of Ĉ does not shrink with the bandwidth")
	}
}

func TestAWideKernelNarrowsTheIntervalAndLosesPower(t *testing.T) {
	for _, kernel := range []depend.Kernel{depend.Gaussian, depend.Cauchy} {
		p := Pair{Samples: 1000, Angle: 22.5, Kernel: kernel, Bandwidth: 1.5}
		if kernel == depend.Cauchy {
			p.Bandwidth = 2
		}
		apt := must(p.Sensitivity())
		p.Bandwidth = 10
		wide := must(p.Sensitivity())
		if !apt.Rejected || wide.HalfWidth > apt.HalfWidth/10 || wide.Power > apt.Power-0.1 {
			t.Errorf("%s: %+v, then %+v", kernel, apt, wide)
		}
	}
}

func endOf(d Descent) [2]float64 { return d.Path[len(d.Path)-1] }

func TestEveryCriterionHasFigureTwosMinima(t *testing.T) {
	l := Landscape{Pair: Pair{Samples: 5000, Angle: 22.5, Bandwidth: 0.5}, Low: [2]float64{-4, -2}, High: [2]float64{2, 4}}
	for _, l.Criterion = range []separate.Criterion{separate.Quadratic, separate.MutualInformation, separate.Reduced} {
		for start, want := range map[[2]float64][2]float64{{1.2, -1.5}: {0.414, -0.414}, {-1.2, 3.5}: {-2.414, 2.414}} {
			d := must(l.Descend(start))
			for k, got := range endOf(d) {
				// Each parameter is the tangent of an angle, and the sampling error is about the same in every angle.
				if math.Abs(math.Atan(got)-math.Atan(want[k])) > 0.03 || !d.Independent || d.AtEdge || d.MSSE > -30 {
					t.Errorf("%s: from %v to %v, with p = %g and %.1f dB", l.Criterion, start, endOf(d), d.PValue, d.MSSE)
				}
			}
		}
	}
}

func figureThree() Landscape {
	return Landscape{
		Pair:       Pair{Samples: 2000, Angle: 22.5, Kernel: depend.Cauchy, Bandwidth: 3},
		Distortion: 3, Curved: true, Low: [2]float64{-30, -3}, High: [2]float64{60, 6},
	}
}

func TestTheTestTellsFigureThreesLocalMinimaFromItsGlobalOne(t *testing.T) {
	l := figureThree()
	global := must(l.Descend([2]float64{45, 5}))
	if end := endOf(global); math.Abs(end[0]-22.5) > 2 || math.Abs(end[1]-3) > 0.5 || !global.Independent {
		t.Errorf("the global minimum is at %v, with p = %g", end, global.PValue)
	}
	for _, start := range [][2]float64{{-15, -1.2}, {6, -2.3}} {
		d := must(l.Descend(start))
		end := endOf(d)
		if d.AtEdge || d.Independent || d.PValue > 1e-3 {
			t.Errorf("from %v to %v, with p = %g", start, end, d.PValue)
		}
		for _, up := range []float64{end[1] - 0.05, end[1], end[1] + 0.05} {
			for _, height := range must(l.Heights([]float64{end[0] - 0.5, end[0], end[0] + 0.5}, up)) {
				if height < d.Value {
					t.Errorf("%v is no minimum", end)
				}
			}
		}
	}
}

func TestADescentThatMeetsTheEdgeSaysSo(t *testing.T) {
	l := figureThree()
	l.High[1] = 2
	if d := must(l.Descend([2]float64{30, 1})); !d.AtEdge || endOf(d)[1] != 2 {
		t.Errorf("it ended at %v", endOf(d))
	}
}

func TestBadLandscapesAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*Landscape){
		"law":       func(l *Landscape) { l.Law = "poisson" },
		"kernel":    func(l *Landscape) { l.Kernel = "box" },
		"criterion": func(l *Landscape) { l.Criterion = "kurtosis" },
		"samples":   func(l *Landscape) { l.Samples = 1 << 30 },
		"bandwidth": func(l *Landscape) { l.Bandwidth = 0 },
		"start":     func(l *Landscape) { l.High[1] = 0 },
		"singular":  func(l *Landscape) { l.Curved, l.Criterion = false, separate.Reduced },
	} {
		l := figureThree()
		spoil(&l)
		if _, err := l.Descend([2]float64{1, 1}); fault.CodeOf(err) != fault.BadOption {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
