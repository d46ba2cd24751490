package lab

import (
	"cmp"
	"math"
	"time"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/metric"
	"unblend/algo/samples"
	"unblend/algo/separate"
)

// Outcome is how one method did on one mixture.
type Outcome struct {
	Method separate.MethodName `json:"method"`
	// Scores are absent if the method gave no answer.
	Scores *Scores `json:"scores,omitempty"`
	// Refusal says why it gave none.
	Refusal string `json:"refusal,omitempty"`
}

// Scores are errors in dB, and a time.
//
//ts:name TrialScores
type Scores struct {
	// MSSE is equation (41) of the pursuit paper.
	MSSE float64 `json:"msse"`
	// Centred is MSSE after removing each source's mean.
	Centred float64 `json:"centred"`
	// Crosstalk is MSSE when the model is applied to the mixture without its noise.
	Crosstalk float64 `json:"crosstalk"`
	// Seconds is the time to fit the model and apply it.
	Seconds float64 `json:"seconds"`
}

func (m *Mixture) data(channels samples.Matrix) separate.Data {
	d := m.layout
	d.Samples = channels
	return d
}

func (m *Mixture) options(method separate.MethodName) separate.Options {
	return separate.Options{Method: method, Sources: len(m.Truth), Seed: m.seed}
}

// Try runs a method, which is told the number of sources. It returns what the method found, in the truth's
// order and with its signs. A method that refuses the mixture gives an outcome that says so, not an error.
func (m *Mixture) Try(method separate.MethodName) (Outcome, samples.Matrix, error) {
	start := time.Now()
	found, fitted, err := separate.Separate(m.data(m.Mixed), m.options(method))
	elapsed := time.Since(start)
	switch fault.CodeOf(err) {
	case "":
	case fault.BadOption, fault.Internal:
		return Outcome{}, nil, err
	default:
		return Outcome{Method: method, Refusal: err.Error()}, nil, nil
	}
	plain, errPlain := metric.MSSE(m.Truth, found)
	centred, errCentred := metric.CentredMSSE(m.Truth, found)
	crosstalk, errCrosstalk := plain, error(nil)
	if m.isNoisy {
		crosstalk, errCrosstalk = m.crosstalk(fitted.Model)
	}
	if err := cmp.Or(errPlain, errCentred, errCrosstalk); err != nil {
		return Outcome{}, nil, err
	}
	scores := &Scores{plain.MSSE, centred.MSSE, crosstalk.MSSE, elapsed.Seconds()}
	return Outcome{Method: method, Scores: scores}, m.arrange(found, centred.Order), nil
}

func (m *Mixture) crosstalk(model separate.Model) (metric.Score, error) {
	found := samples.NewMatrix(m.Truth.Dims())
	if err := separate.Apply(model, m.data(m.clean), found, nil); err != nil {
		return metric.Score{}, err
	}
	return metric.MSSE(m.Truth, found)
}

// arrange puts the found sources in the truth's order, each with the sign that makes it correlate positively.
func (m *Mixture) arrange(found samples.Matrix, order []int) samples.Matrix {
	arranged := make(samples.Matrix, len(order))
	for j, truth := range m.Truth {
		row := found[order[j]]
		covariance := kernel.Dot(row, truth) - kernel.Sum(row)*kernel.Sum(truth)/float64(len(row))
		kernel.Affine(row, row, math.Copysign(1, covariance), 0)
		arranged[j] = row
	}
	return arranged
}
