package lab

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"unblend/algo/fault"
	"unblend/algo/internal/kernel"
	"unblend/algo/internal/linalg"
	"unblend/algo/samples"
	"unblend/algo/separate"
	"unblend/algo/synth"
)

const (
	// maxValues bounds the sources of a recipe, of which a trial holds several copies.
	maxValues = 1 << 23
	// At maxDistortion the curve is already nearly a square root, and at maxSNR the noise is only rounding.
	maxDistortion, maxSNR = 100, 300
	// A correlation of 1 would need an infinite shared signal.
	maxCorrelation = 0.99
	// At a purity of one half, two sources would become equal.
	minPurity = 0.55
)

// Recipe says how to make a mixture whose truth is known. The steps apply in the order of the fields.
type Recipe struct {
	// Sources and Samples are the size of the uniform sources that are drawn when none are given.
	Sources int `json:"sources,omitempty"`
	Samples int `json:"samples,omitempty"`
	// Correlation adds one more signal to every source, so that independent ones would have this correlation.
	// In pictures that signal is smooth.
	Correlation float64 `json:"correlation,omitempty"`
	// Purity, unless it is 0, is the largest share that a source has of any sample. At 1 each has a pure sample.
	Purity float64 `json:"purity,omitempty"`
	// Mixing is sources × sources. By default its entries are standard normal.
	Mixing [][]float64 `json:"mixing,omitempty"`
	// Distortion is λ: each channel, scaled to a peak of 1, is distorted by the curve whose inverse is x + λx|x|.
	Distortion float64 `json:"distortion,omitempty"`
	// SNR, unless it is 0, adds Gaussian noise so that 10·log₁₀(signal power / noise power) is this.
	SNR  float64 `json:"snr,omitempty"`
	Seed uint32  `json:"seed,omitempty"`
}

// Mixture is what a Recipe makes.
//
//ts:name MixtureFacts
type Mixture struct {
	// Mixing is the matrix that was used.
	Mixing [][]float64 `json:"mixing"`
	// Correlation is the mean correlation between two sources.
	Correlation float64 `json:"correlation"`

	// Truth holds the sources, and Mixed the channels.
	Truth, Mixed samples.Matrix `json:"-"`
	// clean is Mixed without the noise.
	clean   samples.Matrix
	isNoisy bool
	layout  separate.Data
	seed    uint32
}

// Mix follows the recipe, on the given sources if they have any samples.
func (r Recipe) Mix(given separate.Data) (*Mixture, error) {
	if given.Samples != nil {
		r.Sources, r.Samples = given.Samples.Dims()
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	rng := synth.Rand(uint64(r.Seed))
	m := &Mixture{Mixing: r.Mixing, layout: separate.Data{Shape: given.Shape, Image: given.Image}, seed: r.Seed}
	if m.Mixing == nil {
		m.Mixing = synth.Fill(r.Sources, r.Sources, rng.NormFloat64)
	}
	var err error
	m.Truth, err = r.sources(given, rng)
	if err != nil {
		return nil, err
	}
	m.Correlation = meanCorrelation(m.Truth)
	m.clean = synth.Mix(linalg.Dense(m.Mixing), m.Truth)
	for _, channel := range m.clean {
		if low, high := kernel.Range(channel); r.Distortion > 0 && low < high {
			distort(channel, r.Distortion/max(-low, high))
		}
	}
	m.Mixed, m.isNoisy = m.clean, r.SNR != 0
	if m.isNoisy {
		m.Mixed = samples.ReadAll(m.clean)
		synth.AddNoise(m.Mixed, r.SNR, rng)
	}
	return m, nil
}

func (r Recipe) check() error {
	isSquare := len(r.Mixing) == r.Sources && !slices.ContainsFunc(r.Mixing, func(row []float64) bool { return len(row) != r.Sources })
	if r.Mixing != nil && !isSquare {
		return fault.New(fault.BadOption, "The mixing matrix must have %d rows of %[1]d entries, because there are %[1]d sources.", r.Sources)
	}
	return cmp.Or(
		within("The number of sources", r.Sources, 2, separate.MaxSources),
		within("The number of samples", r.Samples, 2*r.Sources, maxValues/max(r.Sources, 1)),
		within("The correlation", r.Correlation, 0, maxCorrelation),
		within("The purity", cmp.Or(r.Purity, 1), minPurity, 1),
		within("The distortion", r.Distortion, 0, maxDistortion),
		within("The SNR", r.SNR, 0, maxSNR),
	)
}

// within refuses a value outside [least, most]. what names it, to open a sentence.
func within[T int | float64](what string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fault.New(fault.BadOption, "%s is %v, and must be from %v to %v.", what, value, least, most)
}

func (r Recipe) sources(given separate.Data, rng *rand.Rand) (samples.Matrix, error) {
	var sources samples.Matrix
	if given.Samples == nil {
		sources = synth.Fill(r.Sources, r.Samples, rng.Float64)
	} else {
		sources = samples.ReadAll(given.Samples)
	}
	for j, source := range sources {
		switch low, high := kernel.Range(source); {
		case !kernel.Finite(source) || low == high:
			return nil, fault.New(fault.BadInput, "Source %d is constant or has missing samples. Use another.", j+1)
		case low < 0 && r.Purity > 0:
			return nil, fault.New(fault.BadOption, "Source %d takes both signs, so it has no purity. Do not set a purity.", j+1)
		}
	}
	switch {
	case r.Correlation > 0 && given.Image:
		width := given.Shape[len(given.Shape)-1]
		correlate(sources, synth.Haze(width, r.Samples/width, rng), r.Correlation)
	case r.Correlation > 0:
		correlate(sources, synth.Fill(1, r.Samples, rng.Float64)[0], r.Correlation)
	}
	if r.Purity > 0 {
		synth.MakePure(sources, rng)
		limitShares(sources, r.Purity)
	}
	return sources, nil
}

func deviation(x []float64) float64 { return math.Sqrt(kernel.Variance(x)) }

// correlate adds a shared signal to every source, at the weight that gives independent sources this correlation.
func correlate(sources samples.Matrix, shared []float64, correlation float64) {
	weight := math.Sqrt(correlation/(1-correlation)) / deviation(shared)
	for _, source := range sources {
		kernel.AddScaled(source, shared, weight*deviation(source))
	}
}

// limitShares moves each sample in which one source has more than a share of the sum towards equal shares.
func limitShares(sources samples.Matrix, share float64) {
	if share == 1 {
		return
	}
	n := float64(len(sources))
	for t := range sources[0] {
		sum, most := 0.0, 0.0
		for _, source := range sources {
			sum, most = sum+source[t], max(most, source[t])
		}
		if most > share*sum {
			kept := (share*sum - sum/n) / (most - sum/n)
			for _, source := range sources {
				source[t] = sum/n + kept*(source[t]-sum/n)
			}
		}
	}
}

// meanCorrelation returns the mean correlation ρ of the pairs. The sum of n standardised sources has variance n + n(n − 1)ρ.
func meanCorrelation(sources samples.Matrix) float64 {
	sum := make([]float64, len(sources[0]))
	for _, source := range sources {
		kernel.AddScaled(sum, source, 1/deviation(source))
	}
	n, spread := float64(len(sources)), deviation(sum)
	return (spread*spread - n) / (n * (n - 1))
}

// distort applies, in place, the curve whose inverse is x + λx|x|.
func distort(channel []float64, lambda float64) {
	for t, z := range channel {
		channel[t] = 2 * z / (1 + math.Sqrt(1+4*lambda*math.Abs(z)))
	}
}
