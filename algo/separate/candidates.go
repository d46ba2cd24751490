package separate

import (
	"unblend/algo/nonneg"
	"unblend/algo/nonneg/cone"
	"unblend/algo/nonneg/edges"
	"unblend/algo/nonneg/endmembers"
	"unblend/algo/nonneg/leaks"
	"unblend/algo/nonneg/stains"
)

// candidates lists the estimators of nonnegative sources. A kind's priors name those that 'auto' tries.
var candidates = []candidate{
	coneCandidate,
	{
		name: "macenko", label: "Macenko, with textbook stains", estimate: plain(stains.Fit),
		summary: "For slides with two stains. The less sharply the tissue shows a stain, the nearer it stays to the textbook's.",
		needs:   "a stained colour picture and two sources",
		reason: "Each stain was taken from the tissue that is purest in it. " +
			"Where that colour varies, it was drawn towards the textbook's for H&E or H-DAB.",
	},
	{
		name: "nfindr", label: "N-FINDR, with typical spectra", takesKnown: true, estimate: plain(endmembers.NFINDR),
		summary: "For scenes whose materials vary, and are each somewhere nearly pure.",
		reason:  "The materials vary from place to place, so each spectrum is the mean of the pixels that are purest in that material.",
	},
	{
		name: "edges", label: "Independent edges", takesKnown: true, estimate: estimateEdges,
		summary: "For pictures that overlap everywhere, such as reflections or the two sides of a page.",
		needs:   "pictures with edges that stand above the noise",
		reason:  "The sources overlap everywhere, so they were told apart by their edges, which lie in different places.",
	},
	{
		name: "vca", label: "Vertex component analysis (VCA)", estimate: plain(endmembers.VCA),
		summary: "Takes the most extreme pixels for the materials. It is here for comparison.",
	},
	{
		name: "mcr-als", label: "MCR-ALS", takesKnown: true, estimate: plain(endmembers.ALS),
		summary: "Alternating least squares with nonnegative spectra and amounts. It is here for comparison.",
	},
}

var coneCandidate = candidate{
	name: "cone", label: "Cone", takesKnown: true, estimate: estimateCone,
	summary: "For noisy mixtures of nonnegative sources, each absent from part of the data. In fluorescence it removes only proved leaks.",
	reason:  "Each source is absent from part of the data, and that fixes how the others appear in the channels.",
}

// leakCandidate is how the cone of a fluorescence image is fitted where each dye has a channel of its own: a facet is
// where one dye is absent, and is found in the fine detail.
var leakCandidate = candidate{
	name: "cone", variant: "leaks", estimate: estimateLeaks,
	reason: "Each leak was measured from the fine detail that a dye copies into another channel, or where another dye is absent. " +
		"A leak that could as well be co-localisation was left in.",
}

func plain(estimator nonneg.Estimator) func(*surveyed, nonneg.Problem) (*nonneg.Estimate, error) {
	return func(_ *surveyed, p nonneg.Problem) (*nonneg.Estimate, error) { return estimator(p) }
}

func estimateCone(s *surveyed, p nonneg.Problem) (*nonneg.Estimate, error) {
	switch {
	case s.eitherSide():
		return cone.FitEitherSide(p)
	case s.priors.OwnChannels && p.NonnegativeMixing && p.Sources == len(p.Bins.Values):
		return cone.FitWidest(p)
	case s.priors.OwnChannels && p.NonnegativeMixing && p.Survey.IsImage() && !s.hasLeaks() && len(p.Bins.Values) >= cone.FewestBands:
		return cone.FitSmoothest(p)
	}
	return cone.Fit(p)
}

func estimateLeaks(s *surveyed, p nonneg.Problem) (*nonneg.Estimate, error) {
	return leaks.Fit(p, func() *nonneg.Estimate {
		// Where the cone fails, the detail's answer stands.
		e, _ := s.run(coneCandidate)
		return e
	})
}

func estimateEdges(s *surveyed, p nonneg.Problem) (*nonneg.Estimate, error) {
	start, err := s.run(coneCandidate)
	if err != nil {
		return nil, err
	}
	e, err := edges.Fit(p, start.Columns, s.priors.Blur)
	if e != nil && e.Holds && s.isRefutedByICA(e) {
		e.Holds = false
	}
	return e, err
}
