package separate

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"unblend/algo/correct"
	"unblend/algo/fault"
	"unblend/algo/kind"
	"unblend/algo/model"
	"unblend/algo/pnl"
	"unblend/algo/samples"
	"unblend/algo/screen"
)

// Fitted is a model with the report on its fit.
type Fitted struct {
	Model  Model  `json:"model"`
	Report Report `json:"report"`
}

// solution is what a method finds, in the channels and units of problem.x.
type solution struct {
	// method is the name of the method that found it.
	method MethodName
	// mixing is channels × sources, in any order and at any scale.
	mixing *mat.Dense
	// offset has one entry a channel, or is nil for none.
	offset []float64
	// weights are as in Model, or nil.
	weights []float64
	// splines has one curve a channel, or is nil. With them, mixing and offset are in the curves' units.
	splines []pnl.Curve
	// nonnegative says that the sources are nonnegative, which fixes each column's sign.
	nonnegative bool
	// unconverged says that the fit stopped at its iteration cap.
	unconverged bool
	// names and trust have one entry a source, or are nil.
	names []string
	trust []SourceTrust
	// explain, if not nil, adds to the report once the sources have their order and their names.
	explain func(*Fitted)
}

// Separate fits a model to d and returns the sources (sources × samples) with it.
func Separate(d Data, o Options) (samples.Matrix, Fitted, error) {
	fitted, err := Fit(d, o, nil)
	if err != nil {
		return nil, fitted, err
	}
	_, count := d.Samples.Dims()
	sources := samples.NewMatrix(fitted.Model.Outputs(), count)
	return sources, fitted, Apply(fitted.Model, d, sources, nil)
}

// Fit finds the model of d.
func Fit(d Data, o Options, listener Listener) (Fitted, error) { return FitAll([]Data{d}, o, listener) }

// FitAll finds one model for several recordings with the same channels. The first decides the kind.
func FitAll(recordings []Data, o Options, listener Listener) (fitted Fitted, err error) {
	defer fault.Recover(&err)
	if len(recordings) == 0 {
		return fitted, fault.New(fault.BadInput, "The list of recordings is empty.")
	}
	o, method, err := o.Resolve(recordings[0])
	if err != nil {
		return fitted, err
	}
	if err := checkAlike(recordings); err != nil {
		return fitted, err
	}
	recordings = slices.Clone(recordings)
	var fills []float64
	for i, d := range recordings {
		recordings[i] = d.WithoutMarkers()
		// The search reads one more channel, and projection pursuit is for exact data that it reads only once.
		if method.Name != pursuitMethod.Name {
			cleared, own := screen.WithoutFillValues(recordings[i])
			recordings[i], fills = cleared, append(fills, own...)
		}
	}
	listener.tell("Looking at the data", 0)
	fitted, err = method.fitCorrected(recordings, o, o.correcting(recordings[0]).DefaultAlignment(recordings), listener)
	slices.Sort(fills)
	for _, fill := range slices.Compact(fills) {
		fitted.Report.warn("no-data", "Some samples hold %.6g in most channels, far from all other values. "+
			"That was taken to mark missing data, and left out of the fit. The sources mean nothing there.", fill)
	}
	return fitted, err
}

// fitCorrected corrects and fits recordings that have been checked. alignment is the one to try by default, or nil.
func (method Method) fitCorrected(recordings []Data, o Options, alignment []model.Correction, listener Listener) (fitted Fitted, err error) {
	corrected, err := correct.Recordings(recordings, o.correcting(recordings[0]), alignment)
	if err != nil {
		return fitted, err
	}
	p, err := prepare(corrected.Data, o, listener)
	if err != nil {
		return fitted, err
	}
	p.aligned = corrected.Alignments != nil
	s, err := method.solve(p)
	if err != nil {
		return fitted, err
	}
	fitted = p.finish(s)
	if corrected.AlignedInVain(fitted.Model) {
		return method.fitCorrected(recordings, o, nil, listener)
	}
	if err := fitted.addCorrections(corrected, o); err != nil {
		return Fitted{}, err
	}
	if err := fitted.Model.Check(); err != nil {
		return Fitted{}, fault.New(fault.NoSolution,
			"The method '%s' found no usable mixing matrix in these samples. Ask for fewer sources, or use another method.", s.method)
	}
	if o.Kind == kind.Spectra {
		p.describeTable(&fitted)
	}
	return fitted, nil
}

// solve runs the method, under the constraints that hold for all methods alike.
func (method Method) solve(p *problem) (*solution, error) {
	if slices.Contains(method.Options, "offset") {
		p.options.Offset = p.options.givenOffset(len(p.kept) + len(p.report.Dropped))
	}
	s, err := method.fit(p)
	if err != nil {
		return nil, err
	}
	if err := p.makeUnimodal(s); err != nil {
		return nil, err
	}
	return p.holdLeaks(method, s)
}

// checkAlike refuses recordings that cannot share a model with the first, which has been checked.
func checkAlike(recordings []Data) error {
	channels, _ := recordings[0].Samples.Dims()
	first := model.Unfitted(channels, nil)
	first.Describe(recordings[0])
	// Recordings share an offset, so their values must be on one scale.
	first.Offset = []float64{1}
	for i, d := range recordings[1:] {
		if err := d.Check(); err != nil {
			return fault.New(fault.CodeOf(err), "Recording %d: %v", i+2, err)
		}
		other, _ := d.Samples.Dims()
		if other != channels {
			return fault.New(fault.BadInput, "Recording %d has %d channels, and the first has %d. All need the same channels.", i+2, other, channels)
		}
		if first.Suits(d) != nil {
			return fault.New(fault.BadInput,
				"Recording %d differs from the first in its channels' names, wavelengths or bit depth. All need the same channels.", i+2)
		}
	}
	return nil
}
